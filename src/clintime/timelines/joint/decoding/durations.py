"""From the network's scores to each event's duration: a usual length, a stated one, or the time until a date."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.timelines.joint.decoding.distributions import (
    BoxMixture,
    Floats,
    duration_options,
    most_probable,
    probability_near,
)
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.features.words import Ints

_OPTIONS = 24
"""Only this many of the most probable classes are weighed."""
_TOLERANCE = 0.5
"""How near two durations must be to agree, in log minutes. Labels commonly allow half to double."""
_LENIENCE_BELOW = 3.0
"""A label's lower bound lies further from its mode, by ratio, than its upper one."""
_LOWER_SHARE = 0.25
_EXACT_BONUS = 1.0
"""Among lengths that fit about as well, one that the text gives is preferred."""


@dataclass(frozen=True)
class Durations:
    """In minutes, with a row for each event."""

    modes: Ints
    distribution: BoxMixture
    """In log minutes."""
    ends_at_anchor: NDArray[np.bool_]
    anchors: Ints

    def bounds(self, penalty: float) -> tuple[Ints, Ints]:
        lower, upper = (np.round(np.exp(edge)).astype(np.int64) for edge in self.distribution.bounds(penalty))
        return np.clip(lower, 1, self.modes), np.maximum(upper, self.modes)


def _width(lower: Floats, upper: Floats) -> Floats:
    """Both are logs. Doubling the upper bound adds far more minutes than halving the lower, and so costs more."""
    return upper - _LOWER_SHARE * lower


def choose_durations(
    graph: Graph, pairs: EventAnchorPairs, probabilities: Floats, starts: Ints, places: Ints
) -> Durations:
    """`places` has a row for each of the graph's anchors, and says when an event that ends there ends."""
    rows = np.arange(len(probabilities))[:, None]
    options = duration_options(places[pairs.candidates], graph.stated[pairs.candidates], starts)
    possible = (probabilities + 1e-30) * options.is_possible
    best = most_probable(possible, _OPTIONS)
    weights = (possible / possible.sum(axis=1, keepdims=True))[rows, best]
    usual, lower, upper = (values[rows, best] for values in (options.usual, options.lower, options.upper))
    is_exact = best >= len(scales.DURATIONS)
    worth = probability_near(usual, weights, np.full_like(usual, _TOLERANCE), _LENIENCE_BELOW)
    worth += _EXACT_BONUS * is_exact * probability_near(usual, weights * is_exact, np.full_like(usual, 0.02))
    chosen = (worth * (weights > 0)).argmax(axis=1)[:, None]
    kind, column = np.divmod(best[rows, chosen][:, 0] - len(scales.DURATIONS), pairs.candidates.shape[1])
    least = lower[rows, chosen][:, 0], np.maximum(upper[rows, chosen][:, 0], lower[rows, chosen][:, 0] + 0.01)
    return Durations(
        np.round(np.exp(usual[rows, chosen][:, 0])).astype(np.int64),
        BoxMixture(weights, lower, upper, least, _width),
        kind == 1,
        pairs.candidates[rows[:, 0], column],
    )
