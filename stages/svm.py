import sys
from pathlib import Path

from clintime.formats.metrics import Metrics, write_metrics
from clintime.formats.records import read_records, write_records
from clintime.formats.ri2015 import read_ri2015
from clintime.papers.dupuis.svm.experiment import on_release, on_roles
from clintime.papers.dupuis.svm.model import Svm
from clintime.papers.dupuis.svm.params import SvmParams
from clintime.problems import Repairs
from clintime.time.conventions import CONVENTIONS

corpus = sys.argv[1]
params, parsed, has_roles = SvmParams.load(), Path("data/parsed", corpus), corpus == "mtsamples"
notes = list(read_records(parsed / ("notes.jsonl" if has_roles else "release.jsonl")))
metrics: Metrics = {}
for convention in CONVENTIONS:
    folder = Path("data/models", corpus, Svm.name, convention)
    folder.mkdir(parents=True, exist_ok=True)
    if has_roles:
        outcome = on_roles(notes, convention, params, folder)
    else:
        outcome = on_release(notes, read_ri2015(parsed / "2015.csv", Repairs()), convention, params, folder)
    write_records(Path("data/predictions", corpus, Svm.name, f"{convention}.jsonl"), outcome.predicted)
    metrics[convention] = outcome.metrics
write_metrics(Path("metrics", corpus, "svm.json"), metrics)
