"""Merge the patients of one of Spark's partitions. It needs Arrow, and nothing of Spark."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import pyarrow as pa

from clintime.document.note import Note
from clintime.patients.cohort import LeftOut, merge_group, note_of
from clintime.patients.concepts.vocabulary import load_vocabulary
from clintime.patients.no_text import patient_without_text
from clintime.patients.records import arrow_schema, to_record

_REMARKS = {
    "left_out": pa.list_(pa.struct({"note": pa.string(), "cause": pa.string()})),
    "errors": pa.list_(pa.string()),
}
REMARKS = tuple(_REMARKS)
SCHEMA = pa.schema([*arrow_schema(), *_REMARKS.items()])
"""A patient's record, and what was not merged into it. A row with no `patient` has only the latter."""


def merge_partition(batches: Iterable[Any], synonyms: Path | None, no_text: bool) -> Iterator[Any]:
    """The rows are notes' records, sorted by patient."""
    vocabulary = load_vocabulary(synonyms)
    rows = (row for batch in batches for row in batch.to_pylist())
    # Notes with no patient may be any number, so each is a group of its own.
    for _, group in groupby(rows, lambda row: row.get("patient") or [row.get("id")]):
        left_out: list[LeftOut] = []
        errors: list[str] = []
        patient = merge_group(_notes(group, errors), vocabulary, left_out.append)
        record = to_record(patient_without_text(patient) if no_text else patient) if patient else {}
        remarks = {"left_out": [note._asdict() for note in left_out], "errors": errors}
        yield pa.RecordBatch.from_pylist([record | remarks], SCHEMA)


def _notes(rows: Iterable[dict[str, Any]], errors: list[str]) -> Iterator[Note]:
    for row in rows:
        try:
            yield note_of({name: value for name, value in row.items() if value is not None})
        except ValueError as error:
            errors.append(f"{row.get('id') or 'a row with no id'}: {error}")
