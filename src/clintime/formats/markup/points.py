"""The markup's words for points in time: `op+2d@14`, `adm-3y~2y`, `adm..dis`, `past`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from clintime.formats.markup.quantities import AMOUNT, read_amount
from clintime.formats.markup.syntax import LabelError
from clintime.time.amount import Amount, Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, midnight, to_datetime
from clintime.time.moment import PARTS_OF_DAY, Moment, Precision

CALENDAR_VALUE = r"\d{4}(?:-\d\d(?:-\d\d(?:T\d\d:\d\d)?)?)?"
_POINT = re.compile(
    rf"(?P<base>[a-z][a-z0-9_]*(?:\.end)?|{CALENDAR_VALUE})(?P<offset>[+-]{AMOUNT})?"
    rf"(?:@(?P<clock>\d\d?(?::\d\d)?|[a-z]+))?(?:~(?P<earlier>{AMOUNT})(?:/(?P<later>{AMOUNT}))?)?"
    rf"(?:<(?P<back>{AMOUNT}))?(?:>(?P<on>{AMOUNT}))?"
)
_NAMED_CLOCKS = {
    "morning": PARTS_OF_DAY["START"],
    "afternoon": PARTS_OF_DAY["MIDDLE"],
    "evening": PARTS_OF_DAY["END"],
    "night": Bounded(DAY - 1, 20 * HOUR, DAY + 6 * HOUR),
}
NAMED_POINTS = {
    "stay": "adm..dis",
    "past": "now-5y~15y/4.5y",
    "recent": "now-2w~8w/12d",
    "soon": "last+2w~12d/6w",
    "open-ended": "last+1y~51w/9y",
    "lifelong": "last+15y~14y/25y",
}
_GUESSED_HOUR_SLACK = 6 * HOUR


@dataclass(frozen=True, slots=True)
class Place:
    """Where a label points."""

    bounds: Bounded
    moment: Moment
    anchor: str | None = None
    """The id of what it was counted from."""
    known: bool = True
    """Whether the text gives the date, or the labeller only estimated it."""
    on_calendar: bool = True
    """False when it counts from an admission with no date at all."""


@dataclass(frozen=True, slots=True)
class Point:
    base: str
    offset: Amount | None
    clock: str | None
    slack: tuple[int, int] | None
    """How far the bounds lie from the mode."""
    widening: tuple[int, int]
    """How much further they reach than those of the base."""

    @classmethod
    def parse(cls, word: str) -> "Point":
        match = _POINT.fullmatch(word)
        if not match:
            raise LabelError(f"{word!r} is no point in time: write BASE[+3d][@14][~2d][<1w][>2d], or A..B")
        slack = None
        if match["earlier"]:
            slack = read_amount(match["earlier"]).minutes, read_amount(match["later"] or match["earlier"]).minutes
        back, on = (read_amount(match[side] or "0m").minutes for side in ("back", "on"))
        offset = read_amount(match["offset"]) if match["offset"] else None
        return cls(match["base"], offset, match["clock"], slack, (back, on))


Lookup = Callable[[str], Place]


def locate(word: str, lookup: Lookup) -> Place:
    word = NAMED_POINTS.get(word, word)
    if ".." in word:
        first, last = (locate(end, lookup) for end in word.split("..", 1))
        return _between(first, last, word)
    point = Point.parse(word)
    place = calendar_place(point.base) if point.base[0].isdigit() else lookup(point.base)
    if point.offset:
        try:
            place = _shifted(place, point.offset)
            to_datetime(place.moment.point)
        except (OverflowError, ValueError):
            raise LabelError(f"{word} runs off the calendar") from None
    if point.clock:
        place = _at_clock(place, point.clock)
    if point.slack:
        mode = place.bounds.mode
        place = replace(place, bounds=Bounded(mode, mode - point.slack[0], mode + point.slack[1]))
    bounds, (back, on) = place.bounds, point.widening
    return replace(place, bounds=Bounded(bounds.mode, bounds.lower - back, bounds.upper + on))


def calendar_place(value: str) -> Place:
    moment = Moment.parse(value)
    if not moment:
        raise LabelError(f"{value} is an impossible date")
    return Place(moment.bounded(), moment)


def _between(first: Place, last: Place, word: str) -> Place:
    same_calendar(first, last)
    if last.bounds.mode < first.bounds.mode:
        raise LabelError(f"inconsistent bounds: {word} runs backwards")
    mode = (first.bounds.mode + last.bounds.mode) // 2
    bounds = Bounded(mode, min(first.bounds.lower, last.bounds.lower), max(first.bounds.upper, last.bounds.upper))
    return replace(first, bounds=bounds, moment=Moment(mode, Precision.DAY), known=first.known and last.known)


def same_calendar(first: Place, second: Place) -> None:
    if first.on_calendar != second.on_calendar:
        raise LabelError(
            "a calendar date is used in a note that has none: give one an estimate, as in `adm: ? 2016-07-15`"
        )


def _shifted(place: Place, offset: Amount) -> Place:
    bounds = place.bounds.shifted(offset.added_to(place.bounds.mode) - place.bounds.mode)
    if not offset.is_clock and bounds.width < _GUESSED_HOUR_SLACK:
        # Days counted from a stated clock time say nothing about the hour.
        bounds = Moment(bounds.mode, Precision.MINUTE).day.bounded()
    if offset.is_clock:
        # An event "at t+2h" is a guess, however exactly t was stated.
        short = max(min(abs(offset.minutes) + HOUR, _GUESSED_HOUR_SLACK) - min(bounds.left, bounds.right), 0)
        bounds = Bounded(bounds.mode, bounds.lower - short, bounds.upper + short)
    if offset.unit.value > Unit.DAY.value:
        # "Three weeks ago" is good to about half a week.
        slack = round(offset.unit.value / 2)
        bounds = Bounded(bounds.mode, bounds.lower - slack, bounds.upper + slack)
    return replace(place, bounds=bounds, moment=place.moment.shifted(offset))


def _at_clock(place: Place, clock: str) -> Place:
    day = midnight(place.bounds.mode)
    moment = place.moment.day
    if clock in _NAMED_CLOCKS:
        bounds = _NAMED_CLOCKS[clock].shifted(day)
    else:
        hour, colon, minute = clock.partition(":")
        if not hour.isdigit() or int(hour) > 23 or int(minute or 0) > 59:
            raise LabelError(f"@{clock} is no time of day: write @14, @14:30 or @{', @'.join(_NAMED_CLOCKS)}")
        mode = day + int(hour) * HOUR + int(minute or 0)
        if colon:
            bounds, moment = Moment(mode, Precision.MINUTE).bounded(), moment.at(mode - day)
        else:
            bounds = Bounded(mode, max(day, mode - _GUESSED_HOUR_SLACK), min(day + DAY - 1, mode + _GUESSED_HOUR_SLACK))
    if place.bounds.width > DAY:
        # An hour on an uncertain day does not make the day certain.
        bounds = Bounded(bounds.mode, min(bounds.lower, place.bounds.lower), max(bounds.upper, place.bounds.upper))
    return replace(place, bounds=bounds, moment=moment)
