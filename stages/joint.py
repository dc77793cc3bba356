import sys
from pathlib import Path

import torch

from clintime.corpora.splits import of_split
from clintime.dates.params import DatesParams
from clintime.dates.resolver.ranker.model import Resolver
from clintime.evaluation.joint import Experiment, date_finder, labelled_notes
from clintime.formats.atomic import write_text
from clintime.formats.metrics import write_metrics
from clintime.formats.records import read_records, write_records
from clintime.neural.progress import write_curves
from clintime.timelines.joint.encoder import JointEncoder
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.training.vectors import with_stored_vectors

corpus, params, data = sys.argv[1], JointParams.load(), Path("data")
own = labelled_notes(data, corpus)
others = (note for name in params.also_train_on if name != corpus for note in labelled_notes(data, name))
dates = date_finder(DatesParams.load(), Resolver.load(data / "models/resolver"))
encoder = JointEncoder.pretrained(params, params.fine_tune)
if not params.fine_tune:
    # A second thread gains nothing on one note's small matrices, and would make the weights depend on the machine.
    torch.set_num_threads(1)
    encoder = with_stored_vectors(encoder, data / "datasets" / corpus / "joint.safetensors")
experiment = Experiment.run([*own, *of_split(others, "train")], dates, encoder, params)

dataset = data / "datasets" / corpus / "timelines"
for convention in params.conventions:
    experiment.model.save(data / "models" / corpus / "joint" / convention)
    unseen = of_split(read_records(dataset / f"{convention}.jsonl"), "dev", "test")
    predictions = (experiment.for_table(note, convention) for note in unseen)
    write_records(data / "predictions" / corpus / "joint" / f"{convention}.jsonl", predictions)

gold = list(read_records(dataset / "standard.jsonl"))
scores = {
    split: {
        "raw_text": experiment.event_scores(of_split(own, split)),
        "gold_spans": experiment.time_scores(of_split(gold, split)),
    }
    for split in ("dev", "test")
}
write_metrics(Path("metrics", corpus, "joint-with-resolver.json"), {"input": {"values": "predicted"}} | scores)
write_curves(Path("metrics/plots", corpus, "joint.csv"), {"standard": experiment.curve})
rows = [("component", "asked", "held"), *experiment.calibration_rows(own)]
write_text(Path("metrics/plots", corpus, "joint-calibration.csv"), "".join(f"{a},{b},{c}\n" for a, b, c in rows))
