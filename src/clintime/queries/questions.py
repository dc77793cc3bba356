"""Answer each kind of question for one note or patient (section IV-C of Leeuwenberg and Moens, 2020).

A note's mentions are often of one event, so it answers with the likeliest of them. A patient's episodes are separate
occurrences, so a patient answers with the chance that any of them fits.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np

from clintime.exports.note_calendar import calendar_time
from clintime.inputs.saved_timelines import Timed, Timeline
from clintime.patients.patient import Episode, Patient
from clintime.queries.answers import Answer, Gap
from clintime.queries.any_pair import any_pair
from clintime.queries.difference import TIE, Difference, select
from clintime.queries.likeliest_pair import Indexes, Order, likeliest_pair
from clintime.queries.occurrences import occurrences
from clintime.queries.selection import Selector
from clintime.queries.settings import Point, QuerySettings, point_of
from clintime.queries.times import Window
from clintime.time.two_piece import Floats, TwoPieceNormal

State = Literal["started", "ended", "ongoing"]
Measure = Callable[[TwoPieceNormal, TwoPieceNormal], Floats]
"""From the times of some pairs to a row of numbers for each."""

_BLOCK = 2**16
"""The number of pairs that are held in memory at once."""
_QUANTILES = 256
_NEGLIGIBLE = 5e-5
"""A chance that rounds to zero in a record."""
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

    def __call__(self, timeline: Timeline, every: bool, remarks: Counter[str]) -> Iterator[Answer]:
        intervals = self.window.intervals(timeline)
        events = self.settings.choose(timeline, self.selector, _NEEDS[self.state], remarks)
        if not events:
            return
        chances = self.chances(events, intervals)
        if every or not isinstance(timeline, Patient):
            for at in range(len(events)) if every else [int(chances.argmax())]:
                yield Answer.of(timeline, float(chances[at]), events[at])
        else:
            groups = occurrences(events, self.settings.vocabulary, self.selector.names_one_thing)
            none_fits = np.prod([1 - chances[group].max() for group in groups])
            yield Answer.of(timeline, float(1 - none_fits), events[int(chances.argmax())])

    def chances(self, events: Sequence[Timed], intervals: Sequence[tuple[int, int]]) -> Floats:
        """For each event, its chance in the interval that suits it best."""
        best: Floats = np.max([self._chances(events, first, last) for first, last in intervals], axis=0)
        return best

    def _chances(self, events: Sequence[Timed], first: int, last: int) -> Floats:
        reached = self._ended if self.state == "ended" else self._started
        chances = reached(events, last + TIE)
        if self.state == "ongoing":
            chances = chances - self._ended(events, first - TIE)
        elif self.has_since:
            chances = chances - reached(events, first - TIE)
        return chances.clip(0, 1) * (first <= last)

    def _started(self, events: Sequence[Timed], minute: float) -> Floats:
        return self.settings.distribution(events, "start").cdf(minute)

    def _ended(self, events: Sequence[Timed], minute: float) -> Floats:
        """Capped at the chance of having started, or "started minus ended" could be negative."""
        ends = self.settings.distribution(events, "end")
        # An open episode was going on at its end's lower bound, so the end has no mass before that.
        last_heard = [event.end.lower if isinstance(event, Episode) and event.open else -np.inf for event in events]
        ruled_out = ends.cdf(np.array(last_heard) - TIE)
        ended: Floats = ((ends.cdf(minute) - ruled_out) / (1 - ruled_out)).clip(0, 1)
        has_start = [point_of(event, "start") is not None for event in events]
        ended[has_start] = np.minimum(ended[has_start], self._started(events, minute))
        return ended


@dataclass(frozen=True)
class FirstQuestion:
    """When did the first occurrence start? The probability is that it began before the others."""

    settings: QuerySettings
    selector: Selector

    def __call__(self, timeline: Timeline, every: bool, remarks: Counter[str]) -> Iterator[Answer]:
        events = self.settings.choose(timeline, self.selector, ["start"], remarks)
        groups = occurrences(events, self.settings.vocabulary, self.selector.names_one_thing)
        firsts = [events[group[0]] for group in groups]
        starts = self.settings.distribution(firsts, "start")
        zero = timeline.zero if timeline.origin else None
        for at, event in enumerate(firsts if every else firsts[:1]):
            start = point_of(event, "start")
            assert start is not None
            minutes = (start.mode, start.lower, start.upper)
            mode, lower, upper = (calendar_time(zero, minute) for minute in minutes)
            yield Answer.of(timeline, _is_earliest(starts, at), event, start=mode, start_lower=lower, start_upper=upper)


def _is_earliest(starts: TwoPieceNormal, at: int) -> float:
    """The mean, over evenly spaced quantiles of one start, of the chance that no other start is earlier."""
    times = select(starts, np.array([at])).quantile((np.arange(_QUANTILES)[:, None] + 0.5) / _QUANTILES)
    return float(np.delete(1 - starts.cdf(times - TIE), at, axis=1).prod(axis=1).mean())


@dataclass(frozen=True)
class CountQuestion:
    """How many separate occurrences were there? With a period: the likeliest number that started in it."""

    settings: QuerySettings
    selector: Selector
    period: StateQuestion | None

    def __call__(self, timeline: Timeline, every: bool, remarks: Counter[str]) -> Iterator[Answer]:
        intervals = self.period.window.intervals(timeline) if self.period else []
        events = self.settings.choose(timeline, self.selector, ["start"] if self.period else [], remarks)
        groups = occurrences(events, self.settings.vocabulary, self.selector.names_one_thing)
        if not (firsts := [events[group[0]] for group in groups]):
            return
        chances = self.period.chances(firsts, intervals) if self.period else np.ones(len(firsts))
        if every:
            for event, chance in zip(firsts, chances.tolist(), strict=True):
                yield Answer.of(timeline, chance, event, count=1)
            return
        of_each_count = np.ones(1)  # The Poisson binomial distribution, built one occurrence at a time.
        for chance in chances.tolist():
            of_each_count = np.convolve(of_each_count, [1 - chance, chance])
        count = int(of_each_count.argmax())
        yield Answer.of(timeline, float(of_each_count[count]), firsts[int((chances > 0.5).argmax())], count=count)


@dataclass(frozen=True)
class PairQuestion:
    """A question about two different events, whose times are taken to be independent."""

    settings: QuerySettings
    selector: Selector
    other: Selector

    def sides(self, timeline: Timeline, remarks: Counter[str]) -> tuple[list[Timed], list[Timed]]:
        """The mentions of the event, and those of the other."""
        events = self.settings.choose(timeline, self.selector, [_point(self.selector)], remarks)
        others = self.settings.choose(timeline, self.other, [_point(self.other)], remarks)
        if len(events) == 1 and events == others:
            remarks["event that could only be compared with itself, left out"] += 1
        return events, others

    def times(self, events: Sequence[Timed], others: Sequence[Timed]) -> tuple[TwoPieceNormal, TwoPieceNormal]:
        distribution = self.settings.distribution
        return distribution(events, _point(self.selector)), distribution(others, _point(self.other))

    def every_pair(
        self, events: Sequence[Timed], others: Sequence[Timed], measure: Measure
    ) -> Iterator[tuple[Timed, Timed, list[float]]]:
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
    """Did the event come before, or after, the other? The answer names the likeliest pair."""

    order: Order

    def __call__(self, timeline: Timeline, every: bool, remarks: Counter[str]) -> Iterator[Answer]:
        events, others = self.sides(timeline, remarks)
        if not (events and others):
            return
        if every:
            for event, other, [chance] in self.every_pair(events, others, self._chances):
                yield Answer.of(timeline, chance, event, other)
        elif best := likeliest_pair(self.order, *self.times(events, others), _own_indexes(events, others)):
            chance, row, column = best
            if (
                isinstance(timeline, Patient)
                and len(events) * len(others) > 1
                and _NEGLIGIBLE < chance < 1 - _NEGLIGIBLE
            ):
                chance = max(chance, self._any_pair(events, others))
            yield Answer.of(timeline, chance, events[row], others[column])

    def _any_pair(self, events: Sequence[Timed], others: Sequence[Timed]) -> float:
        """Each occurrence takes part once, by its best dated episode."""
        numbers: dict[int, int] = {}
        sides = []
        for side, selector in ((events, self.selector), (others, self.other)):
            groups = occurrences(side, self.settings.vocabulary, selector.names_one_thing)
            sides.append([side[group[0]] for group in groups])
        one, two = ([numbers.setdefault(id(event), len(numbers)) for event in side] for side in sides)
        return any_pair(self.order, *self.times(*sides), one, two) if len(one) * len(two) > 1 else 0.0

    def _chances(self, events: TwoPieceNormal, others: TwoPieceNormal) -> Floats:
        return self.order.chances(events, others)[:, None]


@dataclass(frozen=True)
class GapQuestion(PairQuestion):
    """How long after the event did the other come? The answer is for the earliest of each."""

    def __call__(self, timeline: Timeline, every: bool, remarks: Counter[str]) -> Iterator[Answer]:
        events, others = self.sides(timeline, remarks)
        if not every:
            pairs = product(_by_time(events, self.selector), _by_time(others, self.other))
            earliest = next(((event, other) for event, other in pairs if event is not other), ())
            events, others = list(earliest[:1]), list(earliest[1:])
        if events and others:
            for event, other, [chance, *gap] in self.every_pair(events, others, _gaps):
                yield Answer.of(timeline, chance, event, other, gap=Gap(*map(round, gap)))


def _gaps(events: TwoPieceNormal, others: TwoPieceNormal) -> Floats:
    """For each pair, the chance that the other is later, and then the fields of its `Gap`."""
    difference = Difference(others, events)
    return np.vstack([1 - difference.cdf(TIE), difference.quantile(_GAP_QUANTILES), difference.between_modes]).T


def _point(selector: Selector) -> Point:
    return "end" if selector.at_end else "start"


def _own_indexes(events: Sequence[Timed], others: Sequence[Timed]) -> Indexes:
    """Each event's index among the others, or -1. It is not paired with itself, as its start and end are related."""
    indexes = {id(other): at for at, other in enumerate(others)}
    return np.array([indexes.get(id(event), -1) for event in events])


def _first_alike(times: TwoPieceNormal) -> Indexes:
    """For each distribution, the index of the first that equals it."""
    seen: dict[tuple[float, ...], int] = {}
    rows = zip(times.mode.tolist(), times.left.tolist(), times.right.tolist(), strict=True)
    return np.array([seen.setdefault(row, at) for at, row in enumerate(rows)])


def _by_time(events: Sequence[Timed], selector: Selector) -> list[Timed]:
    return sorted(events, key=lambda event: time.mode if (time := point_of(event, _point(selector))) else 0)
