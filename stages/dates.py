import sys
from pathlib import Path

from clintime.anchoring.dates import find_dates
from clintime.corpora.splits import of_split
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records, write_records
from clintime.notes.note import Note
from clintime.params.dates import DatesParams
from clintime.scoring.mentions import paired, score_timexes

corpus, params = sys.argv[1], DatesParams.load()
gold = of_split(read_records(Path("data/parsed", corpus, "notes.jsonl")), "dev", "test")
predicted = [find_dates(Note(name, text), params) for name, text in {note.id: note.text for note in gold}.items()]
write_records(Path("data/predictions", corpus, "dates.jsonl"), predicted)
scores = {split: score_timexes(paired(predicted, of_split(gold, split)), corpus) for split in ("dev", "test")}
write_metrics(Path("metrics", corpus, "dates.json"), {"input": {"spans": "predicted", "values": "predicted"}} | scores)
