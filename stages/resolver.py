from pathlib import Path

from clintime.corpora.labelled import labelled_notes
from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.params import ResolverParams
from clintime.dates.resolver.ranker.training import fit

params = ResolverParams.load()
notes = [note for corpus in params.corpora for note in labelled_notes(Path("data"), corpus)]
fit(of_split(notes, "train"), of_split(notes, "dev"), params, DatesParams.load()).save(Path("data/models/resolver"))
