import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.evaluation.real_text.systems import RAW_TEXT, predict, score
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records, write_records
from clintime.timelines.baselines.constant import Constant
from clintime.timelines.baselines.narrative import Narrative
from clintime.timelines.baselines.nearest_date import NearestDate
from clintime.timelines.joint.model import Joint
from clintime.timelines.protocol import TimelineModel

corpus, folder = sys.argv[1:]
gold, models = of_split(read_records(Path(folder, "notes.jsonl")), "dev", "test"), Path("data/models")
baselines: list[TimelineModel] = [
    Constant.load(models / "sample/constant/standard"),
    NearestDate.load(models / "sample/nearest-date/standard"),
    Narrative.load(models / "sample/narrative"),
]
joint = Joint.load(models / "sample/joint/standard")
predictions = predict(gold, DatesParams.load(), Resolver.load(models / "resolver"), joint, baselines)
write_metrics(Path("metrics", corpus, "real-text.json"), score(predictions, gold))

# The test notes are sealed, so only the development notes' predictions are kept to be read.
development = {note.id for note in of_split(gold, "dev")}
for name, runs in predictions.items():
    kept = (note for note in runs[RAW_TEXT] if note.id in development)
    write_records(Path("data/predictions", corpus, "real-text", f"{name}.jsonl"), kept)
