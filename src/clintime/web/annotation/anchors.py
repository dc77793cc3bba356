"""Where each anchor lies, and how correcting one moves what depends on it."""

import re
from dataclasses import replace

from clintime.dates.grammar.forms import When
from clintime.dates.params import DatesParams
from clintime.dates.resolver.arithmetic import ImpossibleDateError, Setting, relative_value
from clintime.dates.tense import Tense
from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, WRITTEN, Event, Note, Timex, relation_of
from clintime.formats.annotation_file import Sheet
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, midnight
from clintime.time.moment import Moment, Precision
from clintime.time.timing import TimeLabel
from clintime.timelines.positions import admission
from clintime.web.wording import precision_of

# Offsets are already counted, so the first day's number plays no part.
_PARAMS = DatesParams(first_hospital_day=1, first_day_of_life=1)
_TENSES: dict[str | None, Tense] = {"BEFORE": Tense.PAST, "AFTER": Tense.FUTURE}
_FORM_FIELDS = re.compile(r"XXXX-(?:WXX-(?P<weekday>\d)|(?:XX|(?P<month>\d\d))(?:-(?P<day>\d\d))?)")
_FORM_CLOCK = re.compile(r"T(\d\d):(\d\d)")


def label_of(sheet: Sheet, name: str) -> TimeLabel | None:
    return sheet.confirmed.get(name) or sheet.suggested.get(name)


def start_of(label: TimeLabel | None) -> Bounded | None:
    return label.timing().start if label and label.is_complete else label.start if label else None


def chain(sheet: Sheet, name: str | None) -> list[str]:
    """The name, its anchor, that one's anchor, and so on. A note's date rests on the mention that states it."""
    names: list[str] = []
    while name and name not in names:
        names.append(name)
        stating = (timex.id for timex in sheet.note.timexes if timex.role == name)
        name = found.anchor if (found := sheet.mentions.get(name)) else next(stating, None)
    return names


def moment_of(sheet: Sheet, name: str | None) -> Moment | None:
    """In an undated note, the day of admission is the epoch's first."""
    note, moment = sheet.note, None
    for link in reversed(chain(sheet, name)):
        found = sheet.mentions.get(link)
        if isinstance(found, Timex):
            moment = found.moment if note.origin else moment and counted_from(found, moment, is_dated=False)
        elif found and (start := start_of(label_of(sheet, link))):
            moment = Moment(start.mode, precision_of(start))
        elif link in NOTE_DATES:
            moment = note.date_of(link) or moment or (admission(note) if link != DISCHARGE else None)
    return moment


def place_of(sheet: Sheet, name: str | None) -> Bounded | None:
    found, moment = sheet.mentions.get(name), moment_of(sheet, name)
    start = start_of(label_of(sheet, name)) if name else None
    return start or (moment.bounded(found.mod if isinstance(found, Timex) else "NA") if moment else None)


def clock_of(timex: Timex) -> int | None:
    """The time of day that its words state, as opposed to one that is counted in hours."""
    offset, moment, stated = timex.signed_offset, timex.moment, _FORM_CLOCK.search(timex.form or "")
    if offset and offset.is_clock:
        return None
    if moment:
        return moment.point % DAY if moment.precision is Precision.MINUTE else None
    return int(stated[1]) * HOUR + int(stated[2]) if stated else None


def counted_from(timex: Timex, anchor: Moment, is_dated: bool, clock: int | None = None) -> Moment | None:
    """The date that this anchor gives: by the offset, or else by completing words such as "12/30"."""
    when = When(offset=timex.signed_offset, clock=clock_of(timex) if clock is None else clock)
    if not timex.offset:
        fields = _FORM_FIELDS.search(timex.form or "")
        if not (fields and is_dated):
            return None
        weekday, month, day = (int(part) if part else None for part in fields.groups())
        when = replace(when, weekday=weekday and weekday - 1, month=month, day=day)
    try:
        return relative_value(when, anchor, _PARAMS, Setting(_TENSES.get(timex.relation, Tense.NEUTRAL)), None)
    except ImpossibleDateError:
        return None


def distance(old: Moment | None, new: Moment | None) -> int:
    """Whole days, unless both have a clock time."""
    if not (old and new):
        return 0
    is_exact = old.precision is new.precision is Precision.MINUTE
    return new.point - old.point if is_exact else midnight(new.point) - midnight(old.point)


def with_note_date(note: Note, role: str, moment: Moment | None) -> Note:
    dates = {ADMISSION: note.admitted, DISCHARGE: note.discharged, WRITTEN: note.written}
    dates[role] = moment.day.value if moment and moment.has_day else None
    return replace(note, admitted=dates[ADMISSION], discharged=dates[DISCHARGE], written=dates[WRITTEN]).with_origin()


def with_timex(sheet: Sheet, timex: Timex) -> Sheet:
    note = replace(sheet.note, timexes=tuple(timex if old.id == timex.id else old for old in sheet.note.timexes))
    note = with_note_date(note, timex.role, timex.moment) if timex.role in NOTE_DATES else note.with_origin()
    return replace(sheet, note=note)


def followed(before: Sheet, sheet: Sheet, edited: str) -> Sheet:
    """Carry an edit on to everything that counts from it, however indirectly."""
    visited, waiting = {edited}, [edited]
    while waiting:
        source = waiting.pop()
        old, new = moment_of(before, source), moment_of(sheet, source)
        dependents = [found for found in sheet.note.mentions if found.anchor == source and found.id not in visited]
        for found in dependents if old != new else ():
            sheet = _follow(sheet, found, old, new)
            visited.add(found.id)
            waiting.append(found.id)
        for role in NOTE_DATES:
            if not waiting and role not in visited and moment_of(before, role) != moment_of(sheet, role):
                visited.add(role)
                waiting.append(role)
    if bool(before.note.origin) != bool(sheet.note.origin):
        # Days from the admission have become calendar dates, or the reverse, for the other events too.
        minutes = distance(admission(before.note), admission(sheet.note))
        for event in sheet.note.events:
            if event.id != edited and label_of(sheet, event.id) == label_of(before, event.id):
                sheet = _shifted(sheet, event.id, minutes)
    return sheet


def _follow(sheet: Sheet, found: Timex | Event, old: Moment | None, new: Moment | None) -> Sheet:
    if isinstance(found, Event):
        return _shifted(sheet, found.id, distance(old, new))
    if not (found.is_point and sheet.note.origin):
        return sheet
    moment = counted_from(found, new, is_dated=True) if new else None
    if not found.offset:
        moment = moment or found.moment
        found = replace(found, relation=relation_of(moment.order(new))) if moment and new else found
    return with_timex(sheet, replace(found, value=moment.value if moment else None))


def _shifted(sheet: Sheet, name: str, minutes: int) -> Sheet:
    if not (label := label_of(sheet, name)):
        return sheet
    start, end = (value and value.shifted(minutes) for value in (label.start, label.end))
    moved = {name: replace(label, start=start, end=end)}
    if name in sheet.confirmed:
        return replace(sheet, confirmed=sheet.confirmed | moved)
    return replace(sheet, suggested=sheet.suggested | moved)
