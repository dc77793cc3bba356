import sys
from pathlib import Path

from clintime.anchoring.resolver.model import Resolver
from clintime.corpora.splits import in_split, of_split
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.params.dates import DatesParams
from clintime.params.joint import JointTaggerParams
from clintime.timelines.joint.encoder import Encoder
from clintime.timelines.joint.experiment import Experiment, FoundDates

corpus, params = sys.argv[1], JointTaggerParams.load()
notes = list(read_records(Path("data/parsed", corpus, "notes.jsonl")))
dates = FoundDates(DatesParams.load(), Resolver.load(Path("data/models/resolver")))
# With no early stopping and nothing to calibrate, the development notes can be learned from too.
learned = [in_split(note, "train") for note in of_split(notes, "train", "dev")]
experiment = Experiment.run(learned, dates, Encoder.pretrained(params, params.fine_tune), params)
scores = {"test": experiment.event_scores(of_split(notes, "test"))["spans"]}
write_metrics(Path("metrics", corpus, "joint-tagger.json"), {"input": {"spans": "predicted"}} | scores)
