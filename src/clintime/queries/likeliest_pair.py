"""The pair of events that is likeliest to be in a given order, found without trying every pair.

This is branch and bound over two k-d trees of the events' distributions. A pair of nodes stands for all the pairs of
their events, and is dropped as soon as a ceiling on its probabilities falls below the best pair that has been tried.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import erf

from clintime.queries.difference import TIE, Difference, Times, select
from clintime.time.two_piece import Floats, TwoPieceNormal

Indexes = NDArray[np.int64]

_FEW_PAIRS = 256
"""Up to so many pairs, trying them all is quicker than building the trees."""
_ROUNDING_ALLOWANCE = 1 + 1e-9


@dataclass(frozen=True)
class Order:
    """That an event comes before, or after, another, and by at most `within` minutes."""

    is_before: bool
    within: int | None

    def chances(self, events: Times, others: Times) -> Floats:
        """A tie is neither before nor after; exactly `within` is within."""
        difference = Difference(others, events) if self.is_before else Difference(events, others)
        return self._between(difference, difference)

    def ceilings(self, events: "_Ranges", others: "_Ranges") -> Floats:
        """No event and other whose parameters lie in these ranges have a higher chance."""
        later, earlier = (others, events) if self.is_before else (events, others)
        ceilings = self._between(Difference(later.earliest, earlier.latest), Difference(later.latest, earlier.earliest))
        if self.within is None:
            return ceilings
        # Vague times are unlikely to be close, wherever they lie. No period holds more of their difference than it
        # can of the vaguer time, and by Cauchy-Schwarz the difference's density is at most 1 / sqrt(pi * a * b).
        a, b = events.least_width, others.least_width
        by_width = np.minimum(erf(self.within / np.maximum(a, b) / np.sqrt(2)), self.within / np.sqrt(np.pi * a * b))
        lowest: Floats = np.minimum(ceilings, by_width * _ROUNDING_ALLOWANCE)
        return lowest

    def _between(self, shortest: Difference, longest: Difference) -> Floats:
        soon_enough = 1.0 if self.within is None else shortest.cdf(self.within + TIE)
        return np.clip(soon_enough - longest.cdf(TIE), 0.0, 1.0)


@dataclass(frozen=True)
class _Ranges:
    """For each of some nodes, the least and the greatest mode, left deviation and right deviation of its events.

    A two-piece normal lies later the greater its mode and right deviation are, and the smaller its left one.
    """

    least: Floats
    greatest: Floats

    @property
    def earliest(self) -> TwoPieceNormal:
        return TwoPieceNormal(self.least[:, 0], self.greatest[:, 1], self.least[:, 2])

    @property
    def latest(self) -> TwoPieceNormal:
        return TwoPieceNormal(self.greatest[:, 0], self.least[:, 1], self.greatest[:, 2])

    @property
    def least_width(self) -> Floats:
        return self.least[:, 1] + self.least[:, 2]


class _Tree:
    """A k-d tree with one event in each leaf. Node 0 is the root, and -1 stands for no node."""

    def __init__(self, times: TwoPieceNormal) -> None:
        parameters = np.column_stack([times.mode, times.left, times.right])
        members, children, least, greatest = [np.arange(len(parameters))], [], [], []
        for node, indexes in enumerate(members):  # The list grows as its nodes are split.
            rows = parameters[indexes]
            least.append(rows.min(axis=0))
            greatest.append(rows.max(axis=0))
            if len(indexes) == 1:
                children.append((node, -1))
            else:
                ranked = indexes[rows[:, (greatest[-1] - least[-1]).argmax()].argsort(kind="stable")]
                children.append((len(members), len(members) + 1))
                members += [ranked[: len(ranked) // 2], ranked[len(ranked) // 2 :]]
        self._least, self._greatest = np.array(least), np.array(greatest)
        self.children = np.array(children)
        """A leaf is its own only child, so that it can wait for the other tree to be split."""
        self.first = np.array([indexes.min() for indexes in members])
        """Each node's event that comes first in the text."""

    def ranges(self, nodes: Indexes) -> _Ranges:
        return _Ranges(self._least[nodes], self._greatest[nodes])


def likeliest_pair(
    order: Order, events: TwoPieceNormal, others: TwoPieceNormal, same: Indexes
) -> tuple[float, int, int] | None:
    """The highest chance, and the indexes of the first event and other that have it.

    `same` has each event's own index among the others, or -1, as an event is not paired with itself.
    """
    width = len(others.mode)

    def best_of(rows: Indexes, columns: Indexes) -> tuple[float, int]:
        """The pair's place is negated, so that of two equal chances the earlier pair compares as greater."""
        chances = np.where(same[rows] == columns, -1.0, order.chances(select(events, rows), select(others, columns)))
        return float(chances.max()), -int((rows * width + columns)[chances == chances.max()].min())

    if len(same) * width <= _FEW_PAIRS:
        best = best_of(*np.divmod(np.arange(len(same) * width), width))
    else:
        best, one, two = (-1.0, 0), _Tree(events), _Tree(others)
        nodes = partners = np.zeros(1, np.int64)
        while len(nodes):
            rows, columns = one.first[nodes], two.first[partners]
            best = max(best, best_of(rows, columns))
            ceilings = order.ceilings(one.ranges(nodes), two.ranges(partners))
            may_win = (ceilings > best[0]) | ((ceilings == best[0]) & (rows * width + columns < -best[1]))
            may_win &= (one.children[nodes, 1] >= 0) | (two.children[partners, 1] >= 0)
            nodes = np.repeat(one.children[nodes[may_win]], 2, axis=1).ravel()
            partners = np.tile(two.children[partners[may_win]], 2).ravel()
            exists = (nodes >= 0) & (partners >= 0)
            nodes, partners = nodes[exists], partners[exists]
    return None if best[0] < 0 else (best[0], *divmod(-best[1], width))
