"""Set the width of the bounds so that they hold a chosen share of gold modes."""

import math
from collections.abc import Iterable

import numpy as np

from clintime.timelines.joint.decoding.prediction import IntervalPenalty, Prediction
from clintime.timelines.joint.model import Joint
from clintime.timelines.joint.training.labelled import LabelledDocument
from clintime.timelines.positions import admission

_LEAST_PENALTY, _GREATEST_PENALTY = 1e-3, 2.0
_BISECTIONS = 10


class Calibration:
    """A model's predictions for some notes, from their gold spans and the dates found, beside their gold times."""

    def __init__(self, model: Joint, notes: Iterable[LabelledDocument]) -> None:
        self._runs: list[tuple[Prediction, np.ndarray, np.ndarray]] = []
        for note in notes:
            gold = note.gold
            if not any(event.timing for event in gold.events) or not note.found_view():
                continue
            predicted, runs = model.decode(note.with_found_dates, note.document)
            if predicted.origin and gold.origin:
                shift = gold.zero - predicted.zero
            else:
                shift = admission(predicted).point - predicted.zero - note.day_zero
            modes = {e.id: (shift + e.timing.start.mode, e.timing.duration.mode) for e in gold.events if e.timing}
            for run in runs:
                is_timed = np.array([event.id in modes for event in run.events])
                truths = np.array([modes.get(event.id, (0, 0)) for event in run.events]) + np.array([run.zero, 0])
                self._runs.append((run, is_timed, truths))

    def __bool__(self) -> bool:
        return bool(self._runs)

    def coverage(self, component: str, penalty: float) -> float:
        """The share of gold starts, or of gold durations, that lie inside the bounds at this penalty."""
        held = []
        for run, is_timed, modes in self._runs:
            chosen, gold = (run.starts, modes[:, 0]) if component == "start" else (run.durations, modes[:, 1])
            lower, upper = chosen.bounds(penalty)
            held.append(((lower <= gold) & (gold <= upper))[is_timed])
        return float(np.concatenate(held).mean())

    def penalty(self, share: float) -> IntervalPenalty:
        """The greatest penalties, and so the narrowest bounds, that still hold that share."""
        return IntervalPenalty(self._greatest_penalty("start", share), self._greatest_penalty("duration", share))

    def _greatest_penalty(self, component: str, share: float) -> float:
        low, high = _LEAST_PENALTY, _GREATEST_PENALTY
        for _ in range(_BISECTIONS):
            middle = math.sqrt(low * high)
            low, high = (middle, high) if self.coverage(component, middle) >= share else (low, middle)
        return float(f"{low:.4g}")
