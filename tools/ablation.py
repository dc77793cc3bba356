"""Train a short-run `joint` without each of its parts, and print the table in docs/joint.md."""

import tempfile
from pathlib import Path
from typing import get_args

from clintime.corpora.sample import read_sample
from clintime.corpora.splits import of_split
from clintime.dates.find import Rules
from clintime.dates.params import DatesParams
from clintime.evaluation.joint import Experiment, FoundDates, coarsened
from clintime.formats.metrics import lookup
from clintime.timelines.joint.encoder import Encoder
from clintime.timelines.joint.params import JointParams, Part
from clintime.timelines.joint.training.vectors import store_vectors, with_stored_vectors

_TRAINING_NOTES, _EPOCHS = 200, 5
_HELD_OUT_WRITER = "w11"
"""The development notes alone are too few to tell the parts apart."""
_COLUMNS = {
    "right start day": "start_day.right",
    "P∈ start": "inclusion.start",
    "P∈ duration": "inclusion.duration",
    "P∈ end": "inclusion.end",
    "P< start": "order.start",
    "event overlap F1": "spans.overlap.f1",
}

if __name__ == "__main__":
    notes = of_split(read_sample(Path("data/sample")), "train", "dev")
    held = [note for note in notes if note.meta["split"] == "dev" or note.meta["writer"] == _HELD_OUT_WRITER]
    training = [note for note in of_split(notes, "train") if note.meta["writer"] != _HELD_OUT_WRITER][:_TRAINING_NOTES]
    gold = [coarsened(note) for note in held if note.origin]
    params, dates = JointParams.model_validate({"epochs": _EPOCHS}), FoundDates(DatesParams(), Rules())
    encoder = Encoder.pretrained(params)
    with tempfile.TemporaryDirectory() as folder:
        store_vectors(Path(folder, "vectors"), encoder, (note.text for note in (*training, *held)))
        encoder = with_stored_vectors(encoder, Path(folder, "vectors"))
    print(f"{len(gold)} notes\n\n| without | {' | '.join(_COLUMNS)} |\n|---|{'--:|' * len(_COLUMNS)}")
    runs: dict[str, dict[str, object]] = {"nothing": {}} | {f"`{part}`": {"without": [part]} for part in get_args(Part)}
    runs["nothing, another seed"] = {"seed": 1}
    for name, change in runs.items():
        experiment = Experiment.run(training, dates, encoder, params.model_copy(update=change))
        scores = experiment.time_scores(gold) | experiment.event_scores(held)
        cells = (f"{100 * lookup(scores, key):.1f}" for key in _COLUMNS.values())
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
