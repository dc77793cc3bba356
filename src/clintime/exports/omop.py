"""Rows of the OMOP Common Data Model's NOTE_NLP table (version 5.4), as CSV."""

import re
from collections.abc import Iterable
from dataclasses import replace
from importlib.metadata import version
from itertools import count
from typing import IO

from clintime.document.note import DISCHARGE, WRITTEN, Event, Note, Timex
from clintime.exports.cells import csv_line, inert, storable
from clintime.exports.note_calendar import NoteCalendar
from clintime.exports.remarks import Remarks, Warn
from clintime.exports.rows import VERSION, Row, findings, in_text_order, spelled
from clintime.problems import InputError

_COLUMNS = (
    *("note_nlp_id", "note_id", "section_concept_id", "snippet", "offset", "lexical_variant", "note_nlp_concept_id"),
    *("note_nlp_source_concept_id", "nlp_system", "nlp_date", "nlp_datetime", "term_exists", "term_temporal"),
    "term_modifiers",
)
_WIDTHS = {"snippet": 250, "lexical_variant": 250, "nlp_system": 250, "term_modifiers": 2000}
_NO_MATCHING_CONCEPT = 0
_CONTEXT = 60
_INTEGER = re.compile(r"0|[1-9][0-9]{0,9}")
_LARGEST_INTEGER = 2**31 - 1
_UNKNOWN_DATE = "1970-01-01"
"""What the model's own vocabulary tables write where a date is required and not known."""
_NO_WORDS = "[no text]"
_ESCAPES = str.maketrans({"%": "%25", ",": "%2C", "=": "%3D"})

_STAND_IN_ID = "the id is no 32-bit whole number, so note_id is a negative stand-in, and term_modifiers has the id"
_BORROWED_DATE = "nlp_date is the note's own date; `clintime export --nlp-date` gives the day of processing"
_NO_DATE = f"undated, so nlp_date is the stand-in {_UNKNOWN_DATE}; `clintime export --nlp-date` gives the real one"


def write_note_nlp(
    notes: Iterable[Note], stream: IO[str], warn: Warn, nlp_date: str | None = None, first_id: int = 1
) -> None:
    row_ids, remarks, system = count(first_id), Remarks(), f"clintime {version('clintime')}"
    stream.write(csv_line(_COLUMNS))
    for position, note in enumerate(notes, 1):
        if not note.mentions:
            continue
        calendar = NoteCalendar.of(note)
        id_fits = bool(_INTEGER.fullmatch(note.id)) and int(note.id) <= _LARGEST_INTEGER
        own_date = _own_date(note, calendar)
        shared: Row = {
            # A positive stand-in would join these rows to some other patient's note.
            "note_id": int(note.id) if id_fits else -position,
            "nlp_system": f"{system} ({note.model})" if note.model else system,
            "nlp_date": nlp_date or own_date or _UNKNOWN_DATE,
            **dict.fromkeys((name for name in _COLUMNS if name.endswith("_concept_id")), _NO_MATCHING_CONCEPT),
        }
        if not id_fits:
            remarks.add(note, _STAND_IN_ID)
        if not nlp_date:
            remarks.add(note, _BORROWED_DATE if own_date else _NO_DATE)
        for mention in in_text_order(note):
            row: Row = shared | {"note_nlp_id": next(row_ids)} | _term(mention, note, calendar, id_fits)
            if row["note_nlp_id"] > _LARGEST_INTEGER:
                raise InputError("--first-id", f"note_nlp_id would pass {_LARGEST_INTEGER:,}, the table's largest")
            row |= {name: _cut(row[name], width) for name, width in _WIDTHS.items()}
            stream.write(csv_line(map(row.get, _COLUMNS)))
    remarks.say(warn)


def _own_date(note: Note, calendar: NoteCalendar) -> str | None:
    if stated := note.date_of(WRITTEN) or note.date_of(DISCHARGE):
        return stated.datetime.date().isoformat()
    origin = calendar.at(0)
    return origin.date().isoformat() if origin else None


def _term(mention: Timex | Event, note: Note, calendar: NoteCalendar, id_fits: bool) -> Row:
    start, end = mention.span
    modifiers = {"schema": VERSION, "length": end - start} | findings(mention, calendar)
    modifiers |= {} if id_fits else {"note": note.id}
    row = {
        "snippet": _one_line(note.text[max(start - _CONTEXT, 0) : end + _CONTEXT]),
        "offset": start,
        "lexical_variant": mention.text if _one_line(mention.text[: _WIDTHS["lexical_variant"]]) else _NO_WORDS,
        "term_modifiers": ",".join(f"{name}={_modifier(value)}" for name, value in modifiers.items()),
    }
    if isinstance(mention, Event):
        row |= {"term_exists": _exists(mention), "term_temporal": _temporal(mention, calendar)}
    return row


def _modifier(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(spelled(value)).translate(_ESCAPES)


def _exists(event: Event) -> str | None:
    """Whether the patient has or had it. What is only possible is neither."""
    if event.is_fact:
        return "Y"
    return None if event.modality == "POSSIBLE" and replace(event, modality="FACTUAL").is_fact else "N"


def _temporal(event: Event, calendar: NoteCalendar) -> str | None:
    """The model counts as past what is over before the note's date. It has no word for the future."""
    if not event.start or calendar.today is None or (calendar.last is not None and event.start.mode > calendar.last):
        return None
    return "past" if (event.end or event.start).mode < calendar.today else "present"


def _one_line(text: str) -> str:
    return " ".join(storable(text).split())


def _cut(text: str, width: int) -> str:
    """The apostrophe of an inert cell takes a place too."""
    text = text[:width]
    return text if len(inert(text)) <= width else text[:-1]
