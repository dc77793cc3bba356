"""Notes, records and patients as Spark DataFrames. The names in `__all__` are public; see docs/scale.md."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

try:
    from pyspark.sql import Column, DataFrame, functions, types
    from pyspark.sql.pandas.types import from_arrow_schema
except ImportError:
    raise ImportError('needs pyspark; in a clone of clintime, run: pip install ".[spark]"') from None
import pyarrow as pa

from clintime.dates.grammar.forms import DateOrder
from clintime.exports.no_text import without_text
from clintime.formats.csv_table import by_name
from clintime.formats.record_schema import RECORD_SCHEMA
from clintime.formats.records import to_typed_record
from clintime.inputs.columns import NOTE_DATE_FIELDS, Columns
from clintime.inputs.date_order import OrderEvidence
from clintime.inputs.note_tables import arrow_cells
from clintime.inputs.requests import Request, RowReader, failure
from clintime.inputs.values import id_text, read_dates
from clintime.patients import partitions
from clintime.patients.concepts.vocabulary import Vocabulary, load_vocabulary
from clintime.pipeline import Pipeline, Task, load

__all__ = ["dates", "patients", "timelines"]

_RECORDS_AT_ONCE = 64
_COLUMN_OPTIONS = ("text", "id", "patient", "encounter", *NOTE_DATE_FIELDS, "born")


def timelines(notes: DataFrame, **options: Any) -> DataFrame:
    """One row for each note, with the fields of a record. A note that fails has its cause in `error`.

    The options are `text_column`, `id_column`, `patient_column` and so on for each field; `admitted`, `discharged`,
    `written`, `date_order` and `no_text`; and the arguments of `clintime.load`. Without `date_order`, the notes are
    read once in this call, for the order of day and month.
    """
    return _from_options(notes, "timeline", **options)


def dates(notes: DataFrame, **options: Any) -> DataFrame:
    """Like `timelines`, for time expressions only."""
    return _from_options(notes, "dates", **options)


def patients(timelines: DataFrame, *, synonyms: str | Path | None = None, no_text: bool = False) -> DataFrame:
    """One row for each patient, from a frame of notes' records. A note with no patient or no date is left out."""
    return merged(timelines, synonyms, no_text).where("patient is not null").drop(*partitions.REMARKS)


def merged(timelines: DataFrame, synonyms: str | Path | None, no_text: bool) -> DataFrame:
    """What the command uses: the patients, and what was left out. Not part of the public surface."""
    path = Path(synonyms).absolute() if synonyms else None
    load_vocabulary(path)  # A bad file is refused here, and not in a task on some other machine.
    job = partial(partitions.merge_partition, synonyms=path, no_text=no_text)
    together = timelines.repartition(functions.coalesce("patient", "id")).sortWithinPartitions("patient")
    return together.mapInArrow(job, from_arrow_schema(partitions.SCHEMA))


def _from_options(
    notes: DataFrame, task: Task, *, date_order: DateOrder | None = None, no_text: bool = False, **options: Any
) -> DataFrame:
    columns = Columns.of(**{name: options.pop(f"{name}_column", None) for name in _COLUMN_OPTIONS})
    given = read_dates({name: options.pop(name, None) for name in NOTE_DATE_FIELDS}, date_order)
    return records(notes, task, RowReader(columns, date_order, given), options, no_text)


def records(
    notes: DataFrame, task: Task, reader: RowReader, settings: Mapping[str, Any], no_text: bool, tasks: int = 0
) -> DataFrame:
    """What the commands use, with the number of `tasks` to cut the work into. Not part of the public surface."""
    # Wrong arguments are refused here, and not in a task on some other machine.
    pipeline = load(**settings)
    pipeline.pipe((), task="dates", date_order=reader.order)
    # Rows have no order, so only an id ties a record to its note.
    reader.columns.require(notes.columns, "the notes", ("text", "id"))
    kinds = by_name((field.name, field.dataType) for field in notes.schema)
    # Columns go by their position, since two may have one name, and a name may hold dots.
    positions = {name: f"c{number}" for number, name in enumerate(kinds)}
    used = reader.columns.used(kinds)
    cells = notes.toDF(*positions.values()).select(*(_cell(positions[name], kinds[name]) for name in used))
    sent = tuple(sorted((name, value) for name, value in settings.items() if name != "synonyms"))
    job = _Job(task, reader, tuple(used), sent, pipeline.vocabulary, no_text)
    # A stream has no end to read to, so there each note's own dates decide.
    if not reader.order and not notes.isStreaming:
        evidence = OrderEvidence()
        for row in cells.mapInArrow(job.evidence, "evidence binary").collect():
            evidence.merge(pickle.loads(row.evidence))
        job = replace(job, reader=replace(reader, evidence=evidence))
    return (cells.repartition(tasks) if tasks else cells).mapInArrow(job.run, from_arrow_schema(RECORD_SCHEMA))


def _cell(name: str, kind: types.DataType) -> Column:
    """In a form that Python can take whatever the value, so that a bad one fails its note and not its task."""
    column = functions.col(name)
    if kind.simpleString().startswith(("date", "timestamp")):
        return column.cast("string").cast("binary").alias(name)
    return column.cast("binary").alias(name) if isinstance(kind, types.StringType) else column


@dataclass(frozen=True)
class _Job:
    """What is sent to each partition."""

    task: Task
    reader: RowReader
    names: tuple[str, ...]
    """Of the columns in its batches."""
    settings: tuple[tuple[str, Any], ...]
    vocabulary: Vocabulary
    """It carries the site's synonyms, so that their file need not be on the workers."""
    no_text: bool

    def evidence(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        evidence = OrderEvidence()
        for row in self._rows(batches):
            evidence.add(row, self.reader.columns)
        yield pa.RecordBatch.from_pylist([{"evidence": pickle.dumps(evidence)}])

    def run(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        pipeline = _pipeline(self.settings)
        pipeline.vocabulary = self.vocabulary
        results = pipeline.run(map(self._request, self._rows(batches)), self.task, self.reader.order)
        notes = map(without_text, results) if self.no_text else results
        while some := [to_typed_record(note) for note in islice(notes, _RECORDS_AT_ONCE)]:
            yield pa.RecordBatch.from_pylist(some, RECORD_SCHEMA)

    def _rows(self, batches: Iterable[pa.RecordBatch]) -> Iterator[dict[str, Any]]:
        return (dict(zip(self.names, map(_decoded, row.values()), strict=True)) for row in arrow_cells(batches))

    def _request(self, row: Mapping[str, Any]) -> Request:
        column, value = self.reader.columns.pick(row)["id"]
        request = self.reader.read_or_fail(row, "", id_text(value))
        return request if request.note.id else Request(failure(request.note, f"`{column}` is missing"))


def _decoded(value: object) -> object:
    """Spark's strings need not be UTF-8. Those that are not stay bytes, which are read as a file would be."""
    try:
        return value.decode() if isinstance(value, bytes) else value
    except UnicodeDecodeError:
        return value


@lru_cache(maxsize=2)
def _pipeline(settings: tuple[tuple[str, Any], ...]) -> Pipeline:
    """Spark reuses a Python worker from task to task, so this loads the model once in each."""
    return load(**dict(settings))
