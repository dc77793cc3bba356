import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.evaluation.measures.matching import paired
from clintime.formats.metrics import Metrics, write_metrics
from clintime.formats.records import read_records
from clintime.papers.dupuis.comparison import always_admission, compare, on_gold_mentions, with_dates
from clintime.time.conventions import CONVENTIONS

corpus, params = sys.argv[1], DatesParams.load()
predictions = Path("data/predictions", corpus)
notes = list(read_records(Path("data/parsed", corpus, "release.jsonl")))
gold, training = of_split(notes, "test"), of_split(notes, "train")
baseline = {"always-admission": [with_dates(always_admission(note, training), params) for note in gold]}
ours = {
    name: [
        on_gold_mentions(*pair) for pair in paired(list(read_records(predictions / "dates" / f"{name}.jsonl")), gold)
    ]
    for name in ("rules", "resolver")
}
metrics: Metrics = {}
for convention in CONVENTIONS:
    papers = {}
    for name in ("svm", "bert-pair"):
        path = predictions / name / f"{convention}.jsonl"
        linked = {note.id: note for note in read_records(path)} if path.is_file() else {}
        if linked:
            papers[name] = [with_dates(linked.get(note.id, note), params) for note in gold]
    metrics[convention] = compare(baseline | papers | ours, gold)
write_metrics(Path("metrics", corpus, "anchoring.json"), metrics)
