"""Decode the network's output for a run of events into times, and then give those their bounds."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

import numpy as np

from clintime.document.note import Event, Note
from clintime.time.bounded import Bounded
from clintime.time.minutes import to_minutes
from clintime.timelines.joint.decoding.chain import Chain
from clintime.timelines.joint.decoding.clock import NoteClock
from clintime.timelines.joint.decoding.durations import Durations, choose_durations
from clintime.timelines.joint.decoding.life import earliest_days, not_before
from clintime.timelines.joint.decoding.options import DirectOptions
from clintime.timelines.joint.decoding.starts import StartDecoder, Starts
from clintime.timelines.joint.decoding.stated import StatedTimes
from clintime.timelines.joint.features.ends import DurationClasses
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.features.inputs import Arrays
from clintime.timelines.joint.features.links import Links
from clintime.timelines.joint.features.words import Ints

_CALENDAR = to_minutes(datetime.min), to_minutes(datetime.max)
_TRUST_IN_ENDS = 0.5
"""How far a likely end speaks against a start that would come after it."""


class IntervalPenalty(NamedTuple):
    """The probability that an interval must gain for each unit of log width. Calibration sets both."""

    start: float = 0.1
    duration: float = 0.06


@dataclass(frozen=True)
class Prediction:
    """The modes are fixed. The bounds depend on a penalty, so calibration can try many on one prediction."""

    graph: Graph
    events: list[Event]
    starts: Starts
    durations: Durations
    zero: int
    """The note's origin, in the epoch minutes of `starts`."""

    def placed(self, penalty: IntervalPenalty) -> list[Event]:
        starts = np.column_stack([self.starts.modes, *self.starts.bounds(penalty.start)]).clip(*_CALENDAR)
        durations = np.column_stack([self.durations.modes, *self.durations.bounds(penalty.duration)])
        durations[:, :2] = np.minimum(durations[:, :2], np.maximum(_CALENDAR[1] - starts[:, :1], 0))
        ends = starts + durations
        # An end at a date is as sure as that date, however unsure the start, if the duration's bounds agree.
        dated = self.graph.places[self.durations.anchors]
        slack = np.abs(starts[:, :1] + durations - dated).max(axis=1) <= dated[:, 2] - dated[:, 1]
        is_dated = self.durations.ends_at_anchor & (slack | (starts[:, 2] - starts[:, 1] > durations[:, 0] // 2))
        ends[is_dated, 1] = np.minimum(dated[:, 1], ends[:, 0])[is_dated]
        ends[is_dated, 2] = np.maximum(dated[:, 2], ends[:, 0])[is_dated]
        # Doubt about the start says nothing of an open end, and so goes into the duration.
        is_open = self.durations.is_open
        ends[is_open] = (starts[:, :1] + durations)[is_open]
        ends[:, 1] = np.maximum(ends[:, 1], np.minimum(starts[:, 1], ends[:, 0]))
        from_ends = np.minimum(np.maximum(ends - starts[:, [0, 2, 1]], 1), np.where([0, 1, 0], durations, _CALENDAR[1]))
        durations[is_open | is_dated, 1:] = from_ends[is_open | is_dated, 1:]
        durations[:, 2] = np.maximum(durations[:, 2], durations[:, 0])
        ends = ends.clip(*_CALENDAR) - self.zero
        rows = zip((starts - self.zero).tolist(), durations.tolist(), ends.tolist(), strict=True)
        names = (self.graph.anchors[number].name for number in self.starts.anchors.tolist())
        return [
            replace(
                event,
                anchor=name if name != event.id else event.anchor,
                start=Bounded(*start),
                duration=Bounded(*duration),
                end=Bounded(*end),
                inferred=None,
            )
            for event, name, (start, duration, end) in zip(self.events, names, rows, strict=True)
        ]


class NoteDecoder:
    """Decodes a note's runs of events, in order. Only a stated date, the birth and the death override the network."""

    def __init__(self, note: Note, graph: Graph, widening: Ints, birth: int | None, zero: int) -> None:
        """`widening` is the doubt about day 0, in days before and after each anchor."""
        self._graph, self._widening, self._birth, self._zero = graph, widening, birth, zero
        self._note_clock, self._chain = NoteClock(note, graph.anchors), Chain(graph, widening)
        self._stated = StatedTimes(note, graph)

    def decode(self, pairs: EventAnchorPairs, links: Links | None, scores: Arrays) -> Prediction:
        graph, run = self._graph, pairs.events
        anchor, shift, clock, duration, order = (
            np.exp(scores[name]) for name in ("anchor", "shift", "clock", "duration", "order")
        )
        joined = anchor[..., None] * shift
        is_fixed = self._stated.keep(pairs, joined, clock, duration)
        direct = DirectOptions.of(graph, pairs, joined)
        options, classes = direct.doubted(graph, self._widening), DurationClasses(graph, pairs, self._note_clock.ends())
        if links:
            options = self._chain.options(run, options, links, scores, is_fixed)
        options = not_before(options, earliest_days(graph, run, direct, self._birth), int(graph.days[0]))
        if "open_ends" not in graph.without:
            weights = options.probabilities * (1 - _TRUST_IN_ENDS * classes.ruled_out(duration, options.days))
            options = options._replace(probabilities=weights / weights.sum(axis=1, keepdims=True))
        decoder = StartDecoder(graph, pairs, self._note_clock)
        starts = decoder.choose(options, direct, clock, None if "order" in graph.without else order)
        durations = choose_durations(classes, duration, starts.modes, np.array([graph.days[0], graph.last_day]))
        return Prediction(graph, graph.events[run], starts, durations, self._zero)
