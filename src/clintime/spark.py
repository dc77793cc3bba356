"""From a Spark DataFrame of notes to one of records. `dates` and `timelines` are public; see docs/scale.md."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any

try:
    from pyspark.sql import Column, DataFrame, functions, types
    from pyspark.sql.pandas.types import from_arrow_schema
except ImportError as error:
    raise ImportError("Spark is an extra: pip install 'clintime[spark]'") from error
import pyarrow as pa

from clintime.batch.job import with_dates
from clintime.dates.grammar.forms import DateOrder
from clintime.formats.record_schema import RECORD_SCHEMA
from clintime.inputs.note_tables import Columns
from clintime.inputs.requests import DATE_FIELDS, Request, failed, from_row, id_of, read_date
from clintime.neural.memory import keep_memory_flat
from clintime.pipeline import Day, Pipeline, Task, load

__all__ = ["dates", "timelines"]

_ROWS_AT_ONCE = 64


def timelines(notes: DataFrame, **options: Any) -> DataFrame:
    """One row for each note, with the fields of a record. A note that fails has its cause in `error`.

    The options are `text_column`, `id_column`, `admitted_column`, `discharged_column` and `written_column`;
    `admitted`, `discharged`, `written` and `date_order`; and the arguments of `clintime.load`.
    """
    return _records(notes, "timeline", **options)


def dates(notes: DataFrame, **options: Any) -> DataFrame:
    """Like `timelines`, for time expressions only."""
    return _records(notes, "dates", **options)


def _records(
    notes: DataFrame,
    task: Task,
    *,
    text_column: str | None = None,
    id_column: str | None = None,
    admitted_column: str | None = None,
    discharged_column: str | None = None,
    written_column: str | None = None,
    admitted: Day = None,
    discharged: Day = None,
    written: Day = None,
    date_order: DateOrder | None = None,
    **settings: Any,
) -> DataFrame:
    # Wrong arguments are refused here, and not in a task on some other machine.
    load(**settings).pipe((), task="dates", date_order=date_order)
    days = zip(DATE_FIELDS, (admitted, discharged, written), strict=True)
    given = {name: read_date(day, name, date_order) for name, day in days}
    # Rows have no order, so only an id ties a record to its note.
    columns = Columns.of(
        text=text_column,
        id=id_column or "id",
        admitted=admitted_column,
        discharged=discharged_column,
        written=written_column,
    )
    columns.require(notes.columns, "the notes")
    fields = [_field(notes, name).alias(field) for field, name in columns.among(notes.columns).items()]
    partition = _Partition(task, date_order, given, tuple(sorted(settings.items())))
    return notes.select(*fields).mapInArrow(partition.run, from_arrow_schema(RECORD_SCHEMA))


def _field(notes: DataFrame, name: str) -> Column:
    """In a form that Python can take whatever the value, so that a bad one fails its note and not its task."""
    column, kind = functions.col(f"`{name.replace('`', '``')}`"), notes.schema[name].dataType
    if isinstance(kind, types.DateType | types.TimestampType | types.TimestampNTZType):
        return column.cast("string").cast("binary")
    return column.cast("binary") if isinstance(kind, types.StringType) else column


@dataclass(frozen=True)
class _Partition:
    task: Task
    order: DateOrder | None
    dates: Mapping[str, str | None]
    settings: tuple[tuple[str, Any], ...]

    def run(self, batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows = (
            row
            for batch in batches
            for start in range(0, batch.num_rows, _ROWS_AT_ONCE)
            for row in batch.slice(start, _ROWS_AT_ONCE).to_pylist()
        )
        results = _pipeline(self.settings).run(map(self._request, rows), self.task, self.order)
        while records := [result.to_record() for result in islice(results, _ROWS_AT_ONCE)]:
            yield pa.RecordBatch.from_pylist(records, RECORD_SCHEMA)

    def _request(self, cells: Mapping[str, Any]) -> Request:
        row = {name: _decoded(value) for name, value in cells.items()}
        if not (note_id := id_of(row, "")):
            return failed("", "`id` is missing", row["text"])
        try:
            return with_dates(from_row(row, note_id, self.order), self.dates)
        except ValueError as error:
            return failed(note_id, f"{note_id}: {error}", row["text"])


def _decoded(value: object) -> object:
    """Spark's strings need not be UTF-8. Those that are not stay bytes, which are read as a file would be."""
    try:
        return value.decode() if isinstance(value, bytes) else value
    except UnicodeDecodeError:
        return value


@lru_cache(maxsize=2)
def _pipeline(settings: tuple[tuple[str, Any], ...]) -> Pipeline:
    """Spark reuses a Python worker from task to task, so this loads the model once in each."""
    keep_memory_flat()
    return load(**dict(settings))
