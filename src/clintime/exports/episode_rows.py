"""Patients as flat rows, one for each episode, and those rows as CSV. Parquet, OMOP and FHIR use the same names."""

from collections.abc import Iterable, Iterator
from typing import IO

from clintime.exports.note_calendar import calendar_time
from clintime.exports.rows import MINUTES, PARTS, TIMES, VERSION, Row, codes_cell, parts, write_rows
from clintime.patients.patient import Episode, Patient

COLUMNS = (
    *("patient", "id", "concept", "type", *TIMES, "stated", "open", "operation", "encounter", "text", "codes"),
    *("mentions", "notes", *MINUTES, "origin", "schema"),
)


def write_csv(patients: Iterable[Patient], stream: IO[str]) -> None:
    write_rows((row for patient in patients for row in patient_rows(patient)), COLUMNS, stream)


def patient_rows(patient: Patient) -> Iterator[Row]:
    """A patient with no episode still has a row, and so counts in a denominator."""
    shared = {"patient": patient.patient, "origin": calendar_time(patient.zero, 0), "schema": VERSION}
    if not patient.episodes:
        yield shared
    for episode in patient.episodes:
        traced = {"text": episode.text, "mentions": len(episode.mentions), "notes": "|".join(notes_of(episode))}
        yield shared | findings(episode, patient) | traced


def notes_of(episode: Episode) -> list[str]:
    return list(dict.fromkeys(mention.note for mention in episode.mentions))


def findings(episode: Episode, patient: Patient) -> Row:
    """Without the fields that are null. Of an open episode's end and duration, only the lower bounds are known."""
    row: Row = {name: getattr(episode, name) for name in ("id", "type", "stated", "open", "operation", "encounter")}
    row |= {"concept": episode.concept or None, "codes": codes_cell(episode.codes)}
    for component in ("start", "duration", "end"):
        for part, minute in parts(getattr(episode, component)).items():
            if not episode.open or component == "start" or part == "lower":
                name = component + PARTS[part]
                row[name] = None if component == "duration" else calendar_time(patient.zero, minute)
                row[f"{name}_minutes"] = minute
    return {name: value for name, value in row.items() if value is not None}
