import sys
from pathlib import Path

from clintime.corpora.real import SECOND, Texts, read_real
from clintime.evaluation.real_text.card import describe_real
from clintime.formats.metrics import write_metrics
from clintime.formats.records import write_records

corpus, texts = sys.argv[1], Texts(Path("data/raw"))
notes, second = read_real(Path("data", corpus), texts), read_real(Path("data", corpus), texts, (SECOND,))
write_records(Path("data/parsed", corpus, "notes.jsonl"), notes)
write_metrics(Path("metrics", corpus, "card.json"), describe_real(notes, second))
