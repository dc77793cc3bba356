"""Learning curves, as `dvc plots` reads them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from clintime.formats.atomic import write_text


class Point(NamedTuple):
    step: int
    train_loss: float
    """The mean over the steps since the last point."""
    validation_loss: float | None


def write_curves(path: Path, curves: Mapping[str, Sequence[Point]]) -> None:
    lines = [",".join(("convention", *Point._fields))]
    for convention, curve in curves.items():
        for step, *losses in curve:
            lines.append(",".join((convention, str(step), *("" if loss is None else f"{loss:.4f}" for loss in losses))))
    write_text(path, "\n".join(lines) + "\n")
