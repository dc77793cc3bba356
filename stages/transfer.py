import sys
from pathlib import Path

from clintime.evaluation.transfer import score_transfer
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.model_store.registry import load_timeline_model

corpus, model = sys.argv[1:]
inputs = list(read_records(Path("data/datasets", corpus, "resolved.jsonl")))
gold = list(read_records(Path("data/parsed", corpus, "notes.jsonl")))
scores = score_transfer(load_timeline_model(Path("data/models/sample", model, "standard")).predict, inputs, gold)
given = {"spans": "gold", "values": "predicted", "trained_on": "sample"}
write_metrics(Path("metrics", corpus, f"{model}.json"), {"input": given} | scores)
