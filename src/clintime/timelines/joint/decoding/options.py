"""The days on which each event may start, each with its probability, before one is chosen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clintime.timelines.joint.decoding.distributions import Floats, most_probable, probability_near
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.features.words import Ints

_OPTIONS = 20
"""Only this many of the most probable pairs of anchor and shift are weighed."""
_EXACT = 1.0
"""Labels and texts are often out by a day, so options a day apart support each other."""
_SHORT_OF_A_GUESS, _BEYOND_A_GUESS = 0.6, 1.5
"""A guessed shift is a rough one. Another day agrees with it if it falls short, or goes beyond, by these shares."""
_LEAST_DOUBT = 3
"""A date that is in doubt may be out by its distance from day 0, and at least by so many days."""


class Options(NamedTuple):
    """With a row for each event and a column for each of its options. The first three are days since the epoch."""

    days: Ints
    first: Ints
    last: Ints
    slack: Ints
    """How many days each way the text itself leaves open: a year's 182 for "in 2010"."""
    guessed: Ints
    """The part of the way to this day that the text does not count."""
    probabilities: Floats

    def best_days(self) -> Ints:
        """The day that most probably lies near the truth."""
        short, beyond = (
            _EXACT + self.slack + share * np.abs(self.guessed) for share in (_SHORT_OF_A_GUESS, _BEYOND_A_GUESS)
        )
        before, after = np.where(self.guessed < 0, beyond, short), np.where(self.guessed < 0, short, beyond)
        near = probability_near(self.days - self.days[:, :1], self.probabilities, before, after)
        best: Ints = self.days[np.arange(len(near)), (near * (self.probabilities > 0)).argmax(axis=1)]
        return best


def stepped(usual: Ints, first: Ints, last: Ints, steps: Ints, probabilities: Floats) -> Options:
    """The options that these steps of shift lead to from these ranges of days."""
    days = scales.step_days(usual, first, last, steps)
    return Options(*days, (last - first) // 2, scales.SHIFTS[steps], probabilities)


@dataclass(frozen=True)
class DirectOptions:
    """The likeliest pairs of an anchor and a shift from it, the likeliest first."""

    options: Options
    columns: Ints
    """Each option's anchor among the event's candidates."""
    anchors: Ints
    is_unshifted: np.ndarray

    @classmethod
    def of(cls, graph: Graph, pairs: EventAnchorPairs, joined: Floats) -> "DirectOptions":
        """`joined` is (events, candidates, shifts): the probability of each anchor with each shift from it."""
        rows, joined = np.arange(len(joined))[:, None], joined.reshape(len(joined), -1)
        best = most_probable(joined, _OPTIONS)
        columns, steps = np.divmod(best, len(scales.SHIFTS))
        anchors = pairs.candidates[rows, columns]
        first, last = (edge[anchors] for edge in scales.days_of(graph.places))
        options = stepped(graph.days[anchors], first, last, steps, joined[rows, best].astype(np.float64))
        return cls(options, columns, anchors, steps == scales.NO_SHIFT)

    def doubted(self, graph: Graph, widening: Ints) -> Options:
        """Wider where the anchor is in doubt. `widening` has days to add before and after each anchor in any case."""
        own, (earlier, later) = self.options, np.moveaxis(widening[self.anchors], -1, 0)
        doubts = np.array([anchor.doubt for anchor in graph.anchors])[self.anchors]
        sure = own._replace(first=own.first + earlier, last=own.last + later)
        if not doubts.any():
            return sure
        reach = np.maximum(np.abs(graph.days - graph.days[0]), _LEAST_DOUBT)[self.anchors]
        unsure = sure._replace(
            first=sure.first - reach, last=sure.last + reach, probabilities=own.probabilities * doubts
        )
        sure = sure._replace(probabilities=own.probabilities * (1 - doubts))
        return Options._make(np.hstack(both) for both in zip(sure, unsure, strict=True))
