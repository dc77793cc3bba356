"""Times and durations as an annotator types them, and back again without loss."""

import re
from collections.abc import Sequence
from contextlib import suppress

from dateutil.relativedelta import relativedelta

from clintime.time.bounded import MIN_DURATION, Bounded
from clintime.time.minutes import DAY, HOUR, MONTH, NOON, WEEK, YEAR, format_minutes, midnight, to_datetime
from clintime.time.moment import Moment, Precision
from clintime.time.timing import BoundedPeriod, Period

Cells = tuple[str, str, str]
"""The most likely value, the lower bound and the upper."""

_UNITS = {
    "y|yrs?|years?": YEAR,
    "mo|mos|months?": MONTH,
    "w|wks?|weeks?": WEEK,
    "d|days?": DAY,
    "h|hrs?|hours?": HOUR,
    "m|mins?|minutes?": 1,
}
_TERM = re.compile(rf"(\d{{1,7}}(?:\.\d{{1,4}})?) ?(?:{'|'.join(f'({names})' for names in _UNITS)})(?![a-z]) ?")
_POINT = re.compile(
    r"(?:(?P<date>\d{4}(?:-\d\d?(?![\d a-z]*[a-su-z])){0,2})t?|day ?(?P<day>[+-]?\d{1,5}),?|[=0](?![\d:]))? ?"
    r"(?:(?P<sign>[+-]) ?(?P<period>[^:]*?[a-z]))? ?(?P<clock>\d\d?:\d\d)?"
)
_CLOCK = re.compile(r"\d\d?:\d\d")
_CAPITAL_M = re.compile(r"(?<=[\d ])M(?![A-Za-z])")
_DAYS_OR_HOURS = re.compile(r"\d ?[dh][a-z]* ?[\d.]+ ?m", re.IGNORECASE)
_LONGEST = 150 * YEAR
_LONGEST_CELL = 60


class EntryError(ValueError):
    """What is wrong with an entry, and in which of its cells."""

    def __init__(self, message: str, cell: int = 0) -> None:
        super().__init__(message)
        self.cell = cell


def _plain(text: str) -> str:
    """In lower case. Before that, a capital M is read as months ("6M"), unless it follows a smaller unit ("2H 30M")."""
    if not _DAYS_OR_HOURS.search(text):
        text = _CAPITAL_M.sub("mo", text)
    return " ".join(text.lower().replace("−", "-").split())[:_LONGEST_CELL]


def is_clock(text: str) -> bool:
    return bool(_CLOCK.fullmatch(text.strip()))


def is_relative(text: str) -> bool:
    """Whether it counts from an anchor, as `=`, `+2d` and `09:30` do."""
    match = _POINT.fullmatch(_plain(text))
    return bool(match and match[0] and not (match["date"] or match["day"]))


def terms(text: str, cell: int = 0) -> list[tuple[float, int]]:
    """Each number with its unit's length in minutes."""
    found = list(_TERM.finditer(_plain(text)))
    if not found or "".join(term[0] for term in found) != _plain(text):
        raise EntryError(f"“{text}” is not a length such as 3d, 2h 30m, 6mo or 1.5y", cell)
    sizes = list(_UNITS.values())
    parts = [(float(term[1]), sizes[(term.lastindex or 2) - 2]) for term in found]
    units = [size for _, size in parts]
    for at, term in enumerate(found):
        # In "1y 6m" and "6m 2d" an m is as likely to mean months, which it never does in "2h 30m".
        if term[0].rstrip().endswith("m") and len(found) > 1 and not (at and units[at - 1] in (DAY, HOUR)):
            raise EntryError(f"Months or minutes? Write {term[1]}mo or {term[1]}min", cell)
    if sum(number * size for number, size in parts) > _LONGEST:
        raise EntryError(f"“{text}” is longer than {_LONGEST // YEAR} years", cell)
    return parts


def read_period(text: str, cell: int = 0) -> Period:
    parts = terms(text, cell)
    months = sum(number * size / MONTH for number, size in parts if size >= MONTH)
    minutes = sum(number * size for number, size in parts if size < MONTH) + round(months % 1 * 30) * DAY
    return Period(*divmod(int(months), 12), round(minutes))


