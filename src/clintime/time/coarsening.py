"""Widen bounds to a day, week, month, year or decade (timeline paper, section V-F).

Only the two annotated components are coarsened, and modes never move.
"""

import math
from collections.abc import Iterator
from datetime import MAXYEAR, MINYEAR, date

from clintime.time.bounded import MIN_DURATION, Bounded
from clintime.time.conventions import Convention
from clintime.time.minutes import CENTURY, DAY, DECADE, HOUR, MONTH, WEEK, YEAR, add_months, to_datetime, to_minutes
from clintime.time.timing import BoundedPeriod, Period, TimeLabel

_CELLS = (DAY, WEEK, MONTH, YEAR, DECADE)
PUBLISHED_UNITS = (*_CELLS, CENTURY)
TEST_GOLD_UNITS = (HOUR, *PUBLISHED_UNITS)
"""The authors' `test_gt` was made with one more unit than their tables."""


def coarsen(label: TimeLabel, convention: Convention, units: tuple[int, ...] = PUBLISHED_UNITS) -> TimeLabel:
    """`units` matters to the `published` convention only."""

    def point(value: Bounded | None) -> Bounded | None:
        if value is None:
            return None
        return _rescale_point(value, units) if convention == "published" else _snap_point(value)

    duration = label.duration
    if duration and convention == "standard":
        duration = _snap_period(duration)
    elif duration:
        wide = _rescale_length(duration.length, units)
        if wide != duration.length:
            duration = BoundedPeriod(duration.mode, Period(minutes=wide.lower), Period(minutes=wide.upper))
    return TimeLabel(point(label.start), duration, point(label.end))


def _calendar_cells(point: int) -> Iterator[tuple[int, int]]:
    """The first minute of each cell that holds the point, and of the next one."""
    for size in (DAY, WEEK):  # The epoch is a Monday, so weeks are multiples too.
        yield point - point % size, point - point % size + size
    day = to_datetime(point)
    if not MINYEAR + 10 <= day.year <= MAXYEAR - 10:
        return  # Such a year is a placeholder, and its decade is not all on the calendar.
    for year, month, months in ((day.year, day.month, 1), (day.year, 1, 12), (day.year // 10 * 10, 1, 120)):
        first = to_minutes(date(year, month, 1))
        yield first, add_months(first, months)


def _snap_point(value: Bounded) -> Bounded:
    for first, following in _calendar_cells(value.lower):
        if value.upper < following:
            return Bounded(value.mode, first, following - 1)
    return value


def _snap_period(raw: BoundedPeriod) -> BoundedPeriod:
    """A bound in months or years stays as it is where a short month or a leap day could put it beyond the cell."""
    wide = _snap_length(raw.length)
    shortest = raw.lower.length - 3 * DAY * raw.lower.months
    longest = raw.upper.length + DAY * math.ceil(raw.upper.years / 4)
    return BoundedPeriod(
        raw.mode,
        Period(minutes=wide.lower) if wide.lower < shortest else raw.lower,
        Period(minutes=wide.upper) if wide.upper > longest else raw.upper,
    )


def _snap_length(value: Bounded) -> Bounded:
    """A duration's cells are multiples of the unit, with the upper edge inside: (0, 1 day], ..."""
    for size in _CELLS:
        cell = max(value.lower - 1, 0) // size
        if value.upper <= (cell + 1) * size:
            return Bounded(value.mode, min(value.lower, cell * size + MIN_DURATION), (cell + 1) * size)
    return value


def _rescaled_left(value: Bounded, units: tuple[int, ...]) -> tuple[int, int]:
    unit = next((size for size in units if value.width <= size), units[-1])
    return (unit * value.left // value.width if value.width else unit // 2), unit


def _rescale_point(value: Bounded, units: tuple[int, ...]) -> Bounded:
    # The extra unit on the right looks like a slip, but the published tables rest on it.
    left, unit = _rescaled_left(value, units)
    return Bounded(value.mode, value.mode - left, value.mode + left + unit)


def _rescale_length(value: Bounded, units: tuple[int, ...]) -> Bounded:
    left, unit = _rescaled_left(value, units)
    lower = max(MIN_DURATION, value.mode - left)
    return Bounded(value.mode, lower, lower + unit)
