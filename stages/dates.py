import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.dates.find import Anchorer, Rules, predict_all
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.evaluation.measures.matching import paired
from clintime.evaluation.measures.mentions import score_timexes
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records, write_records

corpus, params = sys.argv[1], DatesParams.load()
gold = of_split(read_records(Path("data/parsed", corpus, "notes.jsonl")), "dev", "test")
systems: dict[str, Anchorer] = {"rules": Rules(), "resolver": Resolver.load(Path("data/models/resolver"))}
for name, anchorer in systems.items():
    predicted = predict_all(gold, params, anchorer)
    write_records(Path("data/predictions", corpus, "dates", f"{name}.jsonl"), predicted)
    scores = {split: score_timexes(paired(predicted, of_split(gold, split)), corpus) for split in ("dev", "test")}
    write_metrics(
        Path("metrics", corpus, f"{name}.json"), {"input": {"spans": "predicted", "values": "predicted"}} | scores
    )
