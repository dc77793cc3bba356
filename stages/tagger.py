import sys
from pathlib import Path

from clintime.corpora.splits import of_split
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
scores = {
    split: score_events([(tagger.predict(Note(note.id, note.text)), note) for note in of_split(notes, split)])
    for split in ("dev", "test")
}
write_metrics(Path("metrics", corpus, "tagger.json"), {"input": {"spans": "predicted"}} | scores)
