import sys
from pathlib import Path

from clintime.anchoring.resolver.model import Resolver
from clintime.corpora.splits import of_split
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.params.dates import DatesParams
from clintime.params.joint import JointTaggerParams
from clintime.timelines.joint.encoder import Encoder
from clintime.timelines.joint.experiment import Experiment, FoundDates

corpus, params = sys.argv[1], JointTaggerParams.load()
notes = list(read_records(Path("data/parsed", corpus, "notes.jsonl")))
dates = FoundDates(DatesParams.load(), Resolver.load(Path("data/models/resolver")))
experiment = Experiment.run(notes, dates, Encoder.pretrained(params, params.fine_tune), params)
scores = {split: experiment.event_scores(of_split(notes, split))["spans"] for split in ("dev", "test")}
write_metrics(Path("metrics", corpus, "joint-tagger.json"), {"input": {"spans": "predicted"}} | scores)
