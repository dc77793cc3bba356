"""A note as flat rows, one for each mention, and those rows as CSV. Flat Parquet, OMOP and FHIR use the same names."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import IO, Any

from clintime.document.note import Code, Event, Note, Timex
from clintime.exports.cells import csv_line
from clintime.exports.note_calendar import NoteCalendar
from clintime.time.bounded import Bounded
from clintime.time.mode_only import ModeOnly

Row = dict[str, Any]

VERSION = 1
PARTS = {"mode": "", "lower": "_lower", "upper": "_upper"}
_OF_TIMEXES = ("value", "mod", "relation", "offset", "confidence", "role")
_OF_EVENTS = ("polarity", "modality", "subject", "allergy", "is_fact", "stated", "concept")
TIMES = tuple(component + suffix for component in ("start", "end") for suffix in PARTS.values())
MINUTES = tuple(f"{name}{suffix}_minutes" for name in ("duration", "start", "end") for suffix in PARTS.values())
# A new column goes last, so that programs which read by position keep working.
COLUMNS = (
    *("note", "kind", "id", "span_start", "span_end", "text", "type", "polarity", "modality", "anchor"),
    *(*_OF_TIMEXES, *TIMES, *MINUTES, "origin", "model", "error", "schema"),
    *("subject", "allergy", "is_fact", "patient", "encounter", "stated", "concept", "codes"),
)


def write_csv(notes: Iterable[Note], stream: IO[str]) -> None:
    write_rows((row for note in notes for row in note_rows(note)), COLUMNS, stream)


def write_rows(rows: Iterable[Row], columns: Sequence[str], stream: IO[str]) -> None:
    stream.write(csv_line(columns))
    # With a space in place of the T, spreadsheets read a time as one.
    stream.writelines(csv_line(spelled(row.get(name), " ") for name in columns) for row in rows)


def codes_cell(codes: Iterable[Code]) -> str | None:
    """Each code as `system|code`, which is how FHIR searches write it, with a semicolon between two."""
    return ";".join(f"{code.system}|{code.code}" for code in codes) or None


def is_the_patients(event: Event) -> bool:
    """An event with no subject, as in an older record, counts as the patient's."""
    return event.subject in (None, "PATIENT")


def patients_own_events(note: Note) -> tuple[Event, ...]:
    """For formats that have no way to say whose an event is, or that it is only an allergen."""
    return tuple(event for event in note.events if is_the_patients(event) and not event.allergy)


def parts(value: Bounded | None) -> dict[str, int]:
    """Those of mode, lower and upper that were predicted."""
    if value is None:
        return {}
    return {"mode": value.mode} if isinstance(value, ModeOnly) else {part: getattr(value, part) for part in PARTS}


def in_text_order(note: Note) -> list[Timex | Event]:
    return sorted(note.mentions, key=lambda mention: mention.span)


def findings(mention: Timex | Event, calendar: NoteCalendar) -> Row:
    """What was found out about a mention, without the fields that are null."""
    is_an_event = isinstance(mention, Event)
    row: Row = {"kind": "event" if is_an_event else "timex", "id": mention.id, "type": mention.type}
    row |= {name: getattr(mention, name) for name in (*(_OF_EVENTS if is_an_event else _OF_TIMEXES), "anchor")}
    row["codes"] = codes_cell(getattr(mention, "codes", ()))
    for component in ("start", "duration", "end"):
        for part, minute in parts(getattr(mention, component, None)).items():
            name = component + PARTS[part]
            row[name] = None if component == "duration" else calendar.at(minute)
            row[f"{name}_minutes"] = minute
    if row.get("start_minutes", row.get("end_minutes")) is not None:
        row["origin"] = calendar.at(0)
    return {name: value for name, value in row.items() if value is not None}


def note_rows(note: Note) -> Iterator[Row]:
    """A note that failed, or that has no mention, still has a row."""
    calendar = NoteCalendar.of(note)
    shared = {"note": note.id, "origin": calendar.at(0), "model": note.model, "error": note.error, "schema": VERSION}
    shared |= {"patient": note.patient, "encounter": note.encounter}
    if not note.mentions:
        yield shared | {"kind": "error" if note.error else "none"}
    for mention in in_text_order(note):
        place = {"span_start": mention.span[0], "span_end": mention.span[1], "text": mention.text}
        yield shared | place | findings(mention, calendar)


def spelled(value: object, separator: str = "T") -> object:
    """A time as text, to the minute and with no zone. Anything else stays as it is."""
    return value.isoformat(separator, "minutes") if isinstance(value, datetime) else value
