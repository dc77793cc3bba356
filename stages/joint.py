import sys
from pathlib import Path

from clintime.corpora.labelled import labelled_notes
from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.evaluation.joint import JointScorer
from clintime.formats.atomic import write_text
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records, write_records
from clintime.timelines.joint.model import Joint
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.training.labelled import date_finder

corpus, params, data = sys.argv[1], JointParams.load(), Path("data")
dates = date_finder(DatesParams.load(), Resolver.load(data / "models/resolver"))
scorer = JointScorer(Joint.load(data / "models" / corpus / "joint" / params.conventions[0]), dates)

dataset = data / "datasets" / corpus / "timelines"
for convention in params.conventions:
    unseen = of_split(read_records(dataset / f"{convention}.jsonl"), "dev", "test")
    predictions = (scorer.for_table(note, convention) for note in unseen)
    write_records(data / "predictions" / corpus / "joint" / f"{convention}.jsonl", predictions)

own, gold = labelled_notes(data, corpus), list(read_records(dataset / "standard.jsonl"))
scores = {
    split: {
        "raw_text": scorer.event_scores(of_split(own, split)),
        "gold_spans": scorer.time_scores(of_split(gold, split)),
    }
    for split in ("dev", "test")
}
write_metrics(Path("metrics", corpus, "joint-with-resolver.json"), {"input": {"values": "predicted"}} | scores)
rows = [("component", "asked", "held"), *scorer.calibration_rows(own)]
write_text(Path("metrics/plots", corpus, "joint-calibration.csv"), "".join(f"{a},{b},{c}\n" for a, b, c in rows))
