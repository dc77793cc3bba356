import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.document.document import Document
from clintime.document.note import Note
from clintime.evaluation.measures.mentions import score_events
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.timelines.baselines.params import TaggerParams
from clintime.timelines.baselines.tagger import Tagger

corpus = sys.argv[1]
folder = Path("data/models", corpus, Tagger.name)
notes = list(read_records(Path("data/parsed", corpus, "notes.jsonl")))
Tagger.fit(of_split(notes, "train"), TaggerParams.load()).save(folder)
tagger = Tagger.load(folder)


def tagged(gold: Note) -> Note:
    document = Document(Note(gold.id, gold.text))
    return document.restored(tagger.predict(document.note, document))


scores = {split: score_events([(tagged(note), note) for note in of_split(notes, split)]) for split in ("dev", "test")}
write_metrics(Path("metrics", corpus, "tagger.json"), {"input": {"spans": "predicted"}} | scores)
