import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.evaluation.measures.matching import paired
from clintime.evaluation.measures.model_scores import score_model, scores_by_note
from clintime.evaluation.measures.start_curve import write_start_curve
from clintime.formats.atomic import write_json
from clintime.formats.metrics import Metrics, write_metrics
from clintime.formats.model_files import read_description
from clintime.formats.records import read_records
from clintime.time.conventions import CONVENTIONS

corpus, model = sys.argv[1:]
metrics: Metrics = {"input": {"spans": "gold", "values": "gold"}}
by_note, development = {}, []
for convention in CONVENTIONS:
    path = Path("data/predictions", corpus, model, f"{convention}.jsonl")
    if path.is_file():
        gold = list(read_records(Path("data/datasets", corpus, "timelines", f"{convention}.jsonl")))
        predicted = list(read_records(path))
        facts = read_description(Path("data/models", corpus, model, convention)).get("facts", {})
        metrics[convention] = ({"facts": facts} if facts else {}) | score_model(predicted, gold, convention)
        development.append(paired(predicted, of_split(gold, "dev")))
        by_note[convention] = scores_by_note(predicted, gold, convention)
write_json(Path("data/scores", corpus, f"{model}.json"), by_note)
write_metrics(Path("metrics", corpus, f"{model}.json"), metrics)
write_start_curve(Path("metrics/plots", corpus, f"{model}-starts.csv"), development[0])
