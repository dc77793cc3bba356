import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.dates.find import predict_all
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.formats.records import read_records, write_records

corpus = sys.argv[1]
gold = of_split(read_records(Path("data/parsed", corpus, "notes.jsonl")), "dev", "test")
dated = predict_all(gold, DatesParams.load(), Resolver.load(Path("data/models/resolver")))
write_records(Path("data/datasets", corpus, "resolved.jsonl"), dated)
