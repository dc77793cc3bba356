import sys
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records
from clintime.neural.progress import write_curves
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.tl2atl.classifier import LinkClassifier
from clintime.papers.leeuwenberg.tl2atl.evaluation import score_classifier
from clintime.papers.leeuwenberg.tl2atl.model import Tl2atl
from clintime.papers.leeuwenberg.tl2atl.params import Tl2atlParams
from clintime.timelines.training import train_and_predict

corpus, params = sys.argv[1], Tl2atlParams.load()
datasets, models = Path("data/datasets", corpus), Path("data/models", corpus)
embeddings = Embeddings(models / "contextual", datasets / "contextual.safetensors", params.device)
# The conventions differ in their time labels, which this model never reads, so one classifier serves both.
notes = list(read_records(datasets / "timelines/standard.jsonl"))
model = Tl2atl(LinkClassifier.fit(of_split(notes, "train"), of_split(notes, "dev"), params, embeddings))
predictions = Path("data/predictions", corpus, model.name)
train_and_predict(
    lambda *_: model, datasets / "timelines", models / model.name, predictions, params.conventions, Tl2atl.predict
)
write_curves(Path("metrics/plots", corpus, "tl2atl.csv"), dict.fromkeys(params.conventions, model.classifier.curve))
write_metrics(Path("metrics", corpus, "tlinks.json"), score_classifier(model.classifier, notes))
