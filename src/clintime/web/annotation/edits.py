"""The changes that the page asks for. Each gives a new sheet, and none writes anything."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from clintime.document.layout import Layout
from clintime.document.note import ADMISSION, NOTE_DATES, Event, Note, Relation, Timex, relation_of
from clintime.formats.annotation_file import Sheet
from clintime.time.amount import SAME_DAY, Amount, Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.time.moment import Moment, Precision
from clintime.time.timing import Component, TimeLabel
from clintime.web.annotation import anchors, entry
from clintime.web.annotation.drafts import event_id

_BLANK = ("", "", "")
_CLOCK = re.compile(r"\d\d?:\d\d")


class SetEvent(BaseModel):
    do: Literal["event"]
    id: str
    start: entry.Cells = _BLANK
    duration: entry.Cells = _BLANK
    end: entry.Cells = _BLANK
    anchor: str | None = None
    moved_from: str | None = None
    """The anchor that the typed dates were meant for, when another has just been chosen."""
    type: Literal["PROBLEM", "TEST", "TREATMENT", "CLINICAL_DEPT", "EVIDENTIAL", "OCCURRENCE"] = "OCCURRENCE"
    polarity: Literal["POS", "NEG"] = "POS"
    modality: Literal["FACTUAL", "POSSIBLE", "CONDITIONAL", "HYPOTHETICAL", "PROPOSED"] = "FACTUAL"


class SetDate(BaseModel):
    do: Literal["date"]
    id: str
    """A time expression's, or the name of one of the note's own dates."""
    value: str = ""
    anchor: str | None = None
    relation: Relation | None = None
    offset: str = ""
    role: Literal["ADMISSION", "DISCHARGE", "WRITTEN", "BIRTH"] | None = None


class Add(BaseModel):
    do: Literal["add"]
    kind: Literal["event", "date"]
    span: tuple[int, int]


class Remove(BaseModel):
    do: Literal["remove"]
    id: str


Edit = Annotated[SetEvent | SetDate | Add | Remove, Field(discriminator="do")]


class EditError(ValueError):
    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Edited:
    sheet: Sheet
    id: str


def apply(sheet: Sheet, edit: Edit, given: Note, layout: Layout) -> Edited:
    """`given` is the note as the input has it."""
    if isinstance(edit, Add):
        return _add(sheet, edit, given)
    found = sheet.mentions.get(edit.id)
    if isinstance(edit, SetEvent) and isinstance(found, Event):
        changed = _set_event(sheet, found, edit, layout)
    elif isinstance(edit, SetDate) and isinstance(found, Timex) and found.is_point:
        changed = _set_date(sheet, found, edit)
    elif isinstance(edit, SetDate) and edit.id in NOTE_DATES:
        changed = _set_note_date(sheet, edit)
    elif isinstance(edit, Remove) and found:
        changed = _remove(sheet, edit.id)
    else:
        raise EditError("That mention is no longer in the note")
    return Edited(anchors.followed(sheet, changed, edit.id), edit.id)


@contextmanager
def _field(name: str) -> Iterator[None]:
    try:
        yield
    except entry.EntryError as error:
        raise EditError(str(error), f"{name}.{error.cell}") from None


def _check_anchor(sheet: Sheet, name: str, anchor: str | None) -> None:
    if anchor and anchor not in NOTE_DATES and not sheet.mentions.get(anchor):
        raise EditError("That anchor is no longer in the note", "anchor")
    if name in anchors.chain(sheet, anchor):
        raise EditError("That anchor itself counts from this mention", "anchor")


def _set_event(sheet: Sheet, event: Event, edit: SetEvent, layout: Layout) -> Sheet:
    _check_anchor(sheet, event.id, anchor := edit.anchor)
    shift = anchors.distance(anchors.moment_of(sheet, edit.moved_from), anchors.moment_of(sheet, anchor))

    def point(component: Component, cells: entry.Cells) -> Bounded | None:
        nonlocal anchor
        if not "".join(cells).strip():
            return None
        with _field(component):
            try:
                return entry.read_point(cells, None, bool(sheet.note.origin)).shifted(shift)
            except entry.NeedsAnchorError:
                anchor = anchor or _nearest_date(sheet, event, layout)
                return entry.read_point(cells, anchors.place_of(sheet, anchor), bool(sheet.note.origin))

    with _field("duration"):
        duration = entry.read_duration(edit.duration) if "".join(edit.duration).strip() else None
    start = point("start", edit.start)
    if start and _CLOCK.fullmatch(edit.end[0].strip()):
        with _field("end"):
            # The first time that the clock shows this after the start.
            is_overnight = entry.read_clock(edit.end[0]) < start.mode % DAY
            end: Bounded | None = entry.read_point(edit.end, start.shifted(DAY * is_overnight), bool(sheet.note.origin))
    else:
        end = point("end", edit.end)
    label = TimeLabel(start, duration, end)
    if label.start and label.duration and label.end:
        raise EditError("Give two of start, duration and end; the third follows from them", "end.0")
    event = replace(event, anchor=anchor, type=edit.type, polarity=edit.polarity, modality=edit.modality)
    note = replace(sheet.note, events=tuple(event if old.id == event.id else old for old in sheet.note.events))
    sheet = _forgetting(replace(sheet, note=note), event.id)
    return sheet if label == TimeLabel() else replace(sheet, confirmed=sheet.confirmed | {event.id: label})


def _nearest_date(sheet: Sheet, event: Event, layout: Layout) -> str:
    """The closest in its sentence; else the last one before it."""
    first, last = layout.sentence(event.span[0])
    dates = [timex for timex in sheet.note.timexes if timex.is_point and timex.span[0] < last]
    dates.sort(key=lambda timex: (timex.span[0] < first, abs(timex.span[0] - event.span[0])))
    usable = (t.id for t in dates if anchors.moment_of(sheet, t.id) and event.id not in anchors.chain(sheet, t.id))
    return next(usable, ADMISSION)


def _read_value(text: str) -> Moment:
    if not (moment := Moment.parse(text)):
        raise EditError(f"“{text}” is not a date such as 2020-03-14, 2020-03 or 2020-03-14 09:30", "value.0")
    return moment


def _read_offset(edit: SetDate) -> Amount | None:
    if edit.relation == "EQUAL":
        return SAME_DAY
    if not edit.offset.strip():
        return None
    with _field("offset"):
        (number, size), *more = entry.terms(edit.offset)
    if more:
        raise EditError("An offset has one unit, as in 36h or 2.5d", "offset.0")
    if not edit.relation:
        raise EditError("Say whether it lies before or after its anchor", "relation")
    return Amount(number, Unit(size))


def _set_date(sheet: Sheet, old: Timex, edit: SetDate) -> Sheet:
    """A typed date decides the relation. Without one, the anchor, relation and offset decide the date."""
    others = [replace(timex, role=None) if edit.role == timex.role else timex for timex in sheet.note.timexes]
    note = replace(sheet.note, timexes=tuple(replace(t, role=edit.role) if t.id == old.id else t for t in others))
    if old.role in NOTE_DATES and old.role != edit.role:
        note = anchors.with_note_date(note, old.role, None)
    sheet = replace(sheet, note=note, checked=sheet.checked | {old.id})
    _check_anchor(sheet, old.id, edit.anchor)
    offset, source = _read_offset(edit) if edit.anchor else None, anchors.moment_of(sheet, edit.anchor)
    timex = replace(
        old,
        role=edit.role,
        anchor=edit.anchor,
        relation=edit.relation if edit.anchor else None,
        offset=offset.iso if offset else None,
        relative=bool(edit.anchor or old.relative),
        confidence=None,
        value=None,
    )
    typed, moment = edit.value.strip(), None
    if typed and typed != "?" and not _CLOCK.fullmatch(typed):
        moment = _read_value(typed)
        if source and note.origin:
            timex = _related(timex, moment, source)
    elif typed != "?" and source and note.origin:
        with _field("value"):
            moment = anchors.counted_from(timex, source, True, entry.read_clock(typed) if typed else None)
        timex = _related(timex, moment, source) if moment and not offset else timex
    if moment:
        timex = replace(timex, value=moment.value, type="TIME" if moment.precision is Precision.MINUTE else "DATE")
    return anchors.with_timex(sheet, timex)


def _related(timex: Timex, moment: Moment, source: Moment) -> Timex:
    """Keep an offset that gives this date, and count again one that does not."""
    counted = anchors.counted_from(timex, source, is_dated=True)
    if timex.offset and counted and not counted.order(moment):
        return timex
    days = anchors.distance(source.day, moment.day) // DAY
    is_counted = timex.offset or not timex.form  # "12/30" and "Easter" have an anchor and no offset.
    offset = Amount(days, Unit.DAY).iso if is_counted and moment.has_day and source.has_day else None
    return replace(timex, relation=relation_of(moment.order(source)), offset=offset)


def _set_note_date(sheet: Sheet, edit: SetDate) -> Sheet:
    moment = _read_value(edit.value) if edit.value.strip() else None
    if moment and not moment.has_day:
        raise EditError("The note's own dates need a day, as in 2020-03-14", "value.0")
    timexes = tuple(replace(timex, role=None) if timex.role == edit.id else timex for timex in sheet.note.timexes)
    return replace(sheet, note=anchors.with_note_date(replace(sheet.note, timexes=timexes), edit.id, moment))


def _add(sheet: Sheet, edit: Add, given: Note) -> Edited:
    note, (first, last) = sheet.note, edit.span
    words = note.text[first:last] if 0 <= first < last <= len(note.text) else ""
    if not words.strip():
        raise EditError("Select some words of the note first")
    first += len(words) - len(words.lstrip())
    span, words = (first, first + len(words.strip())), words.strip()
    name = event_id(span, given) if edit.kind == "event" else f"T{span[0]}_{span[1]}"
    peers = note.events if edit.kind == "event" else tuple(timex for timex in note.timexes if timex.is_point)
    if sheet.mentions.get(name) or any(peer.span == span for peer in peers):
        raise EditError(f"“{words}” is marked already")
    if edit.kind == "event":
        events = (*note.events, Event(name, span, words, "OCCURRENCE", "POS", "FACTUAL"))
        return Edited(replace(sheet, note=replace(note, events=tuple(sorted(events, key=lambda e: e.span)))), name)
    # A duration on the same words was a misreading of this date.
    timexes = (*(timex for timex in note.timexes if timex.span != span), Timex(name, span, words, "DATE"))
    return Edited(replace(sheet, note=replace(note, timexes=tuple(sorted(timexes, key=lambda t: t.span)))), name)


def _remove(sheet: Sheet, name: str) -> Sheet:
    """What counted from it keeps its time, and loses its anchor."""
    timexes = tuple(
        replace(timex, anchor=None, relation=None, offset=None) if timex.anchor == name else timex
        for timex in sheet.note.timexes
        if timex.id != name
    )
    events = tuple(replace(e, anchor=None) if e.anchor == name else e for e in sheet.note.events if e.id != name)
    return _forgetting(replace(sheet, note=replace(sheet.note, timexes=timexes, events=events).with_origin()), name)


def _forgetting(sheet: Sheet, name: str) -> Sheet:
    confirmed, suggested = (
        {key: label for key, label in labels.items() if key != name} for labels in (sheet.confirmed, sheet.suggested)
    )
    return replace(sheet, confirmed=confirmed, suggested=suggested, checked=sheet.checked - {name})
