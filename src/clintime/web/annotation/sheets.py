"""Small changes to a sheet, which edits are built from. None moves a note's origin."""

from dataclasses import replace

from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, WRITTEN, Event, Timex
from clintime.formats.annotation_file import Sheet
from clintime.time.moment import Moment, Precision
from clintime.time.timing import TimeLabel

_FIELDS = {ADMISSION: "admitted", DISCHARGE: "discharged", WRITTEN: "written"}


def with_note_date(sheet: Sheet, role: str, moment: Moment | None) -> Sheet:
    """A clock time that the input gave is kept until another is given, or the date is withdrawn."""
    field = _FIELDS[role]
    day = moment.day.value if moment and moment.has_day else None
    clock = moment.value[-5:] if moment and moment.precision is Precision.MINUTE else None
    changes = {field: day, f"{field}_time": day and (clock or getattr(sheet.note, f"{field}_time"))}
    return replace(sheet, note=replace(sheet.note, **changes))  # type: ignore[arg-type]


def with_timex(sheet: Sheet, timex: Timex) -> Sheet:
    """The note's own date changes with the mention that states it. A masked date leaves the input's as it is."""
    old = next(old for old in sheet.note.timexes if old.id == timex.id)
    timexes = tuple(timex if other is old else other for other in sheet.note.timexes)
    sheet = replace(sheet, note=replace(sheet.note, timexes=timexes))
    is_changed = old.value != timex.value or (old.role != timex.role and timex.value)
    return with_note_date(sheet, timex.role, timex.moment) if timex.role in NOTE_DATES and is_changed else sheet


def with_event(sheet: Sheet, event: Event) -> Sheet:
    events = tuple(event if old.id == event.id else old for old in sheet.note.events)
    return replace(sheet, note=replace(sheet.note, events=events))


def with_label(sheet: Sheet, name: str, label: TimeLabel) -> Sheet:
    """A suggestion stays a suggestion."""
    if name in sheet.confirmed:
        return replace(sheet, confirmed=sheet.confirmed | {name: label})
    return replace(sheet, suggested=sheet.suggested | {name: label})


def without_label(sheet: Sheet, name: str) -> Sheet:
    return replace(
        sheet,
        confirmed={key: label for key, label in sheet.confirmed.items() if key != name},
        suggested={key: label for key, label in sheet.suggested.items() if key != name},
        checked=sheet.checked - {name},
        pinned=frozenset(pin for pin in sheet.pinned if pin[0] != name),
    )


def without_role(sheet: Sheet, role: str) -> Sheet:
    timexes = tuple(replace(timex, role=None) if timex.role == role else timex for timex in sheet.note.timexes)
    return replace(sheet, note=replace(sheet.note, timexes=timexes))
