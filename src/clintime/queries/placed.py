"""The chosen events of one note, with their times as distributions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from scipy.special import ndtri

from clintime.document.note import Event, Note
from clintime.problems import InputError, Repairs
from clintime.queries.selection import Selector, doubts
from clintime.time.bounded import Bounded
from clintime.time.mode_only import ModeOnly
from clintime.time.two_piece import TwoPieceNormal

Point = Literal["start", "end"]


def point_of(event: Event, point: Point) -> Bounded | None:
    """As given, or else from the other two components."""
    if point == "start":
        return event.start or (event.end.minus(event.duration) if event.end and event.duration else None)
    return event.end or (event.start.plus(event.duration) if event.start and event.duration else None)


@dataclass(frozen=True)
class Reading:
    """How timelines are read: which events count, and how much mass their bounds hold."""

    included: frozenset[str]
    coverage: float | None

    def __post_init__(self) -> None:
        if self.coverage is not None and not 0.01 <= self.coverage < 1:
            raise InputError("coverage", f"{self.coverage} is not a share from 0.01 to below 1, such as 0.9")

    def choose(self, note: Note, selector: Selector, needs: Sequence[Point], remarks: Repairs) -> list[Event]:
        """In text order. An event that is named by its id has been asked for, whatever its polarity."""
        chosen = []
        for event in note.events:
            if not selector.matches(event, note):
                continue
            unwanted = [doubt for doubt in doubts(event) if doubt not in self.included]
            missing = [point for point in needs if not point_of(event, point)]
            if unwanted and event.id not in selector.ids:
                remarks[f"{unwanted[0]} event, left out"] += 1
            elif missing:
                remarks[f"event with no {missing[0]}, left out"] += 1
            else:
                if any(isinstance(getattr(event, point), ModeOnly) for point in needs):
                    remarks["event with no bounds, taken as certain"] += 1
                chosen.append(event)
        return chosen

    def distribution(self, events: Sequence[Event], point: Point) -> TwoPieceNormal:
        times = TwoPieceNormal.stack(time for event in events if (time := point_of(event, point)))
        if self.coverage is None:
            return times
        deviations = ndtri((1 + self.coverage) / 2)
        left, right = times.left.round() / deviations, times.right.round() / deviations
        return TwoPieceNormal.of(times.mode, times.mode - left, times.mode + right)
