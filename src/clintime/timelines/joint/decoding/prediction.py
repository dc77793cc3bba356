"""Decode the network's output for a run of events into times, and then give those their bounds."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

import numpy as np

from clintime.document.document import Document
from clintime.document.note import Event
from clintime.time.bounded import Bounded
from clintime.time.minutes import to_minutes
from clintime.timelines.joint.decoding.case_reports import CaseReportDecoder
from clintime.timelines.joint.decoding.clock import NoteClock
from clintime.timelines.joint.decoding.durations import Durations, choose_durations
from clintime.timelines.joint.decoding.starts import StartDecoder, Starts
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.network import LogProbabilities

_CALENDAR = to_minutes(datetime.min), to_minutes(datetime.max)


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

    @classmethod
    def of(
        cls,
        document: Document,
        graph: Graph,
        pairs: EventAnchorPairs,
        scores: LogProbabilities,
        note_clock: NoteClock,
        uses_order: bool,
    ) -> "Prediction":
        anchor, shift, clock, duration, order = (score.exp().cpu().numpy() for score in scores)
        joined = (anchor[..., None] * shift).astype(np.float64)
        decoder = CaseReportDecoder if document.outline else StartDecoder
        starts = decoder(graph, pairs, note_clock).choose(joined, clock, order if uses_order else None)
        durations = choose_durations(graph, pairs, duration, starts.modes, note_clock.ends())
        return cls(graph, graph.events[pairs.events], starts, durations)

    def placed(self, penalty: IntervalPenalty, zero: int) -> list[Event]:
        """`zero` is the note's origin in epoch minutes."""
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
        rows = zip((starts - zero).tolist(), durations.tolist(), (ends.clip(*_CALENDAR) - zero).tolist(), strict=True)
        names = (self.graph.anchors[number].name for number in self.starts.anchors)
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
