"""Read a marked-up note into a gold `Note`, reporting every faulty label at once."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from clintime.document.gold import DAY_ZERO, DAY_ZERO_DATE, INDEX_EVENT
from clintime.document.note import Note
from clintime.formats.markup.checks import check_against_text
from clintime.formats.markup.labels import INDEX, ROLES, Labels
from clintime.formats.markup.quantities import AMOUNT, read_amount
from clintime.formats.markup.syntax import LabelError, MarkedText, split_markup
from clintime.problems import InputError
from clintime.time.minutes import NOON, WEEK, midnight
from clintime.time.moment import Moment, Precision
from clintime.time.timing import Timing

KINDS = (
    *("discharge", "admission", "progress", "consult", "emergency", "clinic", "case-report"),
    *("operative", "nursing", "radiology", "telephone"),
)
_PREGNANCY = 42 * WEEK
_DESCRIPTION = ("kind", "specialty", "voice", "writer")


class MarkupError(InputError):
    """Every fault of one file, a line each."""

    def __init__(self, faults: list[InputError]) -> None:
        super().__init__(faults[0].source, faults[0].cause, faults[0].line)
        self.args = ("\n".join(map(str, faults)),)
        self.faults = faults

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.faults,)


def read_markup(path: Path) -> Note:
    try:
        source = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(path, f"byte {error.start} is not UTF-8") from None
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
    return parse_markup(source, path.stem, str(path))


def parse_markup(source: str, note_id: str, name: str) -> Note:
    return labelled_note(split_markup(source, name), note_id, name)


def labelled_note(marked: MarkedText, note_id: str, name: str) -> Note:
    """`name` is the file's, for messages."""
    _check_header(marked, name)
    labels = Labels(marked)
    try:
        first_day = labels.place("now")
        places = {role: labels.place(role) for role in ROLES if labels.defines(role)}
    except LabelError as error:
        raise InputError(name, f"in `adm`, `dis` or `doc`, one of which every note needs: {error}") from None
    faults, timexes, events = [], [], []
    if "adm" in places and "dis" in places and places["dis"].moment.order(places["adm"].moment) < 0:
        faults.append(InputError(name, "`dis` lies before `adm`"))
    if len({place.on_calendar for place in places.values()}) > 1 or sum(_is_bare(marked, role) for role in ROLES) > 1:
        faults.append(InputError(name, "only a note with no date has a bare `?`, and only once: write `? adm+4d`"))
    conception = _conception(marked, first_day.bounds.mode, name)
    for mark in marked.marks:
        try:
            if mark in labels.timex_marks:
                timexes.append(labels.timex(mark))
                check_against_text(timexes[-1])
            else:
                event, label = labels.event(mark)
                timing = label.timing() if label else None
                if timing and conception is not None and event.subject == "PATIENT":
                    timing = _within_life(timing, conception)
                events.append(event.timed(timing, label.inferred if label else None))
        except LabelError as error:
            faults.append(InputError(name, f"{mark.text!r}: {error}", mark.line))
    if faults:
        raise MarkupError(faults)
    dates = {role: place.moment.day.value for role, place in places.items() if place.known and place.moment.has_day}
    note = Note(
        note_id,
        marked.text,
        admitted=dates.get("adm"),
        discharged=dates.get("dis"),
        written=dates.get("doc"),
        timexes=tuple(timexes),
        meta={key: marked.header[key] for key in (*_DESCRIPTION, "dates") if key in marked.header},
    ).with_origin()
    if note.origin and not first_day.on_calendar:
        raise InputError(name, "the text has a full date, so `?` needs an estimate, as in `adm: ? 2016-07-15`")
    zero = note.zero if note.origin else midnight(first_day.bounds.mode) + NOON
    timed = (event.timed(event.timing and event.timing.shifted(-zero), event.inferred) for event in events)
    meta, noon = note.meta, midnight(first_day.bounds.mode) + NOON
    if marked.version > 1:
        meta = meta | _day_zero(labels, noon - zero, name)
        meta |= {DAY_ZERO_DATE: Moment(noon, Precision.DAY).value} if first_day.on_calendar else {}
    return replace(note, events=tuple(timed), meta=meta)


def _day_zero(labels: Labels, noon: int, name: str) -> dict[str, str]:
    marks = [mark for mark in labels.event_marks if INDEX in mark.words]
    if len(marks) > 1:
        raise InputError(name, f"only one event is the `{INDEX}` encounter", marks[1].line)
    return {DAY_ZERO: str(noon)} | ({INDEX_EVENT: labels.event(marks[0])[0].id} if marks else {})


def _conception(marked: MarkedText, day_zero: int, name: str) -> int | None:
    """The earliest that it can have been. Someone of 54 may be all but 55."""
    if (age := marked.header.get("age")) is None:
        return None
    if not re.fullmatch(AMOUNT, age):
        raise InputError(name, "`age` is the patient's on day 0, such as 54y, 3mo or 0d")
    amount = read_amount(age)
    return day_zero - amount.minutes - int(amount.unit.value) - _PREGNANCY


def _within_life(timing: Timing, conception: int) -> Timing:
    """Bounds such as those of `past` reach back further than a young patient's life does."""
    if timing.start.mode < conception:
        raise LabelError("it starts before the patient was conceived")
    return replace(timing, start=replace(timing.start, lower=max(timing.start.lower, conception)))


def _is_bare(marked: MarkedText, role: str) -> bool:
    return marked.header.get(role) == "?" or any(mark.name == role and mark.words == ("?",) for mark in marked.marks)


def _check_header(marked: MarkedText, name: str) -> None:
    if missing := [key for key in _DESCRIPTION if key not in marked.header]:
        raise InputError(name, f"the header lacks {', '.join(missing)}")
    if unknown := [key for key in marked.header if key not in (*_DESCRIPTION, *ROLES, "age", "dates")]:
        raise InputError(name, f"unknown header key {unknown[0]!r}")
    if marked.header.get("dates", "given") != "given":
        raise InputError(name, "`dates: given` says that the note's dates come beside its text; it has no other value")
    if marked.header["kind"] not in KINDS:
        raise InputError(name, f"`kind` is one of {', '.join(KINDS)}")
