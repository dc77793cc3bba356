"""The notes that a program hands to `pipe`: texts or rows, one or many, or a data frame."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from clintime.dates.grammar.forms import DateOrder
from clintime.formats.csv_table import by_name
from clintime.inputs.columns import Columns
from clintime.inputs.note_tables import arrow_cells
from clintime.inputs.requests import Request, RowReader

Notes = str | Mapping[str, Any] | Iterable[Any]
_Rows = Callable[[], Iterable[Any]]


def requests_of(notes: Notes, order: DateOrder | None) -> Iterator[Request]:
    """What is no collection of notes is refused at once, and a note that cannot be read becomes a failed request."""
    if isinstance(notes, os.PathLike):
        raise TypeError("pipe takes notes and not a path; read the file first, or use the command line")
    if hasattr(notes, "sparkSession"):
        raise TypeError("a Spark DataFrame goes to clintime.spark.timelines or clintime.spark.dates")
    if hasattr(notes, "columns"):
        return _requests(_frame_rows(notes), order, True)
    many = [notes] if isinstance(notes, str | bytes | Mapping) else notes
    return _requests(lambda: many, order, isinstance(many, Collection))


def _requests(notes: _Rows, order: DateOrder | None, can_reread: bool) -> Iterator[Request]:
    """A generator may never end, or wait for each result. So its evidence on the date order is the rows so far."""
    reader = RowReader(order=order)
    for row in map(_cells, notes()) if can_reread and not order else ():
        reader.evidence.add(row, reader.columns)
    for number, row in enumerate(map(_cells, notes()), 1):
        if not can_reread and not order:
            reader.evidence.add(row, reader.columns)
        yield reader.read_or_fail(row, f"note-{number}", f"note {number}")


def _cells(note: Any) -> Mapping[str, Any]:
    """A row may also be a pandas Series, or one of `itertuples`."""
    row = note._asdict() if hasattr(note, "_asdict") else note
    return by_name((str(name), value) for name, value in row.items()) if hasattr(row, "items") else {"text": note}


def _frame_rows(frame: Any) -> _Rows:
    """Of a pandas or Polars frame, or an Arrow table."""
    if hasattr(frame, "itertuples"):
        index = [(at, name) for at, name in enumerate(frame.index.names) if name is not None]
        Columns().require(map(str, [*frame.columns, *(name for _, name in index)]), "the notes")
        return partial(_pandas_rows, frame, index)
    table = frame.to_arrow() if hasattr(frame, "to_arrow") else frame
    Columns().require(table.schema.names, "the notes")
    return lambda: arrow_cells(table.to_batches() if hasattr(table, "to_batches") else [table])


def _pandas_rows(frame: Any, index: list[tuple[int, object]]) -> Iterator[dict[str, Any]]:
    """An index that has a name is a column, as after `set_index("note_id")`."""
    names = [*map(str, frame.columns), *(str(name) for _, name in index)]
    for key, *values in frame.itertuples(name=None):
        keys = key if frame.index.nlevels > 1 else (key,)
        yield by_name(zip(names, [*values, *(keys[at] for at, _ in index)], strict=True))
