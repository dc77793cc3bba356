import sys
from pathlib import Path

from clintime.formats.atomic import write_text
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.papers.dupuis.absolute_filter import filter_counts, for_annotation
from clintime.time.conventions import CONVENTIONS

corpus = sys.argv[1]
notes = list(read_records(Path("data/parsed", corpus, "release.jsonl")))
for convention in CONVENTIONS:
    for note in notes:
        write_text(
            Path("data/datasets", corpus, "filtered", convention, f"{note.id}.xml"), for_annotation(note, convention)
        )
write_metrics(
    Path("metrics", corpus, "filter.json"), {convention: filter_counts(notes, convention) for convention in CONVENTIONS}
)
