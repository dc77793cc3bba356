"""Each question, as it is put to one note."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clintime.document.note import Event, Note
from clintime.problems import Repairs
from clintime.queries.answers import Answer, Gap
from clintime.queries.difference import Difference
from clintime.queries.placed import Point, Reading, point_of
from clintime.queries.selection import Selector
from clintime.queries.times import Window
from clintime.time.two_piece import MIN_SIGMA, Floats

State = Literal["started", "ended", "ongoing"]

_TIE = 100 * MIN_SIGMA
"""Moves a limit off a point mass, which would otherwise fall half on either side of it."""
_GAP_QUANTILES = np.array([[0.5], [0.05], [0.95]])
_NEEDS: dict[State, tuple[Point, ...]] = {"started": ("start",), "ended": ("end",), "ongoing": ("start", "end")}


@dataclass(frozen=True)
class AtATime:
    """Had an event started or ended by the window's end, or was it going on at some time in the window?"""

    reading: Reading
    state: State
    selector: Selector
    window: Window
    has_beginning: bool = False
    """A start or an end counts only if it lies in the window."""

    def __call__(self, note: Note, every: bool, remarks: Repairs) -> Iterator[Answer]:
        first, last = self.window.interval(note)
        events = self.reading.choose(note, self.selector, _NEEDS[self.state], remarks)
        if not events:
            return
        reached = self._ended if self.state == "ended" else self._started
        chances = reached(events, last + _TIE)
        if self.state == "ongoing":
            chances = chances - self._ended(events, first - _TIE)
        elif self.has_beginning:
            chances = chances - reached(events, first - _TIE)
        chances = chances.clip(0, 1) * (first <= last)
        for at in range(len(events)) if every else [int(chances.argmax())]:
            yield Answer(note.id, float(chances[at]), events[at])

    def _started(self, events: Sequence[Event], minute: float) -> Floats:
        return self.reading.distribution(events, "start").cdf(minute)

    def _ended(self, events: Sequence[Event], minute: float) -> Floats:
        """Never likelier than having started. This is the clamp that section IV-C's difference needs."""
        ended = self.reading.distribution(events, "end").cdf(minute)
        has_start = [point_of(event, "start") is not None for event in events]
        ended[has_start] = np.minimum(ended[has_start], self._started(events, minute))
        return ended


@dataclass(frozen=True)
class OfTwo:
    """A question about two different events, whose times are taken to be independent."""

    reading: Reading
    selector: Selector
    other: Selector

    def sides(self, note: Note, remarks: Repairs) -> tuple[list[Event], list[Event]]:
        events = self.reading.choose(note, self.selector, [_point(self.selector)], remarks)
        others = self.reading.choose(note, self.other, [_point(self.other)], remarks)
        if len(events) == 1 and events == others:
            remarks["event that could only be compared with itself, left out"] += 1
        return events, others

    def difference(self, event: Event, others: Sequence[Event]) -> Difference:
        """From the event to each of the others."""
        return Difference(
            self.reading.distribution(others, _point(self.other)),
            self.reading.distribution([event], _point(self.selector)),
        )


@dataclass(frozen=True)
class InOrder(OfTwo):
    is_before: bool
    within: int | None

    def __call__(self, note: Note, every: bool, remarks: Repairs) -> Iterator[Answer]:
        events, candidates = self.sides(note, remarks)
        best = None
        for event, others in _pairs(events, candidates):
            chances = self._chances(self.difference(event, others))
            if every:
                yield from (Answer(note.id, float(chances[at]), event, other) for at, other in enumerate(others))
            elif best is None or chances.max() > best.probability:
                best = Answer(note.id, float(chances.max()), event, others[int(chances.argmax())])
        if best:
            yield best

    def _chances(self, difference: Difference) -> Floats:
        """A tie is neither before nor after; exactly `within` is within."""
        if not self.is_before:
            difference = Difference(difference.earlier, difference.later)
        soon_enough = 1.0 if self.within is None else difference.cdf(self.within + _TIE)
        return np.clip(soon_enough - difference.cdf(_TIE), 0.0, 1.0)


@dataclass(frozen=True)
class HowLong(OfTwo):
    def __call__(self, note: Note, every: bool, remarks: Repairs) -> Iterator[Answer]:
        events, candidates = self.sides(note, remarks)
        if not every:
            events, candidates = _by_time(events, self.selector), _by_time(candidates, self.other)
        for event, others in _pairs(events, candidates):
            wanted = others if every else others[:1]
            difference = self.difference(event, wanted)
            gaps = np.vstack([difference.quantile(_GAP_QUANTILES), difference.between_modes]).round().astype(int)
            for other, later, gap in zip(wanted, 1 - difference.cdf(_TIE), gaps.T.tolist(), strict=True):
                yield Answer(note.id, float(later), event, other, Gap(*gap))
            if not every:
                return


def _point(selector: Selector) -> Point:
    return "end" if selector.at_end else "start"


def _pairs(events: Sequence[Event], candidates: Sequence[Event]) -> Iterator[tuple[Event, list[Event]]]:
    """An event is not paired with itself: its start and its end are not independent."""
    for event in events:
        if others := [other for other in candidates if other is not event]:
            yield event, others


def _by_time(events: Sequence[Event], selector: Selector) -> list[Event]:
    return sorted(events, key=lambda event: time.mode if (time := point_of(event, _point(selector))) else 0)
