"""The times that a note gives, as bounded epoch minutes, with what each counts from if that is in another note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from clintime.document.note import ADMISSION, BIRTH, OPERATION, Note, Timex
from clintime.patients.evidence.claim import Count, NoteSetting
from clintime.time.amount import Amount, Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, NOON, add_months, midnight
from clintime.time.moment import Moment, Precision

_COUNT = re.compile(r"(OPERATION|EVENT|ADMISSION|BIRTH)(?:#(\d+)|([+-])(P[\dA-Z.]+))")
_SEASON = re.compile(r"[\dX]{4}-(\d\d)$")
_HALF_A_SEASON = 46 * DAY
_ROUNDING = {Unit.WEEK: 3 * DAY, Unit.MONTH: 15 * DAY, Unit.YEAR: 182 * DAY}
"""How far "two weeks ago" and the like may be from the truth."""
_LONGEST_CHAIN = 8
_OVERNIGHT = Bounded(DAY, DAY - 4 * HOUR, DAY + 6 * HOUR)
_OPENING = 160
_NOT_A_HEADING = re.compile(r"\b(?:on|by|until|since|from|through|of|at|was|[a-z]{3,}ed|begun) $")
_AFTER = re.compile(r" (?:post|following|after|s/p|status post|from|out from)\b")
# Words that give a time and are no time expression: "since admission", "at age 12".
_STAY_OR_AGE = re.compile(
    r"(?:(?<=on )|(?<=at )|(?<=since )|(?<=from )|(?<=until )|(?<=day of )|(?<=morning of )|(?<=night of ))"
    r"(?:(?P<admission>admission|admit\b|arrival|presentation)|(?P<discharge>discharge))"
    r"|(?:\bage of|(?<=at )age|(?<=since )age|(?<=from )age|\baged|when s?he was) (?P<age>\d\d?)\b(?P<months> months)?"
)
_HAS_STAY_OR_AGE = re.compile("admi|arriv|presenta|discharge|age|he was")


class ToldTime(NamedTuple):
    start: int
    end: int
    time: Bounded | None
    count: Count | None = None
    since: Bounded | None = None
    """For "three weeks after" and "POD 2", when the thing that it counts from happened."""
    is_clock: bool = False
    """Whether it has only a time of day, so that a date beside it knows the day better."""


def whole_day(minute: int) -> Bounded:
    first = midnight(minute)
    return Bounded(first + NOON, first, first + DAY - 1)


def told_times(note: Note, folded: str, setting: NoteSetting) -> dict[str, ToldTime]:
    """By the id of the time expression."""
    timexes = {timex.id: timex for timex in note.timexes}
    times = {}
    for timex in note.timexes:
        if timex.is_point and timex.role != BIRTH:
            time, count = _time(timex, setting), _count(timex, timexes)
            if note.written and _is_todays_count(timex, folded, setting):
                time, count = whole_day(setting.today.mode), None
            if time or count:
                is_clock = (timex.form or "").startswith("T")
                is_clock &= not (timex.form or "").startswith("THEN")
                times[timex.id] = ToldTime(*timex.span, time, count, _since(timex, time), is_clock)
    spans = [timex.span for timex in note.timexes]
    for number, told in enumerate(_stay_and_ages(folded, setting)):
        if not any(start < told.end and told.start < end for start, end in spans):
            times[f"word {number}"] = told
    return times


def _is_todays_count(timex: Timex, folded: str, setting: NoteSetting) -> bool:
    """The words "POD#2" and "Day 3 following LSCS", opening a note, say what day it is. "On POD 2" and "POD 2:" tell of one."""
    start, end = timex.span
    if (
        start > _OPENING
        or not _COUNT.match(timex.form or "")
        or _NOT_A_HEADING.search(folded, max(start - 14, 0), start)
    ):
        return False
    if _AFTER.match(folded, end):
        return True
    is_today = timex.moment and midnight(timex.moment.point) == midnight(setting.today.mode)
    return (timex.form or "").startswith(OPERATION) and bool(is_today)


def _time(timex: Timex, setting: NoteSetting) -> Bounded | None:
    moment, form = timex.moment, timex.form or ""
    if not moment:
        # "Hospital day 3" and "day of life 5", in a note that lacks the date that they count from.
        known = {ADMISSION: setting.admitted and setting.admitted.mode, BIRTH: setting.born}
        counted, offset = _COUNT.match(form), timex.signed_offset
        origin = counted and known.get(counted[1])
        if not counted or origin is None:
            return None
        days = offset.minutes if offset and timex.anchor == counted[1] else _offset(counted).minutes
        return whole_day(origin + days)
    if moment.precision is Precision.YEAR and (season := _SEASON.search(form)):
        middle = Moment.of(moment.datetime.year, int(season[1])).point
        return Bounded(middle, middle - _HALF_A_SEASON, middle + _HALF_A_SEASON)
    if form.startswith("NOW-") and (offset := timex.signed_offset) and (slack := _ROUNDING.get(offset.unit)):
        return Bounded(moment.point, moment.point - slack, moment.point + slack)
    if timex.text.lower() == "overnight":
        return _OVERNIGHT.shifted(midnight(moment.point))
    return moment.bounded(timex.mod)


def _offset(counted: re.Match[str]) -> Amount:
    if counted[2]:
        return Amount(max(int(counted[2]) - 1, 0), Unit.DAY)
    return (Amount.parse(counted[4]) or Amount(0, Unit.DAY)).times(-1 if counted[3] == "-" else 1)


def _count(timex: Timex, timexes: dict[str, Timex]) -> Count | None:
    """The words "the next day" after "POD 5" count from the operation too."""
    root = timex
    for _ in range(_LONGEST_CHAIN):
        if (root.form or "").startswith(OPERATION) or root.anchor not in timexes:
            break
        if "XX" in (root.form or ""):
            return None  # A calendar date takes only its year from its anchor.
        root = timexes[root.anchor]
    counted = _COUNT.match(root.form or "")
    if not counted or counted[1] != OPERATION or (offset := _offset(counted)).unit is not Unit.DAY:
        return None
    if timex.moment and root.moment:
        return Count(timex.moment.bounded(timex.mod).shifted(offset.minutes - midnight(root.moment.point)), root.anchor)
    return Count(whole_day(offset.minutes), root.anchor) if root is timex else None


def _since(timex: Timex, time: Bounded | None) -> Bounded | None:
    counted = _COUNT.match(timex.form or "")
    if not time or not counted or counted[1] == BIRTH or (counted[1] == ADMISSION and not counted[2]):
        return None
    return before(time, Amount(int(counted[2]), Unit.DAY) if counted[2] else _offset(counted))


def before(time: Bounded, length: Amount) -> Bounded:
    """The day that lies so long before, as roughly as the length's unit."""
    day, slack = whole_day(time.mode - length.minutes), _ROUNDING.get(length.unit, 0)
    return Bounded(day.mode, day.lower - slack, day.upper + slack)


def _stay_and_ages(folded: str, setting: NoteSetting) -> Iterator[ToldTime]:
    for hint in _HAS_STAY_OR_AGE.finditer(folded):
        words = _STAY_OR_AGE.match(folded, hint.start()) or _STAY_OR_AGE.match(folded, max(hint.start() - 6, 0))
        if not words:
            continue
        if words["age"] and setting.born is not None:
            step = 1 if words["months"] else 12
            first, following = (add_months(setting.born, step * (int(words["age"]) + more)) for more in (0, 1))
            yield ToldTime(*words.span(), Bounded((first + following) // 2, first, following - 1))
        elif not words["age"] and (time := setting.admitted if words["admission"] else setting.discharged):
            yield ToldTime(*words.span(), time)
