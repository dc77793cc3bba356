import sys
from pathlib import Path

from clintime.anchoring.resolver.training import cross_validated
from clintime.corpora.splits import of_split
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.params.dates import DatesParams
from clintime.params.resolver import ResolverParams
from clintime.scoring.agreed_anchors import score_agreed_anchors
from clintime.scoring.matching import paired

corpus, params = sys.argv[1], ResolverParams.load()
notes = {
    name: list(read_records(Path("data/parsed", name, "notes.jsonl")))
    for name in dict.fromkeys([corpus, *params.corpora])
}
rotated = notes.pop(corpus)
others = [note for found in notes.values() for note in of_split(found, "train")]
scores = score_agreed_anchors(paired(cross_validated(others, rotated, params, DatesParams.load()), rotated))
write_metrics(Path("metrics", corpus, "resolver-cv.json"), {"input": {"spans": "predicted"}, "agreed_anchors": scores})
