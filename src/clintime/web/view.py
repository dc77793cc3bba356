"""What the page and the annotation tool both draw for one note: its mentions, placed and put into words."""

from collections.abc import Mapping
from typing import Any

from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, Event, Note, Timex
from clintime.time.bounded import Bounded
from clintime.time.minutes import midnight
from clintime.timelines.positions import positions
from clintime.web import wording

View = dict[str, Any]
_PARTS_OF_A_DAY = {"START": "morning", "MIDDLE": "afternoon", "END": "evening"}
_PARTS = {"START": "early", "MIDDLE": "middle", "END": "late"}
_HEDGES = {"APPROX": "about", "MORE": "more than", "LESS": "less than"}


def note_view(note: Note) -> View:
    """Times are minutes from the origin, which is minute `zero` since 1900."""
    places = {} if note.error else positions(note)
    names = wording.ROLE_NAMES | {mention.id: wording.quoted(mention) for mention in note.mentions}
    places |= {event.id: event.start for event in note.events if event.start}
    dates = {role: moment for role in NOTE_DATES if (moment := note.date_of(role))}
    marks = {role: moment.interval[0] - note.zero for role, moment in dates.items()}
    if not note.origin:
        marks = {role: _day_of(places[role], note) for role in (ADMISSION, DISCHARGE) if role in places}
    return {
        "id": note.id,
        "text": note.text,
        "model": note.model,
        "error": note.error,
        "warnings": note.warnings,
        "dated": note.origin is not None,
        "zero": note.zero,
        "marks": marks,
        "dates": {role: wording.calendar(moment) for role, moment in dates.items()},
        "events": [_event(event, note, names) for event in note.events],
        "timexes": [_timex(timex, note, names, places) for timex in note.timexes],
    }


def _day_of(place: Bounded, note: Note) -> int:
    return midnight(note.zero + place.mode) - note.zero


def _triple(value: Bounded | None) -> list[int] | None:
    return [value.mode, value.lower, value.upper] if value else None


def _event(event: Event, note: Note, names: Mapping[str, str]) -> View:
    start, duration, end = event.start, event.duration, event.end
    return {
        "id": event.id,
        "span": event.span,
        "text": event.text,
        "type": event.type,
        "negated": event.polarity == "NEG",
        "setAside": _set_aside(event),
        "modality": None if event.modality in (None, "FACTUAL") else event.modality,
        "anchor": event.anchor,
        "anchorName": names.get(event.anchor or ""),
        "start": _triple(start),
        "end": _triple(end),
        "when": wording.day(start, note) if start else "",
        "words": {
            "start": wording.bounded_point(start, note) if start else None,
            "duration": wording.bounded_length(duration) if duration else None,
            "end": wording.bounded_point(end, note) if end else None,
        },
    }


def _set_aside(event: Event) -> str | None:
    """Why the event is not something that the patient had. The page draws these hollow, and filters them together."""
    reasons = {
        "someone else's": event.subject == "OTHER",
        "in general": event.subject == "GENERAL",
        "allergen": event.allergy,
        "absent": event.polarity == "NEG",
    }
    return ", ".join(reason for reason, applies in reasons.items() if applies) or None


def _timex(timex: Timex, note: Note, names: Mapping[str, str], places: Mapping[str, Bounded]) -> View:
    # In a dated note, a value that was withheld must not come back by way of its anchor.
    place = places.get(timex.id) if timex.is_point and (timex.moment or not note.origin) else None
    if note.origin and timex.role == BIRTH and timex.moment:
        place = timex.moment.bounded().shifted(-note.zero)
    source = places.get(timex.anchor or "")
    return {
        "id": timex.id,
        "span": timex.span,
        "text": timex.text,
        "type": timex.type,
        "role": timex.role,
        "anchor": timex.anchor,
        "anchorName": names.get(timex.anchor or ""),
        "anchorAt": source.mode if source else None,
        "step": step(timex),
        "confidence": timex.confidence,
        "start": _triple(place),
        "when": wording.date(timex, place, note)
        if place
        else wording.calendar(timex.moment.day)
        if timex.moment
        else "",
        "value": _value(timex, place, note),
    }


def step(timex: Timex) -> str | None:
    """The arithmetic between an anchor and its date."""
    if not timex.anchor:
        return None
    size = wording.amount(timex.offset)
    if size and timex.relation != "EQUAL":
        return f"{'−' if timex.relation == 'BEFORE' else '+'} {size}"
    steps = {"EQUAL": "same day as" if size else "at", "BEFORE": "before", "AFTER": "after"}
    return steps.get(timex.relation or "", "near")


def _value(timex: Timex, place: Bounded | None, note: Note) -> str | None:
    if timex.type == "FREQUENCY":
        count, is_periodic, period = (timex.value or "").removeprefix("R").partition("P")
        parts = [f"{count} times" if count else "", f"every {wording.amount('P' + period)}" if is_periodic else ""]
        return ", ".join(filter(None, parts)).replace("every 1 ", "every ") or "repeatedly"
    moment = timex.moment
    if moment:
        words: str | None = wording.calendar(moment, weekday=True)
    else:
        words = wording.date(timex, place, note) if place else wording.amount(timex.value)
    if words and timex.mod in _PARTS and timex.is_point:
        return f"{words}, {(_PARTS if moment and not moment.has_day else _PARTS_OF_A_DAY)[timex.mod]}"
    return f"{_HEDGES[timex.mod]} {words}" if words and timex.mod in _HEDGES else words
