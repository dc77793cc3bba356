import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.params import ResolverParams
from clintime.dates.resolver.ranker.training import cross_validated
from clintime.evaluation.anchors.agreed import score_agreed_anchors
from clintime.evaluation.measures.matching import paired
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records

corpus, params = sys.argv[1], ResolverParams.load()
notes = {
    name: list(read_records(Path("data/parsed", name, "notes.jsonl")))
    for name in dict.fromkeys([corpus, *params.corpora])
}
rotated = notes.pop(corpus)
others = [note for found in notes.values() for note in of_split(found, "train")]
scores = score_agreed_anchors(paired(cross_validated(others, rotated, params, DatesParams.load()), rotated))
write_metrics(Path("metrics", corpus, "resolver-cv.json"), {"input": {"spans": "predicted"}, "agreed_anchors": scores})
