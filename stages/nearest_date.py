import sys
from pathlib import Path

from clintime.timelines.baselines.nearest_date import NearestDate
from clintime.timelines.baselines.params import NearestDateParams
from clintime.timelines.training import train_and_predict

corpus, params = sys.argv[1], NearestDateParams.load()
train_and_predict(
    lambda training, _: NearestDate.fit(training, params),
    Path("data/datasets", corpus, "timelines"),
    Path("data/models", corpus, NearestDate.name),
    Path("data/predictions", corpus, NearestDate.name),
)
