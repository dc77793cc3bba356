import sys
from pathlib import Path

from clintime.corpora.timeline_labels import TEST_RAW
from clintime.formats.label_folder import read_label_folder
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.problems import Repairs
from clintime.scoring.agreement import agreement_with_text
from clintime.time.conventions import CONVENTIONS

corpus, folder = sys.argv[1:]
annotations = read_label_folder(Path(folder, TEST_RAW), Repairs())
notes = list(read_records(Path("data/parsed", corpus, "release.jsonl")))
write_metrics(
    Path("metrics", corpus, "agreement-with-text.json"),
    {convention: agreement_with_text(annotations, notes, convention) for convention in CONVENTIONS},
)
