"""A result as the timeline paper's label file."""

import re
from dataclasses import replace

from clintime.document.note import Event, Note
from clintime.exports.note_calendar import NoteCalendar
from clintime.exports.remarks import Warn
from clintime.exports.rows import patients_own_events
from clintime.formats.timeline_tsv import Labels, format_timeline_tsv
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, YEAR
from clintime.time.mode_only import ModeOnly
from clintime.time.timing import BoundedPeriod, Period, TimeLabel

# The file has no quoting, so an id can hold no delimiter, and must not begin as a formula does.
_NOT_IN_AN_ID = re.compile(r"[^\w.:/#-]|^\W|^$")
_MOST_DAYS, _MOST_YEARS = 99_999, 999


def format_tsv(note: Note, warn: Warn) -> str:
    calendar = NoteCalendar.of(note)
    labels: Labels = {}
    remarks: list[str] = []
    own = patients_own_events(note)
    if left_out := len(note.events) - len(own):
        remarks.append(f"the TSV cannot mark an allergen or an event that is not the patient's; {left_out} left out")
    for event in own:
        name = _NOT_IN_AN_ID.sub("_", event.id)
        while name in labels:
            name += "_"
        if name != event.id:
            remarks.append("an event's id was repeated, or held what the TSV cannot; it now has underscores")
        labels[name] = _label(event, calendar, remarks)
    for remark in dict.fromkeys(remarks):
        warn(f"{note.id}: {remark}")
    return format_timeline_tsv(labels)


def _label(event: Event, calendar: NoteCalendar, remarks: list[str]) -> TimeLabel:
    # A gold label is written with only the two components that were given. Of three, a reader would ignore the end.
    inferred = None if calendar.zero is None else event.inferred
    start, duration, end = (None if name == inferred else getattr(event, name) for name in ("start", "duration", "end"))
    given = [value for value in (start, duration, end) if value]
    label = TimeLabel(_points(start, calendar), _periods(duration), _points(end, calendar))
    if label.is_complete and not _stays_on_the_calendar(label):
        label = replace(label, duration=None)
    if any(isinstance(value, ModeOnly) for value in given):
        remarks.append("the model gave no bounds and the TSV needs them; they repeat the most likely value")
    if calendar.zero is None and (start or end):
        remarks.append("undated, and the TSV cannot hold relative times, so it has durations only; give --admitted")
    elif len([value for value in (label.start, label.duration, label.end) if value]) < len(given):
        remarks.append("a time that runs off the calendar was left empty")
    return label


def _points(value: Bounded | None, calendar: NoteCalendar) -> Bounded | None:
    if not value or calendar.zero is None or not all(map(calendar.at, (value.mode, value.lower, value.upper))):
        return None
    return value.shifted(calendar.zero)


def _periods(length: Bounded | None) -> BoundedPeriod | None:
    """In days while they fit, because a reader's years follow the calendar and would move the end."""
    lengths = (length.mode, length.lower, length.upper) if length else ()
    if not lengths or min(lengths) < 0 or max(lengths) // YEAR > _MOST_YEARS:
        return None
    years = [0 if minutes // DAY <= _MOST_DAYS else minutes // YEAR for minutes in lengths]
    return BoundedPeriod(*(Period(whole, 0, each - whole * YEAR) for whole, each in zip(years, lengths, strict=True)))


def _stays_on_the_calendar(label: TimeLabel) -> bool:
    try:
        label.timing()
    except (ValueError, OverflowError):
        return False
    return True
