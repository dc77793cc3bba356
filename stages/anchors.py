import sys
from pathlib import Path

from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.formats.ri2015 import read_ri2015
from clintime.papers.dupuis.label_tables import label_tables
from clintime.problems import Repairs
from clintime.time.conventions import CONVENTIONS

corpus = sys.argv[1]
parsed = Path("data/parsed", corpus)
notes, doubly_labelled = (list(read_records(parsed / name)) for name in ("release.jsonl", "agreement.jsonl"))
rows = read_ri2015(parsed / "2015.csv", Repairs())
write_metrics(
    Path("metrics", corpus, "anchors.json"),
    {convention: label_tables(notes, rows, doubly_labelled, convention) for convention in CONVENTIONS},
)
