"""Read a most likely value and its bounds from the probabilities of the network's classes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.timelines.joint.features.words import Ints

Floats = NDArray[np.float64]


def most_probable(probabilities: NDArray[np.floating], count: int) -> Ints:
    """Each row's columns with the highest probabilities, the highest first."""
    count = min(count, probabilities.shape[1])
    some = np.argpartition(-probabilities, count - 1, axis=1)[:, :count]
    return np.take_along_axis(some, np.argsort(-np.take_along_axis(probabilities, some, 1), axis=1, kind="stable"), 1)


def probability_near(values: Floats | Ints, probabilities: Floats, before: Floats, after: Floats) -> Floats:
    """For each value, the probability that it lies near the truth, if the truth is one of these values.

    Near means within that one's tolerances before and after it, so several vague values ("years ago") can outweigh
    one exact value.
    """
    # Single precision is twice as quick, and exact enough.
    points, below, above = (array.astype(np.float32) for array in (values, -1 / before, 1 / after))
    gaps = points[:, :, None] - points[:, None, :]
    distances = np.minimum(np.maximum(gaps * below[:, None], gaps * above[:, None]), 7)
    closeness = np.exp(-0.5 * distances * distances)
    near: Floats = (closeness @ probabilities.astype(np.float32)[..., None])[..., 0].astype(np.float64)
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
