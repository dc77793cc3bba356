"""How near the predicted starts come, as a curve for `dvc plots`."""

from pathlib import Path

from clintime.evaluation.measures.matching import NotePairs
from clintime.formats.atomic import write_text
from clintime.time.minutes import DAY

_DAYS = (0.25, 0.5, 1, 2, 3, 4, 5, 7, 10, 14, 21, 30)


def write_start_curve(path: Path, pairs: NotePairs) -> None:
    """The share of gold starts whose mode is missed by at most so many days. A model with no starts has zeros."""
    errors = []
    for predicted, gold in pairs:
        starts = {event.id: event.start for event in predicted.events}
        for event in gold.events:
            if event.start:
                start = starts.get(event.id)
                errors.append(abs(start.mode - event.start.mode) / DAY if start else float("inf"))
    rows = (f"{days},{sum(error <= days for error in errors) / max(len(errors), 1):.4f}\n" for days in _DAYS)
    write_text(path, "days,share\n" + "".join(rows))
