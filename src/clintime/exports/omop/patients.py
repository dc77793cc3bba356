"""Patients' episodes as rows of OMOP's clinical tables, and their mentions as rows of NOTE_NLP, under the given ids."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import date
from itertools import count
from pathlib import Path
from typing import IO

from clintime.exports.cells import csv_line
from clintime.exports.episode_rows import findings
from clintime.exports.note_calendar import calendar_time
from clintime.exports.omop import note_nlp
from clintime.exports.omop.note_nlp import NoteNlpWriter, concept_id, cut
from clintime.exports.remarks import Remarks, Warn
from clintime.exports.rows import VERSION, Row
from clintime.patients.episode_kinds import Domain, domain_of, is_over, last_heard
from clintime.patients.patient import Episode, Mention, Patient
from clintime.time.moment import Moment

_DERIVED_BY_NLP = 32858
"""The type concept "NLP"."""
_SOURCE_VALUE_WIDTH = 50
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,18}")
_STAND_INS = "stand_in_ids"
_STAND_IN_ID = "an id is no whole number, so a negative one stands in for it; {} the given ids"
_OFF_THE_CALENDAR = "an episode lies outside the years 1 to 9999, and is only in note_nlp"


@dataclass(frozen=True)
class _Table:
    name: str
    columns: str
    """In the model's order. `{}` stands for `prefix`."""
    prefix: str
    start: str
    end: str

    @property
    def names(self) -> list[str]:
        return [f"{self.name}_id", "person_id", *self.columns.replace("{}", self.prefix).split()]


_VISIT = "provider_id visit_occurrence_id visit_detail_id"
_PROCEDURES = _Table(
    "procedure_occurrence",
    "{}_concept_id {}_date {}_datetime {}_end_date {}_end_datetime {}_type_concept_id modifier_concept_id quantity "
    f"{_VISIT} {{}}_source_value {{}}_source_concept_id modifier_source_value",
    "procedure",
    "procedure_date",
    "procedure_end_date",
)
_TABLES: dict[Domain, _Table] = {
    "condition": _Table(
        "condition_occurrence",
        "{}_concept_id {}_start_date {}_start_datetime {}_end_date {}_end_datetime {}_type_concept_id "
        f"{{}}_status_concept_id stop_reason {_VISIT} {{}}_source_value {{}}_source_concept_id "
        "{}_status_source_value",
        "condition",
        "condition_start_date",
        "condition_end_date",
    ),
    "drug": _Table(
        "drug_exposure",
        "{}_concept_id {}_exposure_start_date {}_exposure_start_datetime {}_exposure_end_date "
        "{}_exposure_end_datetime verbatim_end_date {}_type_concept_id stop_reason refills quantity days_supply sig "
        f"route_concept_id lot_number {_VISIT} {{}}_source_value {{}}_source_concept_id route_source_value "
        "dose_unit_source_value",
        "drug",
        "drug_exposure_start_date",
        "drug_exposure_end_date",
    ),
    "procedure": _PROCEDURES,
    "test": _PROCEDURES,  # A note's test has no result that MEASUREMENT could hold.
    "device": _Table(
        "device_exposure",
        "{}_concept_id {}_exposure_start_date {}_exposure_start_datetime {}_exposure_end_date "
        f"{{}}_exposure_end_datetime {{}}_type_concept_id unique_device_id production_id quantity {_VISIT} "
        "{}_source_value {}_source_concept_id unit_concept_id unit_source_value unit_source_concept_id",
        "device",
        "device_exposure_start_date",
        "device_exposure_end_date",
    ),
}


class _Ids:
    """A whole number of up to 64 bits is the site's own key, and stays as it is. Any other id gets a stand-in."""

    def __init__(self, remarks: Remarks, remark: str, keep: Callable[[tuple[str, int, str]], object]) -> None:
        self._remarks, self._remark, self._keep, self._next = remarks, remark, keep, count(-1, -1)
        self._remarked: Patient | None = None

    def of(self, patient: Patient, column: str, given: Iterable[str]) -> dict[str | None, int]:
        ids: dict[str | None, int] = {}
        for name in given:
            if _WHOLE_NUMBER.fullmatch(name) and abs(int(name)) < 2**63:
                ids[name] = int(name)
            else:
                ids[name] = next(self._next)
                self._keep((column, ids[name], name))
                if patient is not self._remarked:
                    self._remarks.add(patient.patient, self._remark)
                self._remarked = patient
        return ids


