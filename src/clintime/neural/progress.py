"""Report on training: a progress bar on stderr, and learning curves as `dvc plots` reads them."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from clintime.formats.atomic import write_text


class CurvePoint(NamedTuple):
    step: int
    train_loss: float
    """The mean over the steps since the last point."""
    validation_loss: float | None


def write_curves(path: Path, curves: Mapping[str, Sequence[CurvePoint]]) -> None:
    lines = [",".join(("convention", *CurvePoint._fields))]
    for convention, curve in curves.items():
        for step, *losses in curve:
            lines.append(",".join((convention, str(step), *("" if loss is None else f"{loss:.4f}" for loss in losses))))
    write_text(path, "\n".join(lines) + "\n")


def progress_bar() -> Progress:
    """A bar on a terminal. In a log, only the lines printed to its console appear."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
