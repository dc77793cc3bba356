import sys
from pathlib import Path

from clintime.evaluation.transfer import place_gold_spans, score_transfer
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.model_store.registry import load_timeline_model
from clintime.timelines.placer import Placer

corpus, model = sys.argv[1:]
inputs = list(read_records(Path("data/datasets", corpus, "resolved.jsonl")))
gold = {note.id: note for note in read_records(Path("data/parsed", corpus, "notes.jsonl"))}
placer = Placer(load_timeline_model(Path("data/models/sample", model, "standard")), None, model)
scores = score_transfer(lambda dated: place_gold_spans(placer, dated, gold[dated.id]), inputs, list(gold.values()))
given = {"spans": "gold", "values": "predicted", "trained_on": "sample"}
write_metrics(Path("metrics", corpus, f"{model}.json"), {"input": given} | scores)
