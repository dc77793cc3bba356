"""The two-piece normal distribution (timeline paper, section IV), vectorised."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, ndtri

from clintime.time.bounded import Bounded

Floats = NDArray[np.float64]

MIN_SIGMA = 1e-6
"""Stands for zero, where Eq. 6-8 are undefined: one zero gives a half-normal, two a point mass."""


@dataclass(frozen=True)
class TwoPieceNormal:
    """Any number of distributions. Arguments broadcast against `mode`."""

    mode: Floats
    left: Floats
    right: Floats

    @classmethod
    def of(cls, mode: ArrayLike, lower: ArrayLike, upper: ArrayLike) -> "TwoPieceNormal":
        """Bounds lie one deviation from the mode (section IV-B)."""
        centre, low, high = np.broadcast_arrays(*(np.asarray(part, np.float64) for part in (mode, lower, upper)))
        return cls(centre, np.maximum(centre - low, MIN_SIGMA), np.maximum(high - centre, MIN_SIGMA))

    @classmethod
    def stack(cls, values: Iterable[Bounded]) -> "TwoPieceNormal":
        rows = np.array([(value.mode, value.lower, value.upper) for value in values], np.float64)
        return cls.of(*rows.reshape(-1, 3).T)

    def _standardised(self, t: ArrayLike) -> Floats:
        distance = np.asarray(t, np.float64) - self.mode
        return np.where(distance <= 0, distance / self.left, distance / self.right)

    def pdf(self, t: ArrayLike) -> Floats:
        """Eq. 6 and 7."""
        density: Floats = np.exp(-(self._standardised(t) ** 2) / 2) * np.sqrt(2 / np.pi) / (self.left + self.right)
        return density

    def cdf(self, t: ArrayLike) -> Floats:
        """Eq. 8."""
        z, total = self._standardised(t), self.left + self.right
        mass: Floats = np.where(z <= 0, 2 * self.left * ndtr(z) / total, 1 - 2 * self.right * ndtr(-z) / total)
        return mass

    def quantile(self, probability: ArrayLike) -> Floats:
        p, total = np.asarray(probability, np.float64), self.left + self.right
        if np.any((p < 0) | (p > 1)):
            raise ValueError("a probability lies between 0 and 1")
        below = self.left * ndtri(np.minimum(p * total / (2 * self.left), 0.5))
        above = -self.right * ndtri(np.minimum((1 - p) * total / (2 * self.right), 0.5))
        quantiles: Floats = self.mode + below + above
        return quantiles

    def sample(self, count: int, generator: np.random.Generator) -> Floats:
        """Draws of shape (count, *mode.shape)."""
        shape = (count, *self.mode.shape)
        size = np.abs(generator.standard_normal(shape))
        goes_left = generator.random(shape) < self.left / (self.left + self.right)
        draws: Floats = self.mode + np.where(goes_left, -self.left, self.right) * size
        return draws


def ongoing(start: TwoPieceNormal, end: TwoPieceNormal, t: ArrayLike) -> Floats:
    """The chance that an event is under way (section IV-C), clamped: the difference can be negative."""
    return np.maximum(start.cdf(t) - end.cdf(t), 0.0)
