import sys
from pathlib import Path

from clintime.evaluation.measures.significance import compare_models
from clintime.formats.files import read_json
from clintime.formats.metrics import Metrics, write_metrics
from clintime.params.run import RunParams
from clintime.time.conventions import CONVENTIONS

corpus = sys.argv[1]
scores = {model: read_json(Path("data/scores", corpus, f"{model}.json")) for model in RunParams.load().timeline_models}
tests: Metrics = {
    convention: compare_models({model: found[convention] for model, found in scores.items() if convention in found})
    for convention in CONVENTIONS
}
write_metrics(Path("metrics", corpus, "significance.json"), tests)
