import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.evaluation.real_text.systems import RAW_TEXT, predict, score
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records, write_records
from clintime.model_store.registry import load_placer

corpus, folder = sys.argv[1:]
gold, models = of_split(read_records(Path(folder, "notes.jsonl")), "dev", "test"), Path("data/models")
placers = {
    name: load_placer(
        {"timeline": models / "sample" / name / "standard", "tagger": models / "sample/tagger"}, None, "cpu"
    )
    for name in ("constant", "nearest-date", "joint")
}
predictions = predict(gold, DatesParams.load(), Resolver.load(models / "resolver"), placers)
write_metrics(Path("metrics", corpus, "real-text.json"), score(predictions, gold))

# The test notes are sealed, so only the development notes' predictions are kept to be read.
development = {note.id for note in of_split(gold, "dev")}
for name, runs in predictions.items():
    kept = (note for note in runs[RAW_TEXT] if note.id in development)
    write_records(Path("data/predictions", corpus, "real-text", f"{name}.jsonl"), kept)
