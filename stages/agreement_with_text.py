import sys
from pathlib import Path

from clintime.corpora.timeline_labels import read_timeline_labels
from clintime.evaluation.labels.agreement import agreement_with_text
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.problems import Repairs
from clintime.time.conventions import CONVENTIONS

corpus, folder = sys.argv[1:]
annotations = read_timeline_labels(Path(folder), Repairs()).test
notes = list(read_records(Path("data/parsed", corpus, "release.jsonl")))
write_metrics(
    Path("metrics", corpus, "agreement-with-text.json"),
    {convention: agreement_with_text(annotations, notes, convention) for convention in CONVENTIONS},
)
