from pathlib import Path

from clintime.corpora.sample import read_sample, read_second_labels
from clintime.formats.metrics import write_metrics
from clintime.papers.sample_release import render

notes = read_sample(Path("data/sample"))
lost = render(notes, read_second_labels(Path("data/sample"), notes), Path("data/raw/sample"))
write_metrics(Path("metrics/sample/render.json"), {"only_in_jsonl": dict(sorted(lost.items()))})
