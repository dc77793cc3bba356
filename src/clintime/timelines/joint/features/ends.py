"""The classes of the network's `duration`, as lengths. They depend on when the event starts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.time.minutes import DAY, NOON
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.features.words import Ints


@dataclass(frozen=True)
class DurationOptions:
    """In log minutes, with a row for each event and a column for each class."""

    usual: NDArray[np.float64]
    lower: NDArray[np.float64]
    upper: NDArray[np.float64]
    is_possible: NDArray[np.bool_]


class DurationClasses:
    """The steps of duration; each candidate as a stated duration; each as the end; and the open ends.

    What began before day 0 or the note's last date, and is still going on then, has an open end that counts from
    that date. So a medicine on the list stays current, however far back its start is guessed.
    """

    def __init__(self, graph: Graph, pairs: EventAnchorPairs, places: Ints) -> None:
        """`places` has a row for each of the graph's anchors, and says when an event that ends there ends."""
        self.candidates, self._stated = pairs.candidates, graph.stated[pairs.candidates]
        self._own_days = np.array([] if "open_ends" in graph.without else [graph.days[0], graph.last_day], np.int64)
        open_ends = (self._own_days[:, None, None] + scales.OPEN_ENDS).reshape(-1, 3) * DAY + (NOON, 0, DAY - 1)
        ends = places[pairs.candidates]
        self._ends = np.concatenate([ends, np.broadcast_to(open_ends, (len(ends), *open_ends.shape))], axis=1)
        own_days = np.broadcast_to(self._own_days.repeat(len(scales.OPEN_ENDS)), (len(ends), len(open_ends)))
        self._deadlines = np.hstack([scales.days_of(ends)[0], own_days])
        """An end is possible only for an event that starts before this day."""

    def options(self, starts: Ints) -> DurationOptions:
        steps = np.stack([np.log(scales.DURATIONS), scales.DURATION_EDGES[:-1], scales.DURATION_EDGES[1:]], axis=-1)
        steps = np.broadcast_to(steps, (len(starts), *steps.shape))
        slack = np.log([1, 1 - scales.STATED_SLACK, 1 + scales.STATED_SLACK])
        as_stated = np.log(np.maximum(self._stated, 1))[..., None] + slack
        until = np.log(np.maximum(self._ends - starts[:, None, None], 1))
        is_later = (self._deadlines > starts[:, None] // DAY) & (self._ends[..., 1] > starts[:, None])
        usual, lower, upper = np.concatenate([steps, as_stated, until], axis=1).transpose(2, 0, 1)
        is_possible = np.hstack([np.ones(steps.shape[:2], bool), self._stated > 0, is_later])
        return DurationOptions(usual, lower, upper, is_possible)

    def reach_of_each_date(self, starts: Ints, minutes: Ints) -> list[NDArray[np.bool_]]:
        """For day 0 and the last date: whether an event of each length is not over before it."""
        return [(starts[:, None] + minutes) // DAY >= day for day in self._own_days]

    def reaches_own_date(self, starts: Ints, minutes: Ints) -> NDArray[np.bool_]:
        """Whether such an event runs into one of those dates from an earlier day, which takes an end and no step."""
        reaches = np.zeros((len(starts), minutes.shape[1]), dtype=bool)
        for day, lasts in zip(self._own_days, self.reach_of_each_date(starts, minutes), strict=True):
            reaches |= lasts & (starts[:, None] // DAY < day)
        return reaches

    def ruled_out(self, probabilities: NDArray[np.float64], days: Ints) -> NDArray[np.float64]:
        """The probability of the ends that each day of starting would rule out: a drug starts before its stop."""
        of_ends = probabilities[:, -self._deadlines.shape[1] :, None]
        lost: NDArray[np.float64] = ((days[..., None] >= self._deadlines[:, None]) @ of_ends)[..., 0]
        return lost
