"""From the network's probabilities to each event's start: first its day, then its time of day."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, midnight
from clintime.timelines.joint.decoding.clock import NoteClock, ordered_clocks, times_of_day
from clintime.timelines.joint.decoding.distributions import BoxMixture, Floats, most_probable, probability_near
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.anchors import AnchorKind
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.features.words import Ints

_OPTIONS = 28
"""Only this many of the most probable pairs of anchor and shift are weighed."""
_SHIFT_TOLERANCE = 0.15
"""Two days agree if they differ by about this share of the shift, since a long shift is a rough one."""


@dataclass(frozen=True)
class Starts:
    """In epoch minutes, with a row for each event."""

    anchors: Ints
    modes: Ints
    distribution: BoxMixture
    """In days."""
    within_day: tuple[Ints, Ints]
    """The bounds where the day is certain."""

    def bounds(self, penalty: float) -> tuple[Ints, Ints]:
        first, following = (np.round(edge).astype(np.int64) * DAY for edge in self.distribution.bounds(penalty))
        is_certain = following - first == DAY
        return (
            np.where(is_certain, self.within_day[0], np.minimum(first, self.modes)),
            np.where(is_certain, self.within_day[1], np.maximum(following - 1, self.modes)),
        )


class StartDecoder:
    """Chooses the starts of one run of events."""

    def __init__(self, graph: Graph, pairs: EventAnchorPairs, note_clock: NoteClock) -> None:
        self.graph, self.pairs, self._note_clock = graph, pairs, note_clock

    def choose(self, joined: Floats, clock: Floats, order: Floats | None) -> Starts:
        """`joined` is (events, candidates, shifts): the probability of each anchor with each shift from it."""
        rows = np.arange(len(joined))[:, None]
        joined = self._keeping_operations(joined).reshape(len(joined), -1)
        best = most_probable(joined, _OPTIONS)
        probabilities, (columns, steps) = joined[rows, best], np.divmod(best, len(scales.SHIFTS))
        anchors = self.pairs.candidates[rows, columns]
        first, last = scales.days_of(places := self.graph.places[anchors])
        edge = np.where(steps > scales.NO_SHIFT, last, first)
        is_unshifted = steps == scales.NO_SHIFT
        days = np.where(is_unshifted, places[..., 0] // DAY, edge + scales.SHIFTS[steps])
        lower = np.where(is_unshifted, first, edge + scales.SHIFT_LOWER[steps])
        upper = np.where(is_unshifted, last, edge + scales.SHIFT_UPPER[steps]) + 1
        tolerances = 0.1 + (last - first) / 2 + _SHIFT_TOLERANCE * np.abs(scales.SHIFTS[steps])

        chosen = self.best_options(days, probabilities, tolerances)
        day = days[chosen]
        times = times_of_day(places, is_unshifted, probabilities * (days == day[:, None]), clock[rows, columns])
        starts = day[:, None] * DAY + np.column_stack([times.modes, times.lower, times.upper])
        if self._note_clock:
            follows_stated, on_day = times.followed >= 0, np.where(is_unshifted[chosen], anchors[chosen], -1)
            counted_from = np.where(follows_stated, anchors[rows[:, 0], times.followed], on_day)
            starts = self._by_note_clock(starts, counted_from, follows_stated)
        modes = starts[:, 0] if order is None else self._in_order(starts, order)
        return Starts(
            anchors[chosen],
            modes,
            BoxMixture(probabilities, lower * 1.0, upper * 1.0, (lower[chosen] * 1.0, upper[chosen] * 1.0)),
            (np.minimum(starts[:, 1], modes), np.maximum(starts[:, 2], modes)),
        )

    def best_options(self, days: Ints, probabilities: Floats, tolerances: Floats) -> tuple[Ints, Ints]:
        """For each event, the row and column in `days` of the day that most probably lies near the truth."""
        near = probability_near(days.astype(float), probabilities, tolerances) * (probabilities > 0)
        return np.arange(len(days)), near.argmax(axis=1)

    def _keeping_operations(self, joined: Floats) -> Floats:
        """An operation that `dates` has placed stays on the day that its postoperative days count from."""
        graph, candidates = self.graph, self.pairs.candidates
        is_own = (graph.kinds[candidates] == AnchorKind.OPERATION) & (
            graph.anchor_mentions[candidates] == graph.event_mentions[self.pairs.events, None]
        )
        first, last = scales.days_of(graph.places[candidates])
        for row, column in np.argwhere(is_own):
            kept = np.zeros_like(joined[row])
            same_day = (first[row] == first[row, column]) & (last[row] == last[row, column])
            kept[same_day, scales.NO_SHIFT] = joined[row, same_day, scales.NO_SHIFT] + 1e-9
            joined[row] = kept / kept.sum()
        return joined

    def _by_note_clock(self, starts: Ints, anchors: Ints, follows_stated: NDArray[np.bool_]) -> Ints:
        """`anchors` has the anchor on whose day each event lies, or -1 where it is shifted from its anchor."""
        graph, corrected = self.graph, starts.copy()
        sentences = graph.words.sentence[graph.covered[:, 0]]
        is_ahead = sentences[graph.anchor_mentions[anchors]] > sentences[graph.event_mentions[self.pairs.events]]
        for row, event in enumerate(graph.events[self.pairs.events]):
            guess, anchor = Bounded(*starts[row].tolist()), graph.anchors[anchors[row]] if anchors[row] >= 0 else None
            own_date = self._note_clock.own_date(guess.mode)
            if anchor and anchor.span and is_ahead[row] and own_date:
                # The network takes any time that it sees on the day. In "She was admitted. Heparin was started
                # at 03:00.", the admission's own time is better than one that the text has yet to reach.
                day = midnight(guess.mode)
                guess, anchor = Bounded(guess.mode, day, day + DAY - 1), own_date
            elif follows_stated[row]:
                continue
            start = self._note_clock.start(event, guess, anchor)
            corrected[row] = start.mode, start.lower, start.upper
        return corrected

    def _in_order(self, starts: Ints, order: Floats) -> Ints:
        days, clocks = np.divmod(starts[:, 0], DAY)
        modes: Ints = days * DAY + ordered_clocks(days, clocks, starts[:, 2] - starts[:, 1] < HOUR, order)
        if self._note_clock:
            # Joining the event before it, such as a fall that morning, must not take an event ahead of the admission.
            modes = np.maximum(modes, np.minimum(starts[:, 0], self._note_clock.earliest(days)))
        return modes
