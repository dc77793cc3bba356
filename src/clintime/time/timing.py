"""An event's start, duration and end, and how any two give the third (timeline paper, III-A, III-B)."""

from dataclasses import dataclass
from typing import Literal

from clintime.time.bounded import MIN_DURATION, Bounded
from clintime.time.minutes import DAY, YEAR, add_months

Component = Literal["start", "duration", "end"]
COMPONENTS: tuple[Component, ...] = ("start", "end", "duration")
"""In the order of the paper's tables."""

_TOOL_MONTH = 31 * DAY


@dataclass(frozen=True, slots=True)
class Period:
    """A duration as annotators type it, whose years and months follow the calendar."""

    years: int = 0
    months: int = 0
    minutes: int = 0

    @property
    def length(self) -> int:
        """Minutes, by the rule of the authors' annotation tool: a month has 31 days."""
        return self.years * YEAR + self.months * _TOOL_MONTH + self.minutes

    def move(self, point: int, direction: int) -> int:
        months = 12 * self.years + self.months
        return add_months(point, direction * months) + direction * self.minutes


@dataclass(frozen=True, slots=True)
class BoundedPeriod:
    mode: Period
    lower: Period
    upper: Period

    @classmethod
    def of(cls, length: Bounded) -> "BoundedPeriod":
        return cls(*(Period(minutes=value) for value in (length.mode, length.lower, length.upper)))

    @property
    def length(self) -> Bounded:
        return Bounded(self.mode.length, self.lower.length, self.upper.length)

    def after(self, start: Bounded) -> Bounded:
        return Bounded(self.mode.move(start.mode, 1), self.lower.move(start.lower, 1), self.upper.move(start.upper, 1))

    def before(self, end: Bounded) -> Bounded:
        return Bounded(self.mode.move(end.mode, -1), self.upper.move(end.lower, -1), self.lower.move(end.upper, -1))


@dataclass(frozen=True, slots=True)
class Timing:
    """All three components of one event."""

    start: Bounded
    duration: Bounded
    end: Bounded

    def __getitem__(self, component: Component) -> Bounded:
        return {"start": self.start, "duration": self.duration, "end": self.end}[component]

    def shifted(self, minutes: int) -> "Timing":
        return Timing(self.start.shifted(minutes), self.duration, self.end.shifted(minutes))


@dataclass(frozen=True, slots=True)
class TimeLabel:
    """What one annotator gave for one event: normally two components, in epoch minutes."""

    start: Bounded | None = None
    duration: BoundedPeriod | None = None
    end: Bounded | None = None

    @property
    def is_complete(self) -> bool:
        return [self.start, self.duration, self.end].count(None) <= 1

    @property
    def inferred(self) -> Component:
        """The component that `timing` derives. Given all three, start and duration decide."""
        if self.start is None:
            return "start"
        return "duration" if self.duration is None else "end"

    @property
    def fault(self) -> str | None:
        """Why the label contradicts itself (Eq. 2-5), if it does."""
        if self.start and self.end and self.end.mode < self.start.mode:
            return "end before start"
        given = (self.start, self.duration.length if self.duration else None, self.end)
        if any(value and not value.is_ordered for value in given):
            return "mode outside its bounds"
        return None

    @property
    def is_usable(self) -> bool:
        return self.is_complete and not self.fault

    def timing(self) -> Timing:
        if self.start and self.duration:
            return Timing(self.start, self.duration.length, self.duration.after(self.start))
        if self.duration and self.end:
            return Timing(self.duration.before(self.end), self.duration.length, self.end)
        if self.start and self.end:
            return Timing(self.start, self.end.minus(self.start).at_least(MIN_DURATION), self.end)
        raise ValueError("two of start, duration and end are needed to infer the third")
