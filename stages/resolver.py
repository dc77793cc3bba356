from pathlib import Path

from clintime.anchoring.resolver.training import fit
from clintime.corpora.splits import of_split
from clintime.formats.records import read_records
from clintime.params.dates import DatesParams
from clintime.params.resolver import ResolverParams

params = ResolverParams.load()
notes = [note for corpus in params.corpora for note in read_records(Path("data/parsed", corpus, "notes.jsonl"))]
fit(of_split(notes, "train"), of_split(notes, "dev"), params, DatesParams.load()).save(Path("data/models/resolver"))
