"""Choose the events of a timeline that a question counts, and turn their times into distributions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from scipy.special import ndtri

from clintime.inputs.saved_timelines import Timed, Timeline
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.patient import Episode, Patient
from clintime.problems import InputError
from clintime.queries.difference import Times
from clintime.queries.long_tailed import LongTailed
from clintime.queries.selection import NOT_FACTS, Selector, events_of, qualifiers
from clintime.queries.times import Unanswerable
from clintime.time.bounded import Bounded
from clintime.time.mode_only import ModeOnly
from clintime.time.two_piece import TwoPieceNormal

Point = Literal["start", "end"]

_COVERAGE_OF_EPISODES = 0.9
"""What labels and models aim at."""


def point_of(event: Timed, point: Point) -> Bounded | None:
    """The event's start or end. One that is missing is worked out from the other and the duration."""
    if point == "start":
        return event.start or (event.end.minus(event.duration) if event.end and event.duration else None)
    return event.end or (event.start.plus(event.duration) if event.start and event.duration else None)


@dataclass(frozen=True)
class QuerySettings:
    """Which events count besides the facts, how much mass their bounds hold, and what words mean."""

    included: frozenset[str]
    coverage: float | None
    vocabulary: Vocabulary

    def __post_init__(self) -> None:
        if self.coverage is not None and not 0.01 <= self.coverage < 1:
            raise InputError("coverage", f"{self.coverage} is not a share from 0.01 to below 1, such as 0.9")

    def choose(
        self, timeline: Timeline, selector: Selector, needs: Sequence[Point], remarks: Counter[str]
    ) -> list[Timed]:
        """In the timeline's order. An event that is named by its id has been asked for, whether or not it is a fact."""
        events = events_of(timeline)
        is_a_patient = isinstance(timeline, Patient)
        if selector.reads_text and events and not any(event.text or event.concept for event in events):
            kind = "patient" if is_a_patient else "note"
            raise Unanswerable(f"{kind} saved without text, not asked: choose events by type or id, not by words")
        if is_a_patient and self.included:
            remarks["patient whose record holds only facts, so that there is no more to include"] += 1
        matches, chosen = selector.matches(timeline), []
        matched = {id(event) for event in matches}
        if passed_over := sum(id(event) not in matched and selector.has_the_words(event) for event in events):
            remarks["event that has the words but is something else, left out (`text:` finds it)"] += passed_over
        for event in matches:
            unwanted = [name for name in qualifiers(event) if name not in self.included]
            missing = [point for point in needs if not point_of(event, point)]
            if unwanted and event.id not in selector.ids:
                remarks[f"{NOT_FACTS[unwanted[0]]}, left out"] += 1
            elif missing:
                remarks[f"event with no {missing[0]}, left out"] += 1
            else:
                if any(isinstance(getattr(event, point), ModeOnly) for point in needs):
                    remarks["event with no bounds, taken as certain"] += 1
                chosen.append(event)
        return chosen

    def distribution(self, events: Sequence[Timed], point: Point) -> Times:
        times = TwoPieceNormal.stack(time for event in events if (time := point_of(event, point)))
        if events and isinstance(events[0], Episode):
            return LongTailed(times.mode, times.left, times.right, self.coverage or _COVERAGE_OF_EPISODES)
        if self.coverage is None:
            return times
        # The bounds lie this many deviations from the mode. Rounding turns the stand-in for zero back into zero.
        deviations = ndtri((1 + self.coverage) / 2)
        left, right = times.left.round() / deviations, times.right.round() / deviations
        return TwoPieceNormal.of(times.mode, times.mode - left, times.mode + right)
