"""Answer the questions about two events, for one note or patient: their order, and the time between them.

A note's mentions are often of one event, so it answers with its likeliest pair. A patient answers for any pair.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from clintime.inputs.saved_timelines import Timed, Timeline
from clintime.patients.patient import Episode, Patient
from clintime.queries.answers import Answer, Gap
from clintime.queries.any_pair import any_pair, likeliest_episodes
from clintime.queries.difference import TIE, Difference, Times, select
from clintime.queries.likeliest_pair import Indexes, Order, likeliest_pair
from clintime.queries.long_tailed import LongTailed
from clintime.queries.occurrences import occurrences
from clintime.queries.selection import Selector
from clintime.queries.settings import Point, QuerySettings, point_of
from clintime.queries.told_together import told_together
from clintime.time.two_piece import Floats, TwoPieceNormal

Measure = Callable[[Times, Times], Floats]
"""From the times of some pairs to a row of numbers for each."""

_BLOCK = 2**11
"""The number of pairs that are held in memory at once."""
_NEGLIGIBLE = 5e-5
"""A chance that rounds to zero in a record."""
_GAP_QUANTILES = np.array([[0.5], [0.05], [0.95]])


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

    def times(self, timeline: Timeline, events: Sequence[Timed], others: Sequence[Timed]) -> tuple[Times, Times]:
        if isinstance(timeline, Patient) and not (self.selector.at_end or self.other.at_end):
            sides = [[each for each in side if isinstance(each, Episode)] for side in (events, others)]
            starts = told_together(timeline, *sides)
            events, others = (
                [replace(each, start=starts[each.id]) if each.id in starts else each for each in side] for side in sides
            )
        distribution = self.settings.distribution
        return distribution(events, _point(self.selector)), distribution(others, _point(self.other))

    def every_pair(
        self, timeline: Timeline, events: Sequence[Timed], others: Sequence[Timed], measure: Measure
    ) -> Iterator[tuple[Timed, Timed, list[float]]]:
        """Pairs are measured a block at a time. Many mentions share a time, and those are measured once."""
        times, other_times = self.times(timeline, events, others)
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
            for event, other, [chance] in self.every_pair(timeline, events, others, self._chances):
                yield Answer.of(timeline, chance, event, other)
            return
        times, same = self.times(timeline, events, others), _own_indexes(events, others)
        match times:
            case LongTailed() as one, LongTailed() as two:
                best = likeliest_episodes(self.order, one, two, same)
                if best and _NEGLIGIBLE < best[0] < 1 - _NEGLIGIBLE:
                    best = (max(best[0], self._any_pair(events, others, one, two)), *best[1:])
            case TwoPieceNormal() as mentions, TwoPieceNormal() as other_mentions:
                best = likeliest_pair(self.order, mentions, other_mentions, same)
        if best:
            chance, row, column = best
            yield Answer.of(timeline, chance, events[row], others[column])

    def _any_pair(
        self, events: Sequence[Timed], others: Sequence[Timed], times: LongTailed, other_times: LongTailed
    ) -> float:
        """Each occurrence takes part once, by its best dated episode. With one pair there is nothing to add."""
        rows, columns = (
            np.array([group[0] for group in occurrences(side, self.settings.vocabulary, selector.names_one_thing)])
            for side, selector in ((events, self.selector), (others, self.other))
        )
        if len(rows) * len(columns) == 1:
            return 0.0
        same = _own_indexes([events[row] for row in rows], [others[column] for column in columns])
        return any_pair(self.order, select(times, rows), select(other_times, columns), same)

    def _chances(self, events: Times, others: Times) -> Floats:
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
            for event, other, [chance, *gap] in self.every_pair(timeline, events, others, _gaps):
                yield Answer.of(timeline, chance, event, other, gap=Gap(*map(round, gap)))


def _gaps(events: Times, others: Times) -> Floats:
    """For each pair, the chance that the other is later, and then the fields of its `Gap`."""
    difference = Difference(others, events)
    return np.vstack([1 - difference.cdf(TIE), difference.quantile(_GAP_QUANTILES), difference.between_modes]).T


def _point(selector: Selector) -> Point:
    return "end" if selector.at_end else "start"


def _own_indexes(events: Sequence[Timed], others: Sequence[Timed]) -> Indexes:
    """Each event's index among the others, or -1. It is not paired with itself, as its start and end are related."""
    indexes = {id(other): at for at, other in enumerate(others)}
    return np.array([indexes.get(id(event), -1) for event in events])


def _first_alike(times: Times) -> Indexes:
    """For each distribution, the index of the first that equals it."""
    seen: dict[tuple[float, ...], int] = {}
    rows = zip(times.mode.tolist(), times.left.tolist(), times.right.tolist(), strict=True)
    return np.array([seen.setdefault(row, at) for at, row in enumerate(rows)])


def _by_time(events: Sequence[Timed], selector: Selector) -> list[Timed]:
    return sorted(events, key=lambda event: time.mode if (time := point_of(event, _point(selector))) else 0)
