"""Rows of the OMOP Common Data Model's NOTE_NLP table (version 5.4), as CSV."""

import re
from collections.abc import Iterable
from importlib.metadata import version
from itertools import count
from typing import IO

from clintime.document.note import DISCHARGE, WRITTEN, Event, Note, Timex
from clintime.exports.cells import csv_line, inert, storable
from clintime.exports.note_calendar import NoteCalendar
from clintime.exports.remarks import Remarks, Warn
from clintime.exports.rows import VERSION, Row, findings, in_text_order, spelled

_COLUMNS = (
    *("note_nlp_id", "note_id", "section_concept_id", "snippet", "offset", "lexical_variant", "note_nlp_concept_id"),
    *("note_nlp_source_concept_id", "nlp_system", "nlp_date", "nlp_datetime", "term_exists", "term_temporal"),
    "term_modifiers",
)
_WIDTHS = {"snippet": 250, "lexical_variant": 250, "nlp_system": 250, "term_modifiers": 2000}
_NO_MATCHING_CONCEPT = 0
_CONTEXT = 60
_INTEGER = re.compile(r"0|[1-9][0-9]{0,17}")
_ESCAPES = str.maketrans({"%": "%25", ",": "%2C", "=": "%3D"})

_STAND_IN_ID = "the id is not a whole number, so note_id is a negative stand-in, and term_modifiers has the id"
_BORROWED_DATE = "nlp_date is the note's own date; `clintime export --nlp-date` gives the day of processing"
_NO_DATE = "undated, so nlp_date is empty, though the table requires it; give it with `clintime export --nlp-date`"


def write_note_nlp(
    notes: Iterable[Note], stream: IO[str], warn: Warn, nlp_date: str | None = None, first_id: int = 1
) -> None:
    row_ids, remarks, system = count(first_id), Remarks(), f"clintime {version('clintime')}"
    stream.write(csv_line(_COLUMNS))
    for position, note in enumerate(notes, 1):
        if not note.mentions:
            continue
        calendar, has_a_key = NoteCalendar.of(note), bool(_INTEGER.fullmatch(note.id))
        shared: Row = {
            # A positive stand-in would join these rows to some other patient's note.
            "note_id": int(note.id) if has_a_key else -position,
            "nlp_system": f"{system} ({note.model})" if note.model else system,
            "nlp_date": nlp_date or _own_date(note, calendar),
            **dict.fromkeys((name for name in _COLUMNS if name.endswith("_concept_id")), _NO_MATCHING_CONCEPT),
        }
        if not has_a_key:
            remarks.add(note, _STAND_IN_ID)
        if not nlp_date:
            remarks.add(note, _BORROWED_DATE if shared["nlp_date"] else _NO_DATE)
        for mention in in_text_order(note):
            row: Row = shared | {"note_nlp_id": next(row_ids)} | _term(mention, note, calendar, has_a_key)
            row |= {name: _cut(row[name], width) for name, width in _WIDTHS.items()}
            stream.write(csv_line(map(row.get, _COLUMNS)))
    remarks.say(warn)


def _own_date(note: Note, calendar: NoteCalendar) -> str | None:
    if stated := note.date_of(WRITTEN) or note.date_of(DISCHARGE):
        return stated.datetime.date().isoformat()
    origin = calendar.at(0)
    return origin.date().isoformat() if origin else None


def _term(mention: Timex | Event, note: Note, calendar: NoteCalendar, has_a_key: bool) -> Row:
    start, end = mention.span
    modifiers = {"schema": VERSION, "length": end - start} | findings(mention, calendar)
    modifiers |= {} if has_a_key else {"note": note.id}
    row = {
        "snippet": _one_line(note.text[max(start - _CONTEXT, 0) : end + _CONTEXT]),
        "offset": start,
        "lexical_variant": mention.text or " ",
        "term_modifiers": ",".join(
            f"{name}={str(spelled(value)).translate(_ESCAPES)}" for name, value in modifiers.items()
        ),
    }
    if isinstance(mention, Event):
        row |= {"term_exists": _exists(mention), "term_temporal": _temporal(mention, calendar)}
    return row


def _exists(event: Event) -> str | None:
    """Whether the patient has or had it. What is only possible is neither."""
    if event.polarity == "NEG" or event.modality not in (None, "FACTUAL", "POSSIBLE"):
        return "N"
    return None if event.modality == "POSSIBLE" else "Y"


def _temporal(event: Event, calendar: NoteCalendar) -> str | None:
    """The table has no word for the future."""
    if not event.start or calendar.first is None or (calendar.last is not None and event.start.mode > calendar.last):
        return None
    return "past" if (event.end or event.start).mode < calendar.first else "present"


def _one_line(text: str) -> str:
    return " ".join(storable(text).split())


def _cut(text: str, width: int) -> str:
    """The apostrophe of an inert cell takes a place too."""
    text = text[:width]
    return text if len(inert(text)) <= width else text[:-1]
