import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.formats.metrics import Metrics, write_metrics
from clintime.formats.records import read_records
from clintime.scoring.matching import paired
from clintime.scoring.timelines import score_timelines
from clintime.time.conventions import CONVENTIONS

corpus, model = sys.argv[1:]
metrics: Metrics = {"input": {"spans": "gold", "values": "gold"}}
for convention in CONVENTIONS:
    gold = list(read_records(Path("data/datasets", corpus, "timelines", f"{convention}.jsonl")))
    predicted = list(read_records(Path("data/predictions", corpus, model, f"{convention}.jsonl")))
    metrics[convention] = {
        split: score_timelines(paired(predicted, of_split(gold, split)), convention) for split in ("dev", "test")
    }
write_metrics(Path("metrics", corpus, f"{model}.json"), metrics)
