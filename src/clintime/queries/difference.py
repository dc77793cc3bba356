"""The difference of two independent times. That of two two-piece normals has a closed form."""

from dataclasses import dataclass, replace
from itertools import product
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, owens_t

from clintime.queries.long_tailed import LongTailed, difference_cdf
from clintime.time.two_piece import MIN_SIGMA, Floats, TwoPieceNormal

Times = TwoPieceNormal | LongTailed
"""Those of a note's events, or of a patient's episodes."""
SomeTimes = TypeVar("SomeTimes", bound=Times)

TIE = 100 * MIN_SIGMA
"""Added to a limit to move it off a certain time, whose mass would otherwise fall half on either side of it."""

_SEARCHED_DEVIATIONS = 10
"""A quantile is sought within so many deviations of the modes' difference."""
_UNDERFLOW_DEVIATIONS = 39
"""Beyond so many deviations a normal's tail is zero in float64."""
_PRECISION_MINUTES = 0.01
_MOST_HALVINGS = 64


def select(times: SomeTimes, indexes: NDArray[np.int64]) -> SomeTimes:
    return replace(times, mode=times.mode[indexes], left=times.left[indexes], right=times.right[indexes])


@dataclass(frozen=True)
class Difference:
    """`later` minus `earlier`. The two broadcast against each other."""

    later: Times
    earlier: Times

    @property
    def between_modes(self) -> Floats:
        return self.later.mode - self.earlier.mode

    def cdf(self, minutes: ArrayLike) -> Floats:
        """A two-piece normal is a mixture of two half-normals, so the difference is one of four sums of them."""
        if isinstance(self.later, LongTailed) and isinstance(self.earlier, LongTailed):
            return difference_cdf(self.later, self.earlier, minutes)
        limit = np.asarray(minutes, np.float64) - self.between_modes
        halves = list(product((-self.later.left, self.later.right), (self.earlier.left, -self.earlier.right)))
        mass = sum(np.abs(a * b) * _sum_is_at_most(a, b, limit) for a, b in halves)
        total = sum(np.abs(a * b) for a, b in halves)  # Summed as the mass is, so that certainty is exactly 1.
        share: Floats = np.clip(mass / total, 0.0, 1.0)
        return share

    def quantile(self, probability: ArrayLike) -> Floats:
        low = self.between_modes - _SEARCHED_DEVIATIONS * (self.later.left + self.earlier.right)
        high = self.between_modes + _SEARCHED_DEVIATIONS * (self.later.right + self.earlier.left)
        for _ in range(_MOST_HALVINGS):
            middle = (low + high) / 2
            is_below = self.cdf(middle) < np.asarray(probability)
            low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
            if np.all(high - low < _PRECISION_MINUTES):
                break
        return (low + high) / 2


def _sum_is_at_most(a: Floats, b: Floats, limit: Floats) -> Floats:
    """P(a|U| + b|V| ≤ limit) for independent standard normal U and V, and a and b other than zero.

    That is four times the mass on one side of a line in the first quadrant, which Owen's T function gives.
    """
    is_mirrored = limit < 0
    a, b = np.where(is_mirrored, -a, a), np.where(is_mirrored, -b, b)
    high, low = np.maximum(a, b), np.minimum(a, b)
    distance = np.abs(limit) / np.hypot(a, b)
    # Owen's T function is slow, so it is computed only where its value is used.
    has_mass = (high > 0) & (distance < _UNDERFLOW_DEVIATIONS)
    distance, high, low = distance[has_mass], high[has_mass], low[has_mass]
    # The line leaves the quadrant through both axes if both terms are positive, and through one if one is.
    far_side, crosses_both = ndtr(-distance) / 2, low > 0
    far_side[crosses_both] = owens_t(distance[crosses_both], (high / low)[crosses_both])
    beyond = np.zeros(has_mass.shape)
    beyond[has_mass] = 4 * (owens_t(distance, low / high) + far_side)
    return np.where(is_mirrored, beyond, 1 - beyond)
