"""Mark a mention, change its words, or remove it."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from clintime.document.note import Event, Note, Span, Timex
from clintime.formats.annotation_file import Sheet
from clintime.web.annotation.drafts import event_id, span_id
from clintime.web.annotation.refusals import EditError
from clintime.web.annotation.sheets import without_label


class Add(BaseModel):
    do: Literal["add"]
    kind: Literal["event", "date"]
    span: Span


class SetSpan(BaseModel):
    do: Literal["span"]
    id: str
    span: Span


class Remove(BaseModel):
    do: Literal["remove"]
    id: str


def add(sheet: Sheet, edit: Add, given: Note) -> tuple[Sheet, str]:
    """Also gives the new mention's id."""
    note, is_event = sheet.note, edit.kind == "event"
    span, words = _free_span(sheet, edit.span, is_event)
    if is_event:
        name = _event_id(sheet, span, given)
        event = Event(name, span, words, "OCCURRENCE", "POS", "FACTUAL", subject="PATIENT", allergy=False)
        return _in_text_order(replace(sheet, note=replace(note, events=(*note.events, event)))), name
    date = Timex(_unused(sheet, f"T{span[0]}_{span[1]}"), span, words, "DATE")
    # A duration on the same words was a misreading of this date, which takes over what counted from it.
    misread = [timex.id for timex in note.timexes if timex.span == span]
    timexes = (*(timex for timex in note.timexes if timex.id not in misread), date)
    sheet = replace(sheet, note=replace(note, timexes=timexes))
    for name in misread:
        sheet = _renamed(sheet, name, date.id)
    return _in_text_order(sheet), date.id


def set_span(sheet: Sheet, mention: Event | Timex, edit: SetSpan, given: Note) -> tuple[Sheet, str]:
    """Its label and links are kept. An id that names the old span is changed to name the new, and is also given."""
    span, words = _free_span(sheet, edit.span, isinstance(mention, Event))
    note = replace(
        sheet.note,
        timexes=tuple(replace(t, span=span, text=words) if t.id == mention.id else t for t in sheet.note.timexes),
        events=tuple(replace(e, span=span, text=words) if e.id == mention.id else e for e in sheet.note.events),
    )
    name = _event_id(sheet, span, given) if mention.id == span_id(mention.span) else mention.id
    return _in_text_order(_renamed(replace(sheet, note=note), mention.id, name)), name


def remove(sheet: Sheet, name: str) -> Sheet:
    """What counted from it keeps its time, and loses its anchor."""
    timexes = tuple(
        replace(timex, anchor=None, relation=None, offset=None) if timex.anchor == name else timex
        for timex in sheet.note.timexes
        if timex.id != name
    )
    events = tuple(replace(e, anchor=None) if e.anchor == name else e for e in sheet.note.events if e.id != name)
    return without_label(replace(sheet, note=replace(sheet.note, timexes=timexes, events=events)), name)


def _free_span(sheet: Sheet, selected: Span, is_event: bool) -> tuple[Span, str]:
    """The selection without the space around it, and its words."""
    note, (first, last) = sheet.note, selected
    words = note.text[first:last] if 0 <= first < last <= len(note.text) else ""
    if not words.strip():
        raise EditError("Select some words of the note first")
    first += len(words) - len(words.lstrip())
    span, words = (first, first + len(words.strip())), words.strip()
    peers = note.events if is_event else tuple(timex for timex in note.timexes if timex.is_point)
    if any(peer.span == span for peer in peers):
        raise EditError(f"“{words}” is marked already")
    return span, words


def _event_id(sheet: Sheet, span: Span, given: Note) -> str:
    """A given id stays with its event when that moves to other words, and so may be taken."""
    name = event_id(span, given)
    return _unused(sheet, span_id(span)) if name in sheet.mentions else name


def _unused(sheet: Sheet, name: str) -> str:
    while name in sheet.mentions:
        name += "_"
    return name


def _renamed(sheet: Sheet, old: str, new: str) -> Sheet:
    def rename(name: str) -> str:
        return new if name == old else name

    note = replace(
        sheet.note,
        timexes=tuple(replace(t, id=rename(t.id), anchor=t.anchor and rename(t.anchor)) for t in sheet.note.timexes),
        events=tuple(replace(e, id=rename(e.id), anchor=e.anchor and rename(e.anchor)) for e in sheet.note.events),
    )
    return replace(
        sheet,
        note=note,
        confirmed={rename(name): label for name, label in sheet.confirmed.items()},
        suggested={rename(name): label for name, label in sheet.suggested.items()},
        checked=frozenset(map(rename, sheet.checked)),
        pinned=frozenset((rename(name), part) for name, part in sheet.pinned),
    )


def _in_text_order(sheet: Sheet) -> Sheet:
    timexes = tuple(sorted(sheet.note.timexes, key=lambda timex: timex.span))
    events = tuple(sorted(sheet.note.events, key=lambda event: event.span))
    return replace(sheet, note=replace(sheet.note, timexes=timexes, events=events))
