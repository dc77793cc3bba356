import sys
from pathlib import Path

from clintime.corpora.splits import in_split, of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.evaluation.joint import Experiment, date_finder
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.timelines.joint.encoder import JointEncoder
from clintime.timelines.joint.params import JointTaggerParams

corpus, params = sys.argv[1], JointTaggerParams.load()
notes = list(read_records(Path("data/parsed", corpus, "notes.jsonl")))
dates = date_finder(DatesParams.load(), Resolver.load(Path("data/models/resolver")))
# With no early stopping and nothing to calibrate, the development notes can be learned from too.
learned = [in_split(note, "train") for note in of_split(notes, "train", "dev")]
experiment = Experiment.run(learned, dates, JointEncoder.pretrained(params, params.fine_tune), params)
scores = {"test": experiment.event_scores(of_split(notes, "test"))["spans"]}
write_metrics(Path("metrics", corpus, "joint-tagger.json"), {"input": {"spans": "predicted"}} | scores)
