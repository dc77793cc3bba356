"""From each event's options to its start: first its day, then its time of day."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, midnight
from clintime.timelines.joint.decoding.clock import NoteClock, ordered_clocks, times_of_day
from clintime.timelines.joint.decoding.distributions import BoxMixture, Floats
from clintime.timelines.joint.decoding.options import DirectOptions, Options
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.features.words import Ints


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
        self._graph, self._pairs, self._note_clock = graph, pairs, note_clock

    def choose(self, options: Options, direct: DirectOptions, clock: Floats, order: Floats | None) -> Starts:
        """The day comes from `options`. The anchor and the time of day come from the `direct` options that have it."""
        rows, day, anchors = np.arange(len(options.days)), options.best_days()[:, None], direct.anchors
        is_on_day = direct.options.days == day
        covers_day = (direct.options.first <= day) & (day <= direct.options.last)
        is_own = ~self._is_anothers_length(anchors)
        chosen = rows, (4 * is_on_day + 2 * covers_day + is_own).argmax(axis=1)
        # Where only a link leads to the day, the hour is what the other options expect.
        weights = direct.options.probabilities * np.where(is_on_day.any(axis=1, keepdims=True), is_on_day, 1)
        is_unshifted = direct.is_unshifted & is_on_day & is_own
        times = times_of_day(self._graph.places[anchors], is_unshifted, weights, clock[rows[:, None], direct.columns])
        starts = day * DAY + np.column_stack([times.modes, times.lower, times.upper])
        if self._note_clock:
            follows_stated, on_day = times.followed >= 0, np.where(is_unshifted[chosen], anchors[chosen], -1)
            counted_from = np.where(follows_stated, anchors[rows, times.followed], on_day)
            starts = self._by_note_clock(starts, counted_from, follows_stated)
        modes = starts[:, 0] if order is None else self._in_order(starts, order)
        first, following = options.first.astype(float), options.last.astype(float) + 1
        narrowest = rows, np.where(options.days == day, following - first, np.inf).argmin(axis=1)
        return Starts(
            anchors[chosen],
            modes,
            BoxMixture(options.probabilities, first, following, (first[narrowest], following[narrowest])),
            (np.minimum(starts[:, 1], modes), np.maximum(starts[:, 2], modes)),
        )

    def _is_anothers_length(self, anchors: Ints) -> NDArray[np.bool_]:
        """In "presented with a two-hour history of pain", the pain began two hours ago, and nothing else did.

        Training cannot tell apart the anchors of one day, so the network may take this one for any event of it.
        """
        graph, run = self._graph, self._pairs.events
        sentences = graph.words.sentence[graph.covered[:, 0]]
        is_elsewhere = sentences[graph.anchor_mentions[anchors]] != sentences[graph.event_mentions[run], None]
        is_moment = np.array(
            [event.type in ("OCCURRENCE", "EVIDENTIAL", "CLINICAL_DEPT") for event in graph.events[run]]
        )
        return np.asarray((graph.stated[anchors] > 0) & (is_elsewhere | is_moment[:, None]))

    def _by_note_clock(self, starts: Ints, anchors: Ints, follows_stated: NDArray[np.bool_]) -> Ints:
        """`anchors` has the anchor on whose day each event lies, or -1 where it is shifted from its anchor."""
        graph, corrected = self._graph, starts.copy()
        sentences = graph.words.sentence[graph.covered[:, 0]]
        is_ahead = sentences[graph.anchor_mentions[anchors]] > sentences[graph.event_mentions[self._pairs.events]]
        for row, event in enumerate(graph.events[self._pairs.events]):
            guess, anchor = Bounded(*starts[row].tolist()), graph.anchors[anchors[row]] if anchors[row] >= 0 else None
            own_date = self._note_clock.own_date(guess.mode)
            if anchor and anchor.span and is_ahead[row] and own_date:
                # The network takes any time that it sees on the day. In "She was admitted. Heparin was started
                # at 03:00.", the admission's own time is better than one that the text has yet to reach.
                day = midnight(guess.mode)
                guess, anchor = Bounded(guess.mode, day, day + DAY - 1), own_date
            elif follows_stated[row]:
                # The network spaces events out after a stated time, but "was admitted" lies at the admission's own.
                minute = self._note_clock.own_minute(event, anchor) if anchor else None
                if minute is not None and midnight(minute) == midnight(guess.mode):
                    corrected[row, 0] = minute
                continue
            start = self._note_clock.start(event, guess, anchor)
            corrected[row] = start.mode, start.lower, start.upper
        return corrected

    def _in_order(self, starts: Ints, order: Floats) -> Ints:
        days, clocks = np.divmod(starts[:, 0], DAY)
        sentences = self._graph.words.sentence[self._graph.event_words[self._pairs.events, 0]]
        modes: Ints = days * DAY + ordered_clocks(days, clocks, starts[:, 2] - starts[:, 1] < HOUR, order, sentences)
        if self._note_clock:
            # Joining the event before it, such as a fall that morning, must not take an event ahead of the admission.
            modes = np.maximum(modes, np.minimum(starts[:, 0], self._note_clock.earliest(days)))
        return modes
