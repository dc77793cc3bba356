"""Times in words, no more precise than their bounds allow."""

from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN, Event, Note, Timex
from clintime.time.amount import Amount, Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, MONTH, WEEK, YEAR, to_datetime
from clintime.time.moment import Moment, Precision

ROLE_NAMES = {ADMISSION: "admission", DISCHARGE: "discharge", WRITTEN: "the note's date"}
ESTIMATED = "≈ "
"""Stands before every time that the note does not state."""
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_WEEKDAYS = "Mon Tue Wed Thu Fri Sat Sun".split()
# From this many minutes on, a length is told in this unit.
_UNITS = (
    (23 * MONTH, YEAR, "year"),
    (9 * WEEK, MONTH, "month"),
    (3 * WEEK, WEEK, "week"),
    (2 * DAY, DAY, "day"),
    (100, HOUR, "hour"),
    (0, 1, "minute"),
)
_BOUNDS_PRECISION = ((3 * DAY, Precision.MINUTE), (3 * MONTH, Precision.DAY), (3 * YEAR, Precision.MONTH))
_NAMED_DAYS, _COUNTED_DAYS = 60, 999
"""In an undated note, any time is told as a day within the first number of days, and a known day within the second."""


Phrase = list[str | dict[str, str]]
"""Words for the page, among which a mention is a link: `["Stated by ", {"id": "T3", "text": "“POD#2”"}]`."""


def quoted(mention: Event | Timex) -> str:
    return f"“{' '.join(mention.text.split())}”"


def link(mention: Event | Timex) -> dict[str, str]:
    return {"id": mention.id, "text": quoted(mention)}


def counted(number: float, noun: str) -> str:
    return f"{number:g} {noun}{'' if number == 1 else 's'}"


def in_units(minutes: int) -> tuple[int, str]:
    """The nearest whole number of a fitting unit. Exactly one of a larger unit is told as that."""
    size, name = next((size, name) for least, size, name in _UNITS if minutes >= least or minutes == size or size == 1)
    return round(minutes / size), name


def length(minutes: int) -> str:
    return counted(*in_units(minutes))


def amount(iso: str | None) -> str | None:
    """`P2D` as "2 days"."""
    parsed = Amount.parse(iso)
    return counted(parsed.number, parsed.unit.name.lower()) if parsed else None


def precision_of(value: Bounded) -> Precision:
    """How much of the most likely time is worth telling."""
    if value.width >= 11 * MONTH:
        return Precision.YEAR
    if value.width >= 27 * DAY:
        return Precision.MONTH
    return Precision.DAY if value.width >= DAY - 1 else Precision.MINUTE


def precision_of_bounds(value: Bounded) -> Precision:
    return next((finer for widest, finer in _BOUNDS_PRECISION if value.width <= widest), Precision.YEAR)


def day(place: Bounded, note: Note) -> str:
    """The most likely time, with no clock."""
    return point(place.mode, min(precision_of(place), Precision.DAY), note)


def date(timex: Timex, place: Bounded, note: Note) -> str:
    """The day of a time expression. With no calendar, "six months later" is "+6 months" and not "day +182"."""
    if timex.moment:
        return calendar(timex.moment.day)
    offset = timex.signed_offset
    if offset and offset.number and offset.unit in (Unit.MONTH, Unit.YEAR):
        return point(place.mode, Precision.MONTH, note)
    return day(place, note)


def point(minute: int, precision: Precision, note: Note) -> str:
    """`minute` counts from the note's origin. In an undated note, day 0 is the day of admission."""
    if note.origin:
        return calendar(Moment(note.zero + minute, precision))
    days, clock = divmod(note.zero + minute, DAY)
    if abs(days) > (_COUNTED_DAYS if precision >= Precision.DAY else _NAMED_DAYS):
        return f"{'−' if days < 0 else '+'}{length(abs(minute))}"
    name = f"day {days:+}".replace("-", "−") if days else "day 0"
    return f"{name}, {clock // HOUR:02}:{clock % HOUR:02}" if precision is Precision.MINUTE else name


def calendar(moment: Moment, weekday: bool = False) -> str:
    try:
        at = to_datetime(moment.point)
    except OverflowError:
        return "off the calendar"
    month = f"{_MONTHS[at.month - 1]} {at.year}"
    if not moment.has_day:
        return month if moment.precision is Precision.MONTH else str(at.year)
    words = f"{_WEEKDAYS[at.weekday()]} " * weekday + f"{at.day} {month}"
    return f"{words}, {at.hour:02}:{at.minute:02}" if moment.precision is Precision.MINUTE else words


def bounded_point(value: Bounded, note: Note) -> tuple[str, str, str]:
    """The most likely time, the earliest and the latest."""
    precision, fine = precision_of(value), precision_of_bounds(value)
    return point(value.mode, precision, note), point(value.lower, fine, note), point(value.upper, fine, note)


def bounded_length(value: Bounded) -> tuple[str, str, str]:
    return length(value.mode), length(value.lower), length(value.upper)
