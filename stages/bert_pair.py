import shutil
import sys
from pathlib import Path

from clintime.document.note import Note
from clintime.formats.metrics import Metrics, write_metrics
from clintime.formats.records import read_records, write_records
from clintime.neural.progress import CurvePoint, write_curves
from clintime.papers.dupuis.bert_pair.experiment import evaluate
from clintime.papers.dupuis.bert_pair.model import BertPair
from clintime.papers.dupuis.bert_pair.params import BertPairParams
from clintime.papers.dupuis.choices import NO_LABELS
from clintime.papers.dupuis.pairs.dataset import read_pairs

corpus = sys.argv[1]
params = BertPairParams.load()
notes = list(read_records(Path("data/parsed", corpus, "release.jsonl")))
checkpoints = Path("data/checkpoints", corpus, BertPair.name)
metrics: Metrics = {}
curves: dict[str, list[CurvePoint]] = {}
for convention in params.conventions:
    folder = Path("data/models", corpus, BertPair.name, convention)
    folder.mkdir(parents=True, exist_ok=True)
    dataset = read_pairs(Path("data/datasets", corpus, "pairs", convention))
    predicted: list[Note] = []
    if dataset["train"]:
        model = BertPair.fit(notes, dataset["train"], dataset["validation"], params, checkpoints / convention)
        model.save(folder)
        curves[convention] = model.curve
        metrics[convention], predicted = evaluate(BertPair.load(folder, params.device), notes, dataset)
    else:
        metrics[convention] = {"missing": NO_LABELS}
    write_records(Path("data/predictions", corpus, BertPair.name, f"{convention}.jsonl"), predicted)
write_curves(Path("metrics/plots", corpus, "bert-pair.csv"), curves)
write_metrics(Path("metrics", corpus, "bert-pair.json"), metrics)
shutil.rmtree(checkpoints, ignore_errors=True)
