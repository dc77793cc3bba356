"""From the network's scores to each event's duration: a usual length, a stated one, or the time until an end."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.time.minutes import DAY
from clintime.timelines.joint.decoding.distributions import BoxMixture, Floats, most_probable, probability_near
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.ends import DurationClasses
from clintime.timelines.joint.features.words import Ints

_OPTIONS = 24
"""Only this many of the most probable classes are weighed."""
_TOLERANCE = 0.5
"""How near two durations must be to agree, in log minutes. Labels commonly allow half to double."""
_LENIENCE_BELOW = 1.5
"""A label's lower bound lies further from its mode, by ratio, than its upper one."""
_LOWER_SHARE = 0.25
_SURE_OF_A_DAY = 0.7
"""An operation that lasts for days misleads more than an illness that is over too soon. Chosen on `real`."""
_APART = 100
"""So far apart on that scale, two lengths never agree."""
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
    is_open: NDArray[np.bool_]
    """Whether the end counts from one of the note's own dates, and so not from the start."""

    def bounds(self, penalty: float) -> tuple[Ints, Ints]:
        lower, upper = (np.round(np.exp(edge)).astype(np.int64) for edge in self.distribution.bounds(penalty))
        return np.clip(lower, 1, self.modes), np.maximum(upper, self.modes)


def _width(lower: Floats, upper: Floats) -> Floats:
    """Both are logs. Doubling the upper bound adds far more minutes than halving the lower, and so costs more."""
    return upper - _LOWER_SHARE * lower


def _from_own_dates(own_days: Ints, starts: Ints, minutes: Ints, logs: Floats) -> Floats:
    """Lengths on a scale for comparing them. What runs into one of the note's own dates is measured from there.

    Thirty years of hypertension are about as long whether they end next week or in ten years, but those ends differ.
    """
    for number, day in enumerate(own_days.tolist(), 1):
        beyond = starts[:, None] + minutes - day * DAY
        is_through = (starts[:, None] // DAY < day) & (beyond >= 0)
        logs = np.where(is_through, _APART * number + np.log(np.maximum(beyond, DAY)), logs)
    return logs


def choose_durations(classes: DurationClasses, probabilities: Floats, starts: Ints, own_days: Ints) -> Durations:
    """`own_days` are day 0 and the note's last date."""
    rows, options = np.arange(len(probabilities))[:, None], classes.options(starts)
    possible = (probabilities + 1e-30) * options.is_possible
    possible[:, : len(scales.DURATIONS)] *= ~classes.reaches_own_date(starts, scales.DURATIONS[None])
    possible /= possible.sum(axis=1, keepdims=True)
    best = most_probable(possible, _OPTIONS)
    weights = possible[rows, best]
    usual, lower, upper = (values[rows, best] for values in (options.usual, options.lower, options.upper))
    kinds, columns = np.divmod(best - len(scales.DURATIONS), classes.candidates.shape[1])
    tolerances = np.full_like(usual, _TOLERANCE)
    is_exact = (kinds == 0) | (kinds == 1)
    minutes = np.round(np.exp(options.usual)).astype(np.int64)
    reaches = classes.reach_of_each_date(starts, minutes)
    scale = _from_own_dates(own_days, starts, minutes[rows, best], usual)
    worth = probability_near(scale, weights, tolerances * _LENIENCE_BELOW, tolerances)
    worth += _EXACT_BONUS * is_exact * probability_near(scale, weights * is_exact, tolerances / 25, tolerances / 25)
    # Whether it is over in a day, and whether it is still going on, are settled first, by all the classes together.
    for is_longer, least in ((minutes >= DAY, _SURE_OF_A_DAY), *((reach, 0.5) for reach in reaches)):
        is_likelier = (possible * is_longer).sum(axis=1, keepdims=True) > least
        worth += 10 * (is_longer[rows, best] == is_likelier)
    chosen = rows[:, 0], (worth * (weights > 0)).argmax(axis=1)
    return Durations(
        minutes[rows, best][chosen],
        BoxMixture(weights, lower, upper, (lower[chosen], np.maximum(upper[chosen], lower[chosen] + 0.01)), _width),
        kinds[chosen] == 1,
        classes.candidates[rows[:, 0], columns[chosen]],
        kinds[chosen] > 1,
    )
