"""Rows of the OMOP Common Data Model's NOTE_NLP table (version 5.4), as CSV."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from importlib.metadata import version
from itertools import count
from typing import IO

from clintime.document.note import DISCHARGE, WRITTEN, Code, Event, Note, Span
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
_NO_CONCEPTS: Row = {name: _NO_MATCHING_CONCEPT for name in _COLUMNS if name.endswith("_concept_id")}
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


class NoteNlpWriter:
    """Numbers the rows, and fills in what they all share."""

    def __init__(self, stream: IO[str], first_id: int) -> None:
        self._stream, self._row_ids = stream, count(first_id)
        self.system = f"clintime {version('clintime')}"
        stream.write(csv_line(_COLUMNS))

    def write(self, rows: Iterable[Row]) -> None:
        for given in rows:
            row: Row = _NO_CONCEPTS | {"note_nlp_id": next(self._row_ids), "nlp_system": self.system} | given
            if row["note_nlp_id"] > _LARGEST_INTEGER:
                raise InputError("--first-id", f"note_nlp_id would pass {_LARGEST_INTEGER:,}, the table's largest")
            row |= {name: cut(row[name], width) for name, width in _WIDTHS.items()}
            self._stream.write(csv_line(map(row.get, _COLUMNS)))


def write_note_nlp(
    notes: Iterable[Note], stream: IO[str], warn: Warn, nlp_date: str | None = None, first_id: int = 1
) -> None:
    remarks, writer = Remarks(), NoteNlpWriter(stream, first_id)
    for position, note in enumerate(notes, 1):
        if not note.mentions:
            continue
        calendar = NoteCalendar.of(note)
        id_fits, own_date = _fits(note.id), _own_date(note, calendar)
        shared: Row = {
            # A positive stand-in would join these rows to some other patient's note.
            "note_id": int(note.id) if id_fits else -position,
            "nlp_system": f"{writer.system} ({note.model})" if note.model else writer.system,
            "nlp_date": nlp_date or own_date or _UNKNOWN_DATE,
        }
        if not id_fits:
            remarks.add(note.id, _STAND_IN_ID)
        if not nlp_date:
            remarks.add(note.id, _BORROWED_DATE if own_date else _NO_DATE)
        writer.write(shared | row for row in _mention_rows(note, calendar, id_fits))
    remarks.say(warn)


def concept_id(codes: Iterable[Code]) -> int:
    """That which the site's synonyms give under the system OMOP."""
    own = (int(code.code) for code in codes if code.system.upper() == "OMOP" and _fits(code.code))
    return next(own, _NO_MATCHING_CONCEPT)


def term(words: str, span: Span, text: str, modifiers: Row) -> Row:
    start, end = span
    return {
        "snippet": _one_line(text[max(start - _CONTEXT, 0) : end + _CONTEXT]),
        "offset": start,
        "lexical_variant": words if _one_line(words[: _WIDTHS["lexical_variant"]]) else _NO_WORDS,
        "term_modifiers": ",".join(f"{name}={_modifier(value)}" for name, value in modifiers.items()),
    }


def _fits(number: str) -> bool:
    return bool(_INTEGER.fullmatch(number)) and int(number) <= _LARGEST_INTEGER


def _own_date(note: Note, calendar: NoteCalendar) -> str | None:
    if stated := note.date_of(WRITTEN) or note.date_of(DISCHARGE):
        return stated.datetime.date().isoformat()
    origin = calendar.at(0)
    return origin.date().isoformat() if origin else None


def _mention_rows(note: Note, calendar: NoteCalendar, id_fits: bool) -> Iterator[Row]:
    given = {"note": None if id_fits else note.id, "patient": note.patient, "encounter": note.encounter}
    for mention in in_text_order(note):
        modifiers = {"schema": VERSION, "length": mention.span[1] - mention.span[0]} | findings(mention, calendar)
        row = term(
            mention.text, mention.span, note.text, modifiers | {name: value for name, value in given.items() if value}
        )
        if isinstance(mention, Event):
            row |= {"term_exists": _exists(mention), "term_temporal": _temporal(mention, calendar)}
            row["note_nlp_concept_id"] = concept_id(mention.codes)
        yield row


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


def cut(text: str, width: int) -> str:
    """The apostrophe of an inert cell takes a place too."""
    text = text[:width]
    return text if len(inert(text)) <= width else text[:-1]
