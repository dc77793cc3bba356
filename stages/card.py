from pathlib import Path

from clintime.corpora.sample import LOSSLESS, SECOND_LABELS
from clintime.evaluation.labels.corpus_card import describe
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records

notes, second = (list(read_records(Path("data/raw/sample", name))) for name in (LOSSLESS, SECOND_LABELS))
write_metrics(Path("metrics/sample/card.json"), describe(notes, second))
