"""Answer each kind of question for one note (section IV-C of Leeuwenberg and Moens, 2020)."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np

from clintime.document.note import Event, Note
from clintime.queries.answers import Answer, Gap
from clintime.queries.difference import TIE, Difference, select
from clintime.queries.likeliest_pair import Indexes, Order, likeliest_pair
from clintime.queries.selection import Selector
from clintime.queries.settings import Point, QuerySettings, point_of
from clintime.queries.times import Window
from clintime.time.two_piece import Floats, TwoPieceNormal

State = Literal["started", "ended", "ongoing"]
Measure = Callable[[TwoPieceNormal, TwoPieceNormal], Floats]
"""From the times of some pairs to a row of numbers for each."""

_BLOCK = 2**16
"""The number of pairs that are held in memory at once."""
_GAP_QUANTILES = np.array([[0.5], [0.05], [0.95]])
_NEEDS: dict[State, tuple[Point, ...]] = {"started": ("start",), "ended": ("end",), "ongoing": ("start", "end")}


@dataclass(frozen=True)
class StateQuestion:
    """Had an event started or ended by the window's end, or was it going on at some time in the window?"""

    settings: QuerySettings
    state: State
    selector: Selector
    window: Window
    has_since: bool = False
    """Whether a start or an end counts only if it lies in the window."""

    def __call__(self, note: Note, every: bool, remarks: Counter[str]) -> Iterator[Answer]:
        first, last = self.window.interval(note)
        events = self.settings.choose(note, self.selector, _NEEDS[self.state], remarks)
        if not events:
            return
        reached = self._ended if self.state == "ended" else self._started
        chances = reached(events, last + TIE)
        if self.state == "ongoing":
            chances = chances - self._ended(events, first - TIE)
        elif self.has_since:
            chances = chances - reached(events, first - TIE)
        chances = chances.clip(0, 1) * (first <= last)
        for at in range(len(events)) if every else [int(chances.argmax())]:
            yield Answer(note.id, float(chances[at]), events[at])

    def _started(self, events: Sequence[Event], minute: float) -> Floats:
        return self.settings.distribution(events, "start").cdf(minute)

    def _ended(self, events: Sequence[Event], minute: float) -> Floats:
        """Capped at the chance of having started, or "started minus ended" could be negative."""
        ended = self.settings.distribution(events, "end").cdf(minute)
        has_start = [point_of(event, "start") is not None for event in events]
        ended[has_start] = np.minimum(ended[has_start], self._started(events, minute))
        return ended


@dataclass(frozen=True)
class PairQuestion:
    """A question about two different events, whose times are taken to be independent."""

    settings: QuerySettings
    selector: Selector
    other: Selector

    def sides(self, note: Note, remarks: Counter[str]) -> tuple[list[Event], list[Event]]:
        """The mentions of the event, and those of the other."""
        events = self.settings.choose(note, self.selector, [_point(self.selector)], remarks)
        others = self.settings.choose(note, self.other, [_point(self.other)], remarks)
        if len(events) == 1 and events == others:
            remarks["event that could only be compared with itself, left out"] += 1
        return events, others

    def times(self, events: Sequence[Event], others: Sequence[Event]) -> tuple[TwoPieceNormal, TwoPieceNormal]:
        distribution = self.settings.distribution
        return distribution(events, _point(self.selector)), distribution(others, _point(self.other))

    def every_pair(
        self, events: Sequence[Event], others: Sequence[Event], measure: Measure
    ) -> Iterator[tuple[Event, Event, list[float]]]:
        """Pairs are measured a block at a time. Many mentions share a time, and those are measured once."""
        times, other_times = self.times(events, others)
        same, alike, other_alike = _own_indexes(events, others), _first_alike(times), _first_alike(other_times)
        count = len(events) * len(others)
        for start in range(0, count, _BLOCK):
            rows, columns = np.divmod(np.arange(start, min(start + _BLOCK, count)), len(others))
            differs = same[rows] != columns
            rows, columns = rows[differs], columns[differs]
            distinct, inverse = np.unique(alike[rows] * len(others) + other_alike[columns], return_inverse=True)
            measures = measure(select(times, distinct // len(others)), select(other_times, distinct % len(others)))
            for row, column, values in zip(rows.tolist(), columns.tolist(), measures[inverse].tolist(), strict=True):
                yield events[row], others[column], values


@dataclass(frozen=True)
class OrderQuestion(PairQuestion):
    """Did the event come before, or after, the other? A note answers with its likeliest pair."""

    order: Order

    def __call__(self, note: Note, every: bool, remarks: Counter[str]) -> Iterator[Answer]:
        events, others = self.sides(note, remarks)
        if not (events and others):
            return
        if every:
            for event, other, [chance] in self.every_pair(events, others, self._chances):
                yield Answer(note.id, chance, event, other)
        elif best := likeliest_pair(self.order, *self.times(events, others), _own_indexes(events, others)):
            chance, row, column = best
            yield Answer(note.id, chance, events[row], others[column])

    def _chances(self, events: TwoPieceNormal, others: TwoPieceNormal) -> Floats:
        return self.order.chances(events, others)[:, None]


@dataclass(frozen=True)
class GapQuestion(PairQuestion):
    """How long after the event did the other come? A note answers with the earliest mention of each."""

    def __call__(self, note: Note, every: bool, remarks: Counter[str]) -> Iterator[Answer]:
        events, others = self.sides(note, remarks)
        if not every:
            pairs = product(_by_time(events, self.selector), _by_time(others, self.other))
            earliest = next(((event, other) for event, other in pairs if event is not other), ())
            events, others = list(earliest[:1]), list(earliest[1:])
        if events and others:
            for event, other, [chance, *gap] in self.every_pair(events, others, _gaps):
                yield Answer(note.id, chance, event, other, Gap(*map(round, gap)))


def _gaps(events: TwoPieceNormal, others: TwoPieceNormal) -> Floats:
    """For each pair, the chance that the other is later, and then the fields of its `Gap`."""
    difference = Difference(others, events)
    return np.vstack([1 - difference.cdf(TIE), difference.quantile(_GAP_QUANTILES), difference.between_modes]).T


def _point(selector: Selector) -> Point:
    return "end" if selector.at_end else "start"


def _own_indexes(events: Sequence[Event], others: Sequence[Event]) -> Indexes:
    """Each event's index among the others, or -1. It is not paired with itself, as its start and end are related."""
    indexes = {id(other): at for at, other in enumerate(others)}
    return np.array([indexes.get(id(event), -1) for event in events])


def _first_alike(times: TwoPieceNormal) -> Indexes:
    """For each distribution, the index of the first that equals it."""
    seen: dict[tuple[float, ...], int] = {}
    rows = zip(times.mode.tolist(), times.left.tolist(), times.right.tolist(), strict=True)
    return np.array([seen.setdefault(row, at) for at, row in enumerate(rows)])


def _by_time(events: Sequence[Event], selector: Selector) -> list[Event]:
    return sorted(events, key=lambda event: time.mode if (time := point_of(event, _point(selector))) else 0)