def write_note_nlp(
    patients: Iterable[Patient], stream: IO[str], warn: Warn, nlp_date: str | None = None, first_id: int = 1
) -> None:
    remarks, writer = Remarks(), NoteNlpWriter(stream, first_id)
    ids = _Ids(remarks, _STAND_IN_ID.format("term_modifiers has"), lambda _: None)
    for patient in patients:
        notes = ids.of(patient, "note_id", patient.notes)
        for episode in patient.episodes:
            writer.write(_mention_rows(episode, patient, notes, nlp_date, {}))
    remarks.say(warn)


def write_tables(
    patients: Iterable[Patient], folder: Path, warn: Warn, nlp_date: str | None = None, first_id: int = 1
) -> None:
    """A CSV file for each table. A mention's row names its episode's table and row in `term_modifiers`."""
    with ExitStack() as stack:
        tables = {table.name: table for table in _TABLES.values()}
        files = {
            name: stack.enter_context((folder / f"{name}.csv").open("w", encoding="utf-8", newline=""))
            for name in (*tables, "note_nlp", _STAND_INS)
        }
        for name in tables:
            files[name].write(csv_line(tables[name].names))
        files[_STAND_INS].write(csv_line(("column", "stand_in", "given")))
        remarks, writer = Remarks(), NoteNlpWriter(files["note_nlp"], first_id)
        remark = _STAND_IN_ID.format(f"{_STAND_INS}.csv has")
        ids = _Ids(remarks, remark, lambda row: files[_STAND_INS].write(csv_line(row)))
        row_ids = {name: count(first_id) for name in tables}
        for patient in patients:
            person, last_minute = ids.of(patient, "person_id", [patient.patient]), last_heard(patient)
            visits = ids.of(patient, "visit_occurrence_id", (each.id for each in patient.encounters if each.given))
            notes = ids.of(patient, "note_id", patient.notes)
            for episode in patient.episodes:
                place: Row = {}
                table = _TABLES.get(domain_of(episode, patient))
                if table and (row := _clinical_row(episode, patient, table, last_minute)):
                    place = {"table": table.name, "row": next(row_ids[table.name])}
                    row |= {f"{table.name}_id": place["row"], "person_id": person[patient.patient]}
                    row["visit_occurrence_id"] = visits.get(episode.encounter)
                    files[table.name].write(csv_line(map(row.get, table.names)))
                elif table:
                    remarks.add(patient.patient, _OFF_THE_CALENDAR)
                writer.write(_mention_rows(episode, patient, notes, nlp_date, place))
        remarks.say(warn)


def _clinical_row(episode: Episode, patient: Patient, table: _Table, last_minute: int) -> Row | None:
    """The model wants a day, so a vague start gets its likeliest one."""
    if not (start := _day(patient, episode.start.mode)):
        return None
    end = _day(patient, episode.end.mode) if is_over(episode, last_minute) else None
    if end is None and table.prefix == "drug":
        # DRUG_EXPOSURE requires an end. That of an open course is the last day on which it was heard of.
        end = _day(patient, episode.end.lower if episode.open else episode.end.mode) or start
    return {
        f"{table.prefix}_concept_id": concept_id(episode.codes),
        f"{table.prefix}_type_concept_id": _DERIVED_BY_NLP,
        f"{table.prefix}_source_value": cut(episode.concept, _SOURCE_VALUE_WIDTH),
        f"{table.prefix}_source_concept_id": 0,
        table.start: start,
        table.end: end and max(start, end),
    }


def _day(patient: Patient, minute: int) -> date | None:
    time = calendar_time(patient.zero, minute)
    return time.date() if time else None


def _mention_rows(
    episode: Episode, patient: Patient, notes: dict[str | None, int], nlp_date: str | None, place: Row
) -> Iterator[Row]:
    found = findings(episode, patient)
    found = {"episode": found.pop("id")} | found | place
    for mention in episode.mentions:
        source = patient.source_of(mention)
        own = {"schema": VERSION, "length": mention.span[1] - mention.span[0], "patient": patient.patient}
        own |= {"note": mention.note, "id": mention.event, "role": mention.role}
        yield note_nlp.term(mention.text, mention.span, source.text, own | found) | {
            "note_id": notes[mention.note],
            "note_nlp_concept_id": concept_id(episode.codes),
            "nlp_date": nlp_date or source.written[:10],
            "term_exists": "Y",
            "term_temporal": _temporal(episode, mention, patient),
        }


def _temporal(episode: Episode, mention: Mention, patient: Patient) -> str | None:
    """The model counts as past what is over before the note's date."""
    if not (written := Moment.parse(patient.source_of(mention).written)):
        return None
    return "past" if not episode.open and patient.zero + episode.end.mode < written.day.interval[0] else "present"
