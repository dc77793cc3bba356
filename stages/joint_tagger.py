import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.evaluation.joint import JointScorer
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.timelines.joint.layers.encoder import JointEncoder
from clintime.timelines.joint.model import Joint
from clintime.timelines.joint.params import JointTaggerParams
from clintime.timelines.joint.training.fitting import fit_joint
from clintime.timelines.joint.training.labelled import date_finder

corpus, params = sys.argv[1], JointTaggerParams.load()
notes = list(read_records(Path("data/parsed", corpus, "notes.jsonl")))
dates = date_finder(DatesParams.load(), Resolver.load(Path("data/models/resolver")))
# With no early stopping and nothing to calibrate, the development notes can be learned from too.
learned = of_split(notes, "train", "dev")
trained, _ = fit_joint(learned, [], dates, JointEncoder.pretrained(params, params.fine_tune), params)
scorer = JointScorer(Joint(trained, trained.network.without), dates)
scores = {"test": scorer.event_scores(of_split(notes, "test"))["spans"]}
write_metrics(Path("metrics", corpus, "joint-tagger.json"), {"input": {"spans": "predicted"}} | scores)
