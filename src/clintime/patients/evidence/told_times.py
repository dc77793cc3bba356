"""The times that a note gives, as bounded epoch minutes, with what each counts from if that is in another note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from clintime.document.note import ADMISSION, BIRTH, OPERATION, Note, Timex
from clintime.patients.evidence.claim import Count, NoteSetting
from clintime.time.amount import Amount, Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, MONTH, NOON, WEEK, add_months, midnight
from clintime.time.moment import Moment, Precision

_COUNT = re.compile(r"(OPERATION|EVENT|ADMISSION|BIRTH)(?:#(\d+)|([+-])(P[\dA-Z.]+))")
_SEASON = re.compile(r"[\dX]{4}-(0[1-9]|1[0-2])$")
_HALF_A_SEASON = 46 * DAY
_ROUNDING = {Unit.WEEK: 3 * DAY, Unit.MONTH: 15 * DAY, Unit.YEAR: 182 * DAY}
"""How far "two weeks ago" and the like may be from the truth."""
_LONGEST_CHAIN = 8
_OVERNIGHT = Bounded(DAY, DAY - 4 * HOUR, DAY + 6 * HOUR)
_OPENING = 160
_BEFORE_A_HEADING = re.compile(
    r"(?:^|[\n.:,;(/#-]|\b(?:is|now|note|progress|today|[mf]|\d+[mf]|man|woman|male|female|yo|pt))\s*$"
)
_TELLS_OF_A_DAY = re.compile(r",? (?:s?he|the patient|they|[a-z]{3,}ed)\b")
_CLOCK = re.compile(r"T\d")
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
    postoperative: Count | None = None
    since: Bounded | None = None
    """For "three weeks after" and "POD 2", when the thing that it counts from happened."""
    is_clock: bool = False
    """Whether it has only a time of day, so that a date beside it knows the day better."""


def whole_day(minute: int) -> Bounded:
    first = midnight(minute)
    return Bounded(first + NOON, first, first + DAY - 1)


def told_times(note: Note, lines: str, setting: NoteSetting) -> dict[str, ToldTime]:
    """By the id of the time expression. `lines` is the folded text with its line ends."""
    timexes = {timex.id: timex for timex in note.timexes}
    times = {}
    for timex in note.timexes:
        if not timex.is_point or timex.role == BIRTH:
            continue
        counted = _COUNT.match(timex.form or "")
        time: Bounded | None
        if counted and note.written and _is_todays_count(timex, counted[1], lines, setting):
            time, count = whole_day(setting.today.mode), None
        else:
            time = (counted and _from_another_note(timex, counted, note, setting)) or _own_time(timex)
            count = _count(timex, timexes)
        if time or count:
            since = _since(counted, time) if counted and time else None
            times[timex.id] = ToldTime(*timex.span, time, count, since, bool(_CLOCK.match(timex.form or "")))
    for number, told in enumerate(_stay_and_ages(lines, setting)):
        if not any(timex.span[0] < told.end and told.start < timex.span[1] for timex in note.timexes):
            times[f"word {number}"] = told
    return times


def is_a_heading(timex: Timex, lines: str) -> bool:
    """A "POD#2" that opens a note says what day it is. "Fever on POD 2" and "POD 2 she vomited" only tell of one."""
    start, end = timex.span
    opens = start <= _OPENING and _BEFORE_A_HEADING.search(lines, max(start - 12, 0), start)
    return bool(opens) and not _TELLS_OF_A_DAY.match(lines, end)


def _is_todays_count(timex: Timex, origin: str, lines: str, setting: NoteSetting) -> bool:
    if not is_a_heading(timex, lines):
        return False
    is_today = timex.moment is not None and midnight(timex.moment.point) == midnight(setting.today.mode)
    return bool(_AFTER.match(lines, timex.span[1])) or (origin == OPERATION and is_today)


def _from_another_note(timex: Timex, counted: re.Match[str], note: Note, setting: NoteSetting) -> Bounded | None:
    """Of "hospital day 3" and "day of life 5", in a note that lacks the date that they count from."""
    if counted[1] == ADMISSION and not note.admitted and setting.admitted:
        origin = setting.admitted.mode
    elif counted[1] == BIRTH and not note.born and setting.born is not None:
        origin = setting.born
    else:
        return None
    # The note's own offset knows the number of the first day.
    offset = timex.signed_offset if counted[1] == ADMISSION else None
    day = whole_day(origin + (offset or _offset(counted)).minutes)
    return day if day.lower <= setting.latest + WEEK else None


def _own_time(timex: Timex) -> Bounded | None:
    moment, form = timex.moment, timex.form or ""
    if not moment:
        return None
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


def _since(counted: re.Match[str], time: Bounded) -> Bounded | None:
    if counted[1] == BIRTH or (counted[1] == ADMISSION and not counted[2]):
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
        if words["age"] and setting.born is not None and setting.born < setting.until - int(words["age"]) * MONTH:
            step = 1 if words["months"] else 12
            first, following = (add_months(setting.born, step * (int(words["age"]) + more)) for more in (0, 1))
            yield ToldTime(*words.span(), Bounded((first + following) // 2, first, following - 1))
        elif not words["age"] and (time := setting.admitted if words["admission"] else setting.discharged):
            yield ToldTime(*words.span(), time)
