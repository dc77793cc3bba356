"""The difference of two independent two-piece normals, in closed form."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, owens_t

from clintime.time.two_piece import Floats, TwoPieceNormal

_REACH = 10
"""Deviations, beyond which no mass is left."""
_PRECISION = 0.01
"""Minutes."""
_MOST_HALVINGS = 64


@dataclass(frozen=True)
class Difference:
    """`later` minus `earlier`. The two broadcast against each other."""

    later: TwoPieceNormal
    earlier: TwoPieceNormal

    @property
    def between_modes(self) -> Floats:
        return self.later.mode - self.earlier.mode

    def cdf(self, minutes: ArrayLike) -> Floats:
        """A two-piece normal is a mixture of two half-normals, so the difference is one of four sums of them."""
        limit = np.asarray(minutes, np.float64) - self.between_modes
        mass = sum(
            np.abs(a * b) * _sum_is_at_most(a, b, limit)
            for a in (-self.later.left, self.later.right)
            for b in (self.earlier.left, -self.earlier.right)
        )
        total = (self.later.left + self.later.right) * (self.earlier.left + self.earlier.right)
        share: Floats = np.clip(mass / total, 0.0, 1.0)
        return share

    def quantile(self, probability: ArrayLike) -> Floats:
        low = self.between_modes - _REACH * (self.later.left + self.earlier.right)
        high = self.between_modes + _REACH * (self.later.right + self.earlier.left)
        for _ in range(_MOST_HALVINGS):
            middle = (low + high) / 2
            is_below = self.cdf(middle) < np.asarray(probability)
            low, high = np.where(is_below, middle, low), np.where(is_below, high, middle)
            if np.all(high - low < _PRECISION):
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
    # The line leaves the quadrant through both axes if both terms are positive, and through one if one is.
    far_side = np.where(low > 0, owens_t(distance, high / low), ndtr(-distance) / 2)
    beyond = np.where(high > 0, 4 * (owens_t(distance, low / high) + far_side), 0.0)
    return np.where(is_mirrored, beyond, 1 - beyond)
