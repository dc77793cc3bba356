import sys
from pathlib import Path

from clintime.params.constant import ConstantParams
from clintime.timelines.constant import Constant
from clintime.timelines.training import train_and_predict

corpus, params = sys.argv[1], ConstantParams.load()
train_and_predict(
    lambda training, _: Constant.fit(training, params),
    Path("data/datasets", corpus, "timelines"),
    Path("data/models", corpus, Constant.name),
    Path("data/predictions", corpus, Constant.name),
)