def period_text(period: Period) -> str:
    days, rest = divmod(period.minutes, DAY)
    parts = ((period.years, "y"), (period.months, "mo"), (days, "d"), (rest // HOUR, "h"), (rest % HOUR, "m"))
    text = " ".join(f"{number}{unit}" for number, unit in parts if number) or "0m"
    # Straight after years or months, a bare m would be asked about.
    return f"{text}in" if (period.years or period.months) and 0 < period.minutes < HOUR else text


def read_duration(cells: Sequence[str]) -> BoundedPeriod:
    """Bounds that are left out are 0.5 and 1.5 times the length, the medians in the timeline paper's labels."""
    mode = read_period(cells[0])
    if mode.length < MIN_DURATION:
        raise EntryError("An event lasts at least 1m")
    lower, upper = (
        read_period(cells[cell], cell) if cells[cell].strip() else _scaled(mode, factor)
        for cell, factor in ((1, 0.5), (2, 1.5))
    )
    return BoundedPeriod(mode, lower, upper)


def _scaled(period: Period, factor: float) -> Period:
    months = (12 * period.years + period.months) * factor
    minutes = int(period.minutes * factor + 0.5) + round(months % 1 * 30) * DAY
    return Period(*divmod(int(months), 12), minutes)


def duration_cells(value: BoundedPeriod) -> Cells:
    return period_text(value.mode), period_text(value.lower), period_text(value.upper)


def read_clock(text: str, cell: int = 0) -> int:
    hour, minute = map(int, text.split(":"))
    if hour > 23 or minute >= HOUR:
        raise EntryError(f"{text} is not a time on the 24-hour clock", cell)
    return hour * HOUR + minute


def read_point(cells: Sequence[str], anchor: Bounded | None, is_dated: bool) -> Bounded:
    """In epoch minutes. Bounds that are left out are as wide as the most likely time was typed."""
    value = _point(cells[0], anchor, is_dated, 0)
    lower = _bound(cells[1], value.mode, is_dated, 1) if cells[1].strip() else value.lower
    upper = _bound(cells[2], value.mode, is_dated, 2) if cells[2].strip() else value.upper
    return Bounded(value.mode, lower, upper)


def _point(text: str, base: Bounded | None, is_dated: bool, cell: int) -> Bounded:
    match = _POINT.fullmatch(_plain(text))
    if not match or not match[0]:
        raise EntryError(f"“{text}” is not a time such as {'2020-03-14' if is_dated else 'day 2'} 09:30 or +2d", cell)
    if match["date"]:
        if not is_dated:
            raise EntryError("This note has no date. Write “day 2”, or give it an admission date first", cell)
        if not (moment := Moment.parse(match["date"])):
            raise EntryError(f"{match['date']} is an impossible date", cell)
        base = moment.bounded()
    elif match["day"]:
        if is_dated:
            raise EntryError("This note has dates. Write one, or count from the anchor as in +2d", cell)
        base = _whole_day(int(match["day"]) * DAY)
    if base is None:
        advice = "" if is_dated else ", or give the note an admission date"
        raise EntryError(f"Choose an anchor with a known time to count from{advice}", cell)
    if match["sign"]:
        base = _moved(base, match["period"], -1 if match["sign"] == "-" else 1, cell)
    if match["clock"]:
        return Moment(midnight(base.mode) + read_clock(match["clock"], cell), Precision.MINUTE).bounded()
    return base


def _whole_day(minute: int) -> Bounded:
    return Moment(midnight(minute) + NOON, Precision.DAY).bounded()


def _moved(base: Bounded, text: str, direction: int, cell: int) -> Bounded:
    """The bounds widen to the unit: "three years before" is good to half a year, however exact its anchor is."""
    unit = min(size for _, size in terms(text, cell))
    value = base.shifted(read_period(text, cell).move(base.mode, direction) - base.mode)
    if unit >= DAY and value.width < DAY:
        value = _whole_day(value.mode)
    slack = 0 if unit == DAY else unit // 2
    return Bounded(value.mode, min(value.lower, value.mode - slack), max(value.upper, value.mode + slack))


def _bound(text: str, mode: int, is_dated: bool, cell: int) -> int:
    """A distance from the most likely time, or a time of its own."""
    plain, direction = _plain(text), -1 if cell == 1 else 1
    if _TERM.match(distance := plain.lstrip("+- ")) and ":" not in plain:
        return read_period(distance, cell).move(mode, {"-": -1, "+": 1}.get(plain[0], direction))
    value = _point(text, Bounded(mode, mode, mode), is_dated, cell)
    return value.mode if ":" in plain else value.lower if cell == 1 else value.upper


def point_text(minute: int, is_dated: bool) -> str:
    return format_minutes(minute, " ") if is_dated else f"day {minute // DAY} {clock_text(minute)}"


def point_cells(value: Bounded, is_dated: bool) -> Cells:
    """The shortest entry that reads back as this. Its bounds follow when the most likely time is changed."""
    full = point_text(value.mode, is_dated)
    for short in (full[:4], full[:7], full[:-6]) if is_dated else (full[:-6],):
        with suppress(ValueError):
            if read_point((short, "", ""), None, is_dated) == value:
                return short, "", ""
    return full, _bound_text(value.lower, value.mode, -1), _bound_text(value.upper, value.mode, 1)


def clock_text(minute: int) -> str:
    return f"{minute % DAY // HOUR:02}:{minute % HOUR:02}"


def _bound_text(bound: int, mode: int, direction: int) -> str:
    if bound - midnight(mode) == (0 if direction < 0 else DAY - 1):
        return clock_text(bound)
    gap = abs(relativedelta(to_datetime(bound), to_datetime(mode)))
    period = Period(gap.years, gap.months, gap.days * DAY + gap.hours * HOUR + gap.minutes)
    return ("-" if (bound - mode or direction) < 0 else "+") + period_text(period)
