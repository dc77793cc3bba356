"""A place on the calendar with its precision, as i2b2 writes DATE and TIME values."""

import re
from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime
from enum import IntEnum

from clintime.time.amount import Amount, Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import (
    DAY,
    HOUR,
    NOON,
    format_minutes,
    midnight,
    to_datetime,
    to_minutes,
)


class Precision(IntEnum):
    """How much of `YYYY-MM-DDThh:mm` is known, valued at that many characters."""

    YEAR = 4
    MONTH = 7
    DAY = 10
    MINUTE = 16


_VALUE = re.compile(r"(\d{4})(?:-(\d\d?)(?:-(\d\d?)(?:[T ](\d\d?)(?::(\d\d)(?::\d\d)?)?)?)?)?")
_OFFSET_PRECISION = {Unit.YEAR: Precision.YEAR, Unit.MONTH: Precision.MONTH}

# i2b2 marks morning, afternoon and evening as START, MIDDLE and END of a day.
PARTS_OF_DAY = {
    "START": Bounded(9 * HOUR, 4 * HOUR, NOON),
    "MIDDLE": Bounded(15 * HOUR, NOON, 18 * HOUR),
    "END": Bounded(21 * HOUR, 17 * HOUR, DAY - 1),
}
_CLOCK_SLACK = 15


@dataclass(frozen=True, slots=True)
class Moment:
    """A year, month, day or minute. `point` is the best guess inside it, in epoch minutes."""

    point: int
    precision: Precision

    @classmethod
    def of(cls, year: int, month: int | None = None, day: int | None = None) -> "Moment":
        """Raises ValueError for a date that does not exist."""
        if month is None:
            return cls(to_minutes(date(year, 7, 1)) + NOON, Precision.YEAR)
        if day is None:
            return cls(to_minutes(date(year, month, 15)) + NOON, Precision.MONTH)
        return cls(to_minutes(date(year, month, day)) + NOON, Precision.DAY)

    @classmethod
    def parse(cls, value: str | None) -> "Moment | None":
        """Read an i2b2 DATE or TIME value; None when it is malformed or impossible."""
        match = _VALUE.fullmatch((value or "").strip().upper())
        if not match:
            return None
        month, day, hour, minute = (None if part is None else int(part) for part in match.groups()[1:])
        try:
            moment = cls.of(int(match[1]), month, day)
        except ValueError:
            return None
        if hour is None:
            return moment
        clock = hour * HOUR + (minute or 0)
        if clock > DAY or (minute or 0) >= HOUR or (clock == DAY and moment.datetime.date() == date.max):
            return None
        return moment.at(clock)

    @property
    def value(self) -> str:
        return format_minutes(self.point)[: self.precision]

    @property
    def datetime(self) -> datetime:
        return to_datetime(self.point)

    @property
    def has_day(self) -> bool:
        return self.precision >= Precision.DAY

    @property
    def day(self) -> "Moment":
        """The same day without its clock time."""
        if self.precision < Precision.MINUTE:
            return self
        return Moment(midnight(self.point) + NOON, Precision.DAY)

    @property
    def interval(self) -> tuple[int, int]:
        """The first and last minute."""
        if self.precision is Precision.MINUTE:
            return self.point, self.point
        if self.precision is Precision.DAY:
            return midnight(self.point), midnight(self.point) + DAY - 1
        year, month = self.datetime.year, self.datetime.month
        first, last = (1, 12) if self.precision is Precision.YEAR else (month, month)
        last_day = date(year, last, monthrange(year, last)[1])
        return to_minutes(date(year, first, 1)), to_minutes(last_day) + DAY - 1

    def at(self, clock: int) -> "Moment":
        """This day at so many minutes past midnight. A month or year has no clock."""
        return Moment(midnight(self.point) + clock, Precision.MINUTE) if self.has_day else self

    def shifted(self, offset: Amount) -> "Moment":
        """Move by an offset, no more precisely than it speaks: "two years ago" gives a year."""
        point = offset.added_to(self.point)
        if offset.is_clock and self.precision is Precision.MINUTE:
            return Moment(point, Precision.MINUTE)
        precision = min(self.precision, _OFFSET_PRECISION.get(offset.unit, Precision.DAY))
        # Half a day is rounded toward the anchor, so that "2-3 days" is symmetric about it.
        if not offset.is_clock and offset.minutes % DAY:
            point = offset.added_to(midnight(self.point) + NOON) - (offset.number > 0)
        return Moment(midnight(point) + NOON, precision)

    def order(self, other: "Moment") -> int:
        """-1, 0 or 1 as this lies before, within or after the other, at the coarser precision."""
        size = min(self.precision, other.precision, Precision.DAY)
        mine, theirs = self.value[:size], other.value[:size]
        return (mine > theirs) - (mine < theirs)

    def bounded(self, mod: str = "NA") -> Bounded:
        """When something said to happen at this moment most likely starts, with bounds."""
        first, last = self.interval
        if self.precision is Precision.MINUTE:
            return Bounded(first, first - _CLOCK_SLACK, first + _CLOCK_SLACK)
        if mod not in PARTS_OF_DAY:
            return Bounded(self.point, first, last)
        if self.precision is Precision.DAY:
            return PARTS_OF_DAY[mod].shifted(first)
        third = (last - first) // 3
        lower = first + third * list(PARTS_OF_DAY).index(mod)
        return Bounded(midnight(lower + third // 2) + NOON, lower, lower + third)
