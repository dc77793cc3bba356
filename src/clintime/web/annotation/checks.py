"""What looks wrong in a sheet. An error keeps a label from being used; a warning only asks for a second look."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from clintime.document.layout import Layout
from clintime.document.note import ADMISSION, DISCHARGE, Event, Timex
from clintime.formats.annotation_file import Sheet
from clintime.time.bounded import Bounded
from clintime.time.minutes import HOUR, MONTH
from clintime.time.timing import TimeLabel
from clintime.web.annotation.anchors import counted_from, date_of
from clintime.web.wording import length

# The timeline paper's guidelines give even "5 pm" ten minutes either way, so tighter bounds are doubted.
_TIGHTEST = 10
_TIGHTEST_WITHOUT_A_CLOCK = 2 * HOUR
_SHARE_OF_A_LENGTH = 0.1
_SHARE_OF_A_DISTANCE = 0.02


class Finding(NamedTuple):
    level: Literal["error", "warning"]
    text: str


def check_event(sheet: Sheet, layout: Layout, event: Event, label: TimeLabel) -> Iterator[Finding]:
    given = {"start": label.start, "duration": label.duration and label.duration.length, "end": label.end}
    if not label.is_complete:
        yield Finding("error", "Give two of start, duration and end.")
    if label.start and label.end and label.end.mode < label.start.mode:
        yield Finding("error", "It ends before it starts.")
    first, last = layout.sentence(event.span[0])
    cues = [timex for timex in sheet.note.timexes if first <= timex.span[0] < last or timex.id == event.anchor]
    for name, value in given.items():
        if value and not value.is_ordered:
            yield Finding("error", f"The most likely {name} lies outside its bounds.")
        elif value and (doubt := _too_sure(name, value, cues, sheet.note.zero)):
            yield Finding("warning", f"The {name}'s bounds are only {length(value.width)} apart{doubt}.")


def _too_sure(name: str, value: Bounded, cues: Sequence[Timex], zero: int) -> str | None:
    if name == "duration":
        is_tight = value.mode > _TIGHTEST and value.width < _SHARE_OF_A_LENGTH * value.mode
        is_stated = any(timex.type == "DURATION" for timex in cues)
        return ", and its sentence states no length" if is_tight and not is_stated else None
    if value.width < _TIGHTEST:
        return ", and even a stated time is less sure than that"
    if value.width < _TIGHTEST_WITHOUT_A_CLOCK and not any(timex.type == "TIME" for timex in cues):
        return ", and neither its sentence nor its anchor has a clock time"
    away = abs(value.mode - zero)
    has_a_day = any(timex.moment and timex.moment.has_day and not timex.role for timex in cues)
    if away > 6 * MONTH and value.width < _SHARE_OF_A_DISTANCE * away and not has_a_day:
        return f", for something {length(away)} away that has no date of its own"
    return None


def check_date(sheet: Sheet, timex: Timex) -> Iterator[Finding]:
    note, anchor = sheet.note, date_of(sheet, timex.anchor)
    if timex.role in (ADMISSION, DISCHARGE) and note.admitted and note.discharged and note.discharged < note.admitted:
        yield Finding("warning", "The discharge lies before the admission.")
    expected = counted_from(timex, anchor, is_dated=True) if anchor and timex.offset else None
    if expected and timex.moment and expected.order(timex.moment):
        yield Finding("warning", f"Its anchor and offset give {expected.value}, not {timex.value}.")
