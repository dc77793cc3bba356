import sys
from pathlib import Path

from clintime.corpora.timeline_labels import TEST_RAW
from clintime.evaluation.labels.agreement import agreement
from clintime.formats.label_folder import read_label_folder
from clintime.formats.metrics import write_metrics
from clintime.problems import Repairs
from clintime.time.conventions import CONVENTIONS

corpus, folder = sys.argv[1:]
annotations = read_label_folder(Path(folder, TEST_RAW), Repairs())
write_metrics(Path("metrics", corpus, "agreement.json"), {name: agreement(annotations, name) for name in CONVENTIONS})
