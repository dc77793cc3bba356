import sys
from pathlib import Path

from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.papers.dupuis.pairs.dataset import build_pairs, pair_counts, write_pairs
from clintime.papers.dupuis.pairs.params import PairsParams
from clintime.time.conventions import CONVENTIONS

corpus = sys.argv[1]
notes = list(read_records(Path("data/parsed", corpus, "release.jsonl")))
metrics: dict[str, object] = {}
for convention in CONVENTIONS:
    dataset = build_pairs(notes, convention, PairsParams.load())
    write_pairs(Path("data/datasets", corpus, "pairs", convention), dataset)
    metrics[convention] = pair_counts(dataset)
write_metrics(Path("metrics", corpus, "pairs.json"), metrics)
