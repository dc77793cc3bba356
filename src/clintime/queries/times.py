"""The times and lengths in a question, as users write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from clintime.document.note import DISCHARGE, Note
from clintime.inputs.saved_timelines import Timeline
from clintime.patients.patient import Patient
from clintime.problems import InputError
from clintime.time.amount import Amount, Unit
from clintime.time.minutes import YEAR
from clintime.time.moment import Moment
from clintime.timelines.positions import admission_time

Length = str | timedelta
Time = str | date | timedelta

_UNITS = {
    Unit.MINUTE: "m min mins minute minutes",
    Unit.HOUR: "h hr hrs hour hours",
    Unit.DAY: "d day days",
    Unit.WEEK: "w wk wks week weeks",
    Unit.MONTH: "mo month months",
    Unit.YEAR: "y yr yrs year years",
}
_LENGTH = re.compile(r"(\d+(?:\.\d+)?) ?([a-z]+)")
_OFFSET = re.compile(r"(admission|discharge)? ?(?:([+-]) ?)?(.*)")
_LONGEST_LENGTH = 1000 * YEAR


class Unanswerable(Exception):
    """This note or patient lacks what the question needs. The message holds no note text, so that it can be counted."""


def parse_length(length: Length) -> int:
    """The number of minutes in a length such as "48h"."""
    amount = _amount(length)
    if amount is None or amount.number < 0:
        raise InputError(repr(length), "not a length such as 90m, 48h, 3d, 2w, 6mo or 1y")
    return amount.minutes


def _amount(length: Length) -> Amount | None:
    amount = None
    if isinstance(length, timedelta):
        amount = Amount(length / timedelta(minutes=1), Unit.MINUTE)
    elif match := _LENGTH.fullmatch(str(length).strip().lower()):
        units = (unit for unit, names in _UNITS.items() if match[2] in names.split())
        amount = next((Amount(float(match[1]), unit) for unit in units), None)
    else:
        amount = Amount.parse(str(length))
    return amount if amount and abs(amount.number) * amount.unit.value <= _LONGEST_LENGTH else None


@dataclass(frozen=True)
class CalendarTime:
    moment: Moment

    def interval(self, note: Note) -> tuple[int, int]:
        """The first and last minute, from the note's origin."""
        if not note.origin:
            raise Unanswerable("undated note, not asked: use an offset from admission, such as +2d")
        first, last = self.moment.interval
        return first - note.zero, last - note.zero


@dataclass(frozen=True)
class Offset:
    """A minute counted from the admission or the discharge: from its clock time if that is known, or else from noon."""

    minutes: int
    from_discharge: bool = False

    def interval(self, note: Note) -> tuple[int, int]:
        base = note.moment_of(DISCHARGE) if self.from_discharge else admission_time(note)
        if base is None or (self.from_discharge and not note.origin):
            raise Unanswerable("note with no discharge date, not asked")
        minute = base.point - note.zero + self.minutes
        return minute, minute


def parse_time(time: Time) -> CalendarTime | Offset:
    if isinstance(time, datetime) and time.tzinfo:
        raise InputError(repr(time), "notes have no time zone; give the local time without one")
    words = time.isoformat()[:16] if isinstance(time, date) else " ".join(str(time).lower().split())
    if isinstance(time, timedelta):
        if amount := _amount(time):
            return Offset(amount.minutes)
    elif moment := Moment.parse(words):
        return CalendarTime(moment)
    elif words == "0":
        return Offset(0)
    elif match := _OFFSET.fullmatch(words):
        base, sign, rest = match.groups()
        if base and not sign and not rest:
            return Offset(0, base == "discharge")
        if (sign or not base) and (amount := _amount(rest)):
            return Offset(-amount.minutes if sign == "-" else amount.minutes, base == "discharge")
    raise InputError(
        repr(time), "not a time such as 2019-12-31 or 2019-12-31T18:00, nor an offset such as +48h, -2w or discharge+1d"
    )


@dataclass(frozen=True)
class Window:
    """From the first minute of one time to the last of another."""

    first: CalendarTime | Offset
    last: CalendarTime | Offset

    @classmethod
    def parse(cls, first: Time, last: Time) -> "Window":
        window = cls(parse_time(first), parse_time(last))
        match window.first, window.last:
            case CalendarTime(one), CalendarTime(other):
                is_backward = one.interval[0] > other.interval[1]
            case Offset(start, start_base), Offset(end, end_base):
                is_backward = start_base == end_base and start > end
            case _:
                is_backward = False
        if is_backward:
            raise InputError(f"{first} to {last}", "this period ends before it begins")
        return window

    def intervals(self, timeline: Timeline) -> list[tuple[int, int]]:
        """A note has one. A patient has one for each stay, if a time counts from the admission or the discharge."""
        offsets = [time for time in (self.first, self.last) if isinstance(time, Offset)]
        if not isinstance(timeline, Patient):
            stays = [timeline]
        elif not offsets:
            stays = [Note("", "", origin=timeline.origin)]
        else:
            needs_discharge = any(offset.from_discharge for offset in offsets)
            stays = [stay for stay in _stays(timeline) if stay.discharged or not needs_discharge]
            if not stays:
                raise Unanswerable(
                    f"patient with no {'discharge' if needs_discharge else 'stay'}, not asked: use a date"
                )
        return [(self.first.interval(stay)[0], self.last.interval(stay)[1]) for stay in stays]


def _stays(patient: Patient) -> Iterator[Note]:
    """Each stay as a note with its dates and the patient's origin."""
    for stay in patient.encounters:
        if stay.admitted:
            admitted, _, admitted_time = stay.admitted.partition("T")
            discharged, _, discharged_time = (stay.discharged or "").partition("T")
            yield Note(
                stay.id,
                "",
                origin=patient.origin,
                admitted=admitted,
                admitted_time=admitted_time or None,
                discharged=discharged or None,
                discharged_time=discharged_time or None,
            )
