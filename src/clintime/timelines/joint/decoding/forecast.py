"""A run of events with their times chosen, waiting only for the width of their bounds."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

import numpy as np

from clintime.document.note import Event
from clintime.time.bounded import Bounded
from clintime.time.minutes import to_minutes
from clintime.timelines.joint.decoding.durations import Durations, choose_durations
from clintime.timelines.joint.decoding.starts import Starts, choose_starts
from clintime.timelines.joint.features.graph import Graph, Pairs
from clintime.timelines.joint.network import Scores

_CALENDAR = to_minutes(datetime.min), to_minutes(datetime.max)


class Prices(NamedTuple):
    """The chance that a unit of log width must add to an interval to be worth it. Calibration sets them."""

    start: float = 0.1
    duration: float = 0.06


@dataclass(frozen=True)
class Forecast:
    graph: Graph
    events: list[Event]
    starts: Starts
    durations: Durations

    @classmethod
    def of(cls, graph: Graph, pairs: Pairs, scores: Scores, uses_order: bool) -> "Forecast":
        anchor, shift, clock, duration, order = (score.exp().cpu().numpy() for score in scores)
        starts = choose_starts(graph, pairs, anchor, shift, clock, order if uses_order else None)
        return cls(graph, graph.events[pairs.events], starts, choose_durations(graph, pairs, duration, starts.modes))

    def placed(self, prices: Prices, zero: int) -> list[Event]:
        """`zero` is the note's origin in epoch minutes."""
        starts = np.column_stack([self.starts.modes, *self.starts.bounds(prices.start)]).clip(*_CALENDAR)
        durations = np.column_stack([self.durations.modes, *self.durations.bounds(prices.duration)])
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
