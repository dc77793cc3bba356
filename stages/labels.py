import sys
from pathlib import Path

from clintime.corpora.timeline_labels import read_timeline_labels
from clintime.evaluation.labels.quantiles import annotation_quantiles
from clintime.evaluation.labels.statistics import counts, magnitudes
from clintime.formats.metrics import write_metrics
from clintime.problems import Repairs
from clintime.time.conventions import CONVENTIONS

corpus, folder = sys.argv[1:]
repairs = Repairs()
labels = read_timeline_labels(Path(folder), repairs)
everything = labels.train | labels.test
tables = {
    name: {"counts": counts(everything, name), "magnitudes": magnitudes(everything, name)} for name in CONVENTIONS
}
rest = {"raw_training_minutes": annotation_quantiles(labels.train), "repairs": dict(sorted(repairs.items()))}
write_metrics(Path("metrics", corpus, "labels.json"), tables | rest)
