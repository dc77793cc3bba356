"""Patients as JSON lines and Parquet rows. Both hold the same record; see docs/patients.md."""

import json
import re
from collections.abc import Iterable
from functools import cache
from itertools import islice
from typing import IO, TYPE_CHECKING, Any

from clintime.patients.patient import Episode, Patient
from clintime.time.bounded import Bounded

if TYPE_CHECKING:
    from pydantic import TypeAdapter

SCHEMA = 1
_FURTHEST_MINUTE = 10**12
_PATIENTS_PER_ROW_GROUP = 200
_SURROGATE = re.compile("[\ud800-\udfff]")


def is_patient_record(record: Any) -> bool:
    return isinstance(record, dict) and "episodes" in record and "events" not in record


def to_record(patient: Patient) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "patient": patient.patient,
        "origin": patient.origin,
        "born": patient.born,
        "notes": list(patient.notes),
        "encounters": [
            {
                "id": encounter.id,
                "start": encounter.start,
                "end": encounter.end,
                "notes": list(encounter.notes),
                "admitted": encounter.admitted,
                "discharged": encounter.discharged,
                "given": encounter.given,
            }
            for encounter in patient.encounters
        ],
        "episodes": [_episode(episode) for episode in patient.episodes],
        "warnings": list(patient.warnings),
        "sources": [
            {"id": source.id, "written": source.written, "encounter": source.encounter, "text": source.text}
            for source in patient.sources
        ],
    }


def _episode(episode: Episode) -> dict[str, Any]:
    return {
        "id": episode.id,
        "concept": episode.concept,
        "type": episode.type,
        "start": _bounded(episode.start),
        "duration": _bounded(episode.duration),
        "end": _bounded(episode.end),
        "stated": episode.stated,
        "open": episode.open,
        "operation": episode.operation,
        "encounter": episode.encounter,
        "codes": [{"system": code.system, "code": code.code} for code in episode.codes],
        "mentions": [
            {
                "note": mention.note,
                "event": mention.event,
                "span": list(mention.span),
                "text": mention.text,
                "sentence": list(mention.sentence),
                "role": mention.role,
            }
            for mention in episode.mentions
        ],
    }


def _bounded(value: Bounded) -> dict[str, int]:
    return {"mode": value.mode, "lower": value.lower, "upper": value.upper}


def to_line(patient: Patient) -> str:
    # ASCII only, so that no reader splits a record at U+2028 and a lone surrogate can be written.
    return json.dumps(to_record(patient)) + "\n"


def from_record(record: Any) -> Patient:
    """Raises ValueError with the faulty field."""
    from pydantic import ValidationError

    if not is_patient_record(record) or "schema" not in record:
        raise ValueError("not a patient's record: it needs `schema` and `episodes`")
    if record["schema"] != SCHEMA:
        raise ValueError(f"schema {record['schema']!r} is not {SCHEMA}, the newest that this release reads")
    try:
        patient = _validator().validate_python(record)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from None
    _check(patient)
    return patient


def _check(patient: Patient) -> None:
    """Refuse what would silently misplace an episode or lose its sentences."""
    _ = patient.zero
    notes = set(patient.notes)
    for episode in patient.episodes:
        times = (episode.start, episode.duration, episode.end)
        if any(abs(minute) > _FURTHEST_MINUTE for value in times for minute in (value.mode, value.lower, value.upper)):
            raise ValueError(f"{episode.id}: a time is millions of years away; times are minutes from `origin`")
        if any(mention.note not in notes for mention in episode.mentions):
            raise ValueError(f"{episode.id}: a mention's note is not among the `sources`")


@cache
def _validator() -> "TypeAdapter[Patient]":
    from pydantic import TypeAdapter  # Slow to import, and writing does not need it.

    return TypeAdapter(Patient)


@cache
def arrow_schema() -> Any:
    """The record's fields as Arrow types, for Parquet and Spark."""
    import pyarrow as pa

    text, whole, flag = pa.string(), pa.int64(), pa.bool_()
    texts, span = pa.list_(text), pa.list_(whole)
    bounded = pa.struct({"mode": whole, "lower": whole, "upper": whole})
    mention = {"note": text, "event": text, "span": span, "text": text, "sentence": span, "role": text}
    episode = {
        **dict.fromkeys(("id", "concept", "type"), text),
        **dict.fromkeys(("start", "duration", "end"), bounded),
        **dict.fromkeys(("stated", "open", "operation"), flag),
        "encounter": text,
        "codes": pa.list_(pa.struct({"system": text, "code": text})),
        "mentions": pa.list_(pa.struct(mention)),
    }
    encounter = {"id": text, "start": text, "end": text, "notes": texts, "admitted": text, "discharged": text}
    return pa.schema(
        {
            "schema": whole,
            **dict.fromkeys(("patient", "origin", "born"), text),
            "notes": texts,
            "encounters": pa.list_(pa.struct(encounter | {"given": flag})),
            "episodes": pa.list_(pa.struct(episode)),
            "warnings": texts,
            "sources": pa.list_(pa.struct(dict.fromkeys(("id", "written", "encounter", "text"), text))),
        }
    )


def write_parquet(patients: Iterable[Patient], stream: IO[bytes]) -> None:
    """One row for each patient."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    remaining = iter(patients)
    with pq.ParquetWriter(stream, arrow_schema()) as writer:
        while batches := [_batch(patient) for patient in islice(remaining, _PATIENTS_PER_ROW_GROUP)]:
            writer.write_table(pa.Table.from_batches(batches))


def _batch(patient: Patient) -> Any:
    import pyarrow as pa

    record = to_record(patient)
    try:
        return pa.RecordBatch.from_pylist([record], arrow_schema())
    except UnicodeEncodeError:
        # UTF-8 has no lone surrogates. U+FFFD keeps the length.
        record = json.loads(_SURROGATE.sub("\ufffd", json.dumps(record, ensure_ascii=False)))
        return pa.RecordBatch.from_pylist([record], arrow_schema())
