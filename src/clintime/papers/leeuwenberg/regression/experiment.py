"""Train an ATLM or a `dlstm` on a corpus's dataset, and write its models, predictions and learning curve."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from clintime.document.document import Document
from clintime.document.note import Note
from clintime.neural.progress import CurvePoint, write_curves
from clintime.time.conventions import Convention
from clintime.timelines.protocol import FittedModel
from clintime.timelines.training import train_and_predict


class Trained(FittedModel, Protocol):
    curve: list[CurvePoint]

    def predict(self, note: Note, document: Document | None = None) -> Note: ...


Fit = Callable[[Sequence[Note], Sequence[Note], Path], Trained]
"""From the training notes, the development notes and a folder for checkpoints."""


def run(fit: Fit, corpus: str, name: str, conventions: Sequence[Convention]) -> None:
    checkpoints = Path("data/checkpoints", corpus, name)
    models = train_and_predict(
        lambda notes, development: fit(notes, development, checkpoints),
        Path("data/datasets", corpus, "timelines"),
        Path("data/models", corpus, name),
        Path("data/predictions", corpus, name),
        conventions,
        # As in the paper, the model reads the corpus's text as it is, in training and here.
        lambda model, note: model.predict(note),
    )
    curves = {str(convention): model.curve for convention, model in models.items()}
    write_curves(Path("metrics/plots", corpus, f"{name}.csv"), curves)
    shutil.rmtree(checkpoints, ignore_errors=True)
