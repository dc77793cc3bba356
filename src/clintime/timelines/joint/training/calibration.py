"""Set the width of the bounds so that they hold a chosen share of gold modes."""

import math
from collections.abc import Callable, Iterable

import numpy as np

from clintime.document.note import Note
from clintime.timelines.joint.decoding.forecast import Forecast, Prices
from clintime.timelines.joint.model import Joint

_CHEAPEST, _DEAREST = 1e-3, 2.0
_HALVINGS = 12


class Calibration:
    """A model's forecasts for some notes, beside their gold times."""

    def __init__(self, model: Joint, pairs: Iterable[tuple[Note, Note]]) -> None:
        """Each pair is what the model is given, and the gold note."""
        self._runs: list[tuple[Forecast, np.ndarray, np.ndarray]] = []
        for given, gold in pairs:
            modes = {e.id: (gold.zero + e.timing.start.mode, e.timing.duration.mode) for e in gold.events if e.timing}
            for forecast in model.forecast(given)[1] if modes else ():
                is_timed = np.array([event.id in modes for event in forecast.events])
                self._runs.append((forecast, is_timed, np.array([modes.get(e.id, (0, 0)) for e in forecast.events])))

    def __bool__(self) -> bool:
        return bool(self._runs)

    def coverage(self, component: str, price: float) -> float:
        held = []
        for forecast, is_timed, modes in self._runs:
            chosen, gold = (forecast.starts, modes[:, 0]) if component == "start" else (forecast.durations, modes[:, 1])
            lower, upper = chosen.bounds(price)
            held.append(((lower <= gold) & (gold <= upper))[is_timed])
        return float(np.concatenate(held).mean())

    def prices(self, share: float) -> Prices:
        """The dearest prices, and so the narrowest bounds, that still hold that share."""
        return Prices(
            _dearest(lambda price: self.coverage("start", price) >= share),
            _dearest(lambda price: self.coverage("duration", price) >= share),
        )


def _dearest(is_enough: Callable[[float], bool]) -> float:
    cheap, dear = _CHEAPEST, _DEAREST
    for _ in range(_HALVINGS):
        middle = math.sqrt(cheap * dear)
        cheap, dear = (middle, dear) if is_enough(middle) else (cheap, middle)
    return float(f"{cheap:.4g}")
