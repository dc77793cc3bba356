import sys
from pathlib import Path

from clintime.corpora.i2b2 import listed_development
from clintime.corpora.splits import SPLITS, of_split
from clintime.corpora.timeline_labels import check_joined, read_timeline_labels, timeline_notes
from clintime.corpora.withholding import check_withheld
from clintime.formats.metrics import Metrics, write_metrics
from clintime.formats.records import read_records, write_records
from clintime.problems import Repairs
from clintime.time.conventions import CONVENTIONS

corpus, folder = sys.argv[1:]
parsed = Path("data/parsed", corpus)
release = list(read_records(parsed / "release.jsonl"))
labels = read_timeline_labels(Path(folder), Repairs())
check_withheld(read_records(parsed / "notes.jsonl"), labels.test.keys(), Path(folder))
metrics: Metrics = {}
for convention in CONVENTIONS:
    repairs = Repairs()
    notes = timeline_notes(release, labels, convention, listed_development(parsed), repairs)
    check_joined(notes, Path(folder))
    write_records(Path("data/datasets", corpus, "timelines", f"{convention}.jsonl"), notes)
    metrics[convention] = {"notes": {split: len(of_split(notes, split)) for split in SPLITS}, "repairs": dict(+repairs)}
write_metrics(Path("metrics", corpus, "convert.json"), metrics)
