"""Read a most likely value and its bounds from the probabilities of the network's classes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.time.minutes import DAY
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.words import Ints

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class DurationOptions:
    """In log minutes, with a row for each event and a column for each class of `LogProbabilities.duration`."""

    usual: Floats
    lower: Floats
    upper: Floats
    is_possible: NDArray[np.bool_]


def duration_options(places: Ints, stated: Ints, starts: Ints) -> DurationOptions:
    """Each class as a length. A date can be the end only if it lies on a later day than the start."""
    steps = np.stack([np.log(scales.DURATIONS), scales.DURATION_EDGES[:-1], scales.DURATION_EDGES[1:]], axis=-1)
    as_stated = np.log(np.maximum(stated, 1))[..., None] + np.log([1, 1 - scales.STATED_SLACK, 1 + scales.STATED_SLACK])
    until = np.log(np.maximum(places - starts[:, None, None], 1))
    steps = np.broadcast_to(steps, (len(starts), *steps.shape))
    is_later = (scales.days_of(places)[0] > starts[:, None] // DAY) & (places[..., 1] > starts[:, None])
    usual, lower, upper = np.concatenate([steps, as_stated, until], axis=1).transpose(2, 0, 1)
    return DurationOptions(usual, lower, upper, np.hstack([np.ones(steps.shape[:2], bool), stated > 0, is_later]))


def most_probable(probabilities: NDArray[np.floating], count: int) -> Ints:
    """Each row's columns with the highest probabilities, the highest first."""
    count = min(count, probabilities.shape[1])
    some = np.argpartition(-probabilities, count - 1, axis=1)[:, :count]
    return np.take_along_axis(some, np.argsort(-np.take_along_axis(probabilities, some, 1), axis=1, kind="stable"), 1)


def probability_near(values: Floats, probabilities: Floats, tolerances: Floats, lenience_below: float = 1.0) -> Floats:
    """For each value, the probability that it lies near the truth, if the truth is one of these values.

    Near means within that one's tolerance, so several vague values ("years ago") can outweigh one exact value.
    """
    distances = (values[:, :, None] - values[:, None, :]) / tolerances[:, None, :]
    distances = np.where(distances < 0, distances / lenience_below, distances)
    near: Floats = np.einsum("eij,ej->ei", np.exp(-0.5 * np.minimum(distances**2, 50)), probabilities)
    return near


def log_width(lower: Floats, upper: Floats) -> Floats:
    return np.log(upper - lower)


@dataclass(frozen=True)
class BoxMixture:
    """For each event, a mixture of uniform distributions. `least` is the interval that its bounds must contain."""

    probabilities: Floats
    lower: Floats
    upper: Floats
    least: tuple[Floats, Floats]
    width: Callable[[Floats, Floats], Floats] = log_width

    def bounds(self, penalty: float) -> tuple[Floats, Floats]:
        """The interval with the most probability, less `penalty` for each unit of its width."""
        lowers = np.column_stack([self.least[0], np.minimum(self.lower, self.least[0][:, None])])
        uppers = np.column_stack([self.least[1], np.maximum(self.upper, self.least[1][:, None])])
        held = self._below(uppers)[:, None, :] - self._below(lowers)[:, :, None]
        worth = held - penalty * self.width(lowers[:, :, None], uppers[:, None, :])
        lower, upper = np.divmod(worth.reshape(len(worth), -1).argmax(axis=1), uppers.shape[1])
        rows = np.arange(len(worth))
        return lowers[rows, lower], uppers[rows, upper]

    def _below(self, points: Floats) -> Floats:
        widths = np.maximum(self.upper - self.lower, 1e-9)[:, None]
        shares = np.clip((points[..., None] - self.lower[:, None]) / widths, 0, 1)
        below: Floats = np.einsum("eij,ej->ei", shares, self.probabilities)
        return below
