"""The distribution of an episode's start or end: sharp around its likeliest time, with tails that reach its bounds.

An estimate's bounds are lopsided: "delirium" on a ward round began that morning, or at most some weeks before. A
two-piece normal puts nearly all of its mass on the long side, far from the likeliest time. This one has half on each
side, and is normal in the inverse hyperbolic sine of the distance, as Johnson's SU distribution is.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from clintime.time.minutes import HOUR
from clintime.time.two_piece import Floats

_LEAST_SCALE = 12 * HOUR
"""Within this many minutes, the tails are a normal's."""
_SCALE_OF_THE_SHORT_SIDE = 0.25
_NODES = 256
EVEN_SHARES = (np.arange(_NODES) + 0.5) / _NODES
"""The mean of a function over these quantiles is its expectation, to within one part in `_NODES`."""


@dataclass(frozen=True)
class LongTailed:
    """Any number of distributions. `left` and `right` are the distances to the bounds, and above zero."""

    mode: Floats
    left: Floats
    right: Floats
    coverage: float

    def cdf(self, minute: ArrayLike) -> Floats:
        distance = np.asarray(minute, np.float64) - self.mode
        mass: Floats = ndtr(np.arcsinh(distance / self._scale) / self._deviation(distance < 0))
        return mass

    def quantile(self, probability: ArrayLike) -> Floats:
        z = ndtri(np.asarray(probability, np.float64))
        minutes: Floats = self.mode + self._scale * np.sinh(z * self._deviation(z < 0))
        return minutes

    @cached_property
    def _scale(self) -> Floats:
        return np.maximum(_SCALE_OF_THE_SHORT_SIDE * np.minimum(self.left, self.right), _LEAST_SCALE)

    def _deviation(self, is_left: ArrayLike) -> Floats:
        left, right = (np.arcsinh(side / self._scale) for side in (self.left, self.right))
        deviation: Floats = np.where(is_left, left, right) / ndtri((1 + self.coverage) / 2)
        return deviation


def difference_cdf(later: LongTailed, earlier: LongTailed, minutes: ArrayLike) -> Floats:
    """The chance that `later` minus `earlier` is at most so many minutes, if the two are independent."""
    nodes = earlier.quantile(EVEN_SHARES[:, None]).T + np.asarray(minutes)[..., None]
    columns = replace(later, mode=later.mode[:, None], left=later.left[:, None], right=later.right[:, None])
    mass: Floats = columns.cdf(nodes).mean(axis=-1)
    return mass
