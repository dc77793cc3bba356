"""Answer the questions about one event, for one note or patient (section IV-C of Leeuwenberg and Moens, 2020).

A note's mentions are often of one event, so it answers with the likeliest of them. A patient's episodes are separate
occurrences, so a patient answers with the chance that any of them fits.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from clintime.exports.note_calendar import calendar_time
from clintime.inputs.saved_timelines import Timed, Timeline
from clintime.patients.patient import Episode, Patient
from clintime.queries.answers import Answer
from clintime.queries.difference import TIE, Times, select
from clintime.queries.long_tailed import EVEN_SHARES
from clintime.queries.occurrences import occurrences
from clintime.queries.selection import Selector
from clintime.queries.settings import Point, QuerySettings, point_of
from clintime.queries.times import Window
from clintime.time.two_piece import Floats

State = Literal["started", "ended", "ongoing"]
Cdf = Callable[[float], Floats]
"""From a minute to each event's chance of having started, or ended, by then."""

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
        started = self.settings.distribution(events, "start").cdf
        ended = started if self.state == "started" else self._ended(events, started)
        reached = ended if self.state == "ended" else started
        best = np.zeros(len(events))
        for first, last in (interval for interval in intervals if interval[0] <= interval[1]):
            chances = reached(last + TIE)
            if self.state == "ongoing":
                chances = chances - ended(first - TIE)
            elif self.has_since:
                chances = chances - reached(first - TIE)
            best = np.maximum(best, chances.clip(0, 1))
        return best

    def _ended(self, events: Sequence[Timed], started: Cdf) -> Cdf:
        ends = self.settings.distribution(events, "end")
        # An open episode was going on at its end's lower bound, so the end has no mass before that.
        last_heard = [event.end.lower if isinstance(event, Episode) and event.open else -np.inf for event in events]
        ruled_out = ends.cdf(np.array(last_heard) - TIE)
        has_start = np.array([point_of(event, "start") is not None for event in events])

        def cdf(minute: float) -> Floats:
            """Capped at the chance of having started, or "started minus ended" could be negative."""
            ended: Floats = ((ends.cdf(minute) - ruled_out) / (1 - ruled_out)).clip(0, 1)
            ended[has_start] = np.minimum(ended[has_start], started(minute))
            return ended

        return cdf


@dataclass(frozen=True)
class FirstQuestion:
    """When did the first occurrence start? The probability is that it began before the others."""

    settings: QuerySettings
    selector: Selector

    def __call__(self, timeline: Timeline, every: bool, remarks: Counter[str]) -> Iterator[Answer]:
        events = self.settings.choose(timeline, self.selector, ["start"], remarks)
        groups = occurrences(events, self.settings.vocabulary, self.selector.names_one_thing)
        if not (firsts := [events[group[0]] for group in groups]):
            return
        starts = self.settings.distribution(firsts, "start")
        zero = timeline.zero if timeline.origin else None
        for at, event in enumerate(firsts if every else firsts[:1]):
            start = point_of(event, "start")
            assert start is not None
            minutes = (start.mode, start.lower, start.upper)
            mode, lower, upper = (calendar_time(zero, minute) for minute in minutes)
            yield Answer.of(timeline, _is_earliest(starts, at), event, start=mode, start_lower=lower, start_upper=upper)


def _is_earliest(starts: Times, at: int) -> float:
    """The mean, over evenly spaced quantiles of one start, of the chance that no other start is earlier."""
    times = select(starts, np.array([at])).quantile(EVEN_SHARES[:, None])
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
