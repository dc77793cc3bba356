"""Parquet: whole records, one row for each note, or the CSV's rows of notes or patients with their types."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from clintime.document.note import Note
from clintime.exports import episode_rows
from clintime.exports.note_calendar import NoteCalendar
from clintime.exports.rows import COLUMNS, MINUTES, PARTS, TIMES, Row, note_rows, parts
from clintime.formats.record_schema import RECORD_SCHEMA
from clintime.formats.records import to_typed_record
from clintime.patients.patient import Patient

_TIME = pa.timestamp("ms")
_BOUNDED_TIME = pa.struct([(part, _TIME) for part in PARTS])
_EVENT = pa.struct(
    [*RECORD_SCHEMA.field("events").type.value_type, ("start_time", _BOUNDED_TIME), ("end_time", _BOUNDED_TIME)]
)
_RECORDS = RECORD_SCHEMA.set(RECORD_SCHEMA.get_field_index("events"), pa.field("events", pa.list_(_EVENT)))
_TYPES = {
    **dict.fromkeys((*TIMES, "origin"), _TIME),
    **dict.fromkeys((*MINUTES, "span_start", "span_end", "mentions", "schema"), pa.int64()),
    **dict.fromkeys(("allergy", "is_fact", "stated", "open", "operation"), pa.bool_()),
    "confidence": pa.float64(),
}
_MENTIONS = pa.schema([(name, _TYPES.get(name, pa.string())) for name in COLUMNS])
_EPISODES = pa.schema([(name, _TYPES.get(name, pa.string())) for name in episode_rows.COLUMNS])

ROW_GROUP_BYTES = 32 * 2**20
_SURROGATE = re.compile("[\ud800-\udfff]")
# Rows are turned into Arrow's columns a few at a time, because as dicts they take ten times the memory.
_MENTIONS_PER_BATCH = 2000
_CHARACTERS_PER_MENTION = 500
"""So much of a note's text takes about the memory of one mention."""


def write_records(notes: Iterable[Note], stream: IO[bytes]) -> None:
    _write(_batches(notes, lambda note: [_record(note)], _RECORDS), _RECORDS, stream)


def write_mentions(notes: Iterable[Note], stream: IO[bytes]) -> None:
    _write(_batches(notes, note_rows, _MENTIONS), _MENTIONS, stream)


def write_episodes(patients: Iterable[Patient], stream: IO[bytes]) -> None:
    rows = (row for patient in patients for row in episode_rows.patient_rows(patient))
    chunks = iter(lambda: list(islice(rows, _MENTIONS_PER_BATCH)), [])
    _write((_batch(chunk, _EPISODES) for chunk in chunks), _EPISODES, stream)


def _record(note: Note) -> Row:
    record, calendar = to_typed_record(note), NoteCalendar.of(note)
    for event, fields in zip(note.events, record["events"], strict=True) if note.origin else ():
        for name, value in (("start_time", event.start), ("end_time", event.end)):
            fields[name] = {part: calendar.at(minute) for part, minute in parts(value).items()} or None
    return record


def _batches(notes: Iterable[Note], rows_of: Callable[[Note], Iterable[Row]], schema: Any) -> Iterator[Any]:
    rows: list[Row] = []
    size = 0
    for note in notes:
        rows += rows_of(note)
        size += 1 + len(note.mentions) + len(note.text) // _CHARACTERS_PER_MENTION
        if size >= _MENTIONS_PER_BATCH:
            yield _batch(rows, schema)
            rows, size = [], 0
    if rows:
        yield _batch(rows, schema)


def _batch(rows: list[Row], schema: Any) -> Any:
    try:
        return pa.RecordBatch.from_pylist(rows, schema)
    except UnicodeEncodeError:
        return pa.RecordBatch.from_pylist(_encodable(rows), schema)


def _encodable(value: Any) -> Any:
    """UTF-8 has no lone surrogates. U+FFFD keeps the length."""
    if isinstance(value, dict):
        return {name: _encodable(each) for name, each in value.items()}
    if isinstance(value, list):
        return list(map(_encodable, value))
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


def _write(batches: Iterable[Any], schema: Any, stream: IO[bytes]) -> None:
    with pq.ParquetWriter(stream, schema) as writer:
        group, size = [], 0
        for batch in batches:
            group.append(batch)
            size += batch.nbytes
            if size >= ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))
