"""The rows of a table of notes, one at a time: JSONL, JSON, CSV and Parquet."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from clintime.formats.csv_table import CsvTable, by_name
from clintime.formats.files import LONGEST_LINE, parse_json
from clintime.inputs.columns import ADVICE, Columns
from clintime.problems import InputError

_ARROW_ROWS = 64
_PARQUET_BUFFER = 2**20


class Row(NamedTuple):
    number: int
    """Of its first line, in a file that has lines."""
    cells: dict[str, Any] | InputError
    """By column, or why they cannot be read."""
    share_read: float = 1.0
    """How much of the file lies behind it."""
    warnings: tuple[str, ...] = ()


def jsonl_rows(lines: Iterable[str], source: object, columns: Columns) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        try:
            if len(line) > LONGEST_LINE:
                raise InputError(source, f"the row is longer than the limit of {LONGEST_LINE:,} characters", number)
            # Files that were joined have a byte order mark in the middle.
            if content := line.strip().strip("\ufeff\x1a"):
                yield Row(number, _cells(parse_json(content, source, number, by_name), source, number, columns))
        except InputError as error:
            yield Row(number, error)


def json_rows(text: str, source: object, columns: Columns) -> Iterator[Row]:
    """One JSON document: a list of notes, or one note."""
    content = parse_json(text, source, to_object=by_name)
    for number, entry in enumerate(content if isinstance(content, list) else [content], 1):
        try:
            yield Row(number, _cells(entry, f"{source}, row {number}", None, columns))
        except InputError as error:
            yield Row(number, error)


def _cells(entry: object, source: object, line: int | None, columns: Columns) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise InputError(source, "expected an object with `id` and `text`", line)
    # JSON writers leave out what is null, so a missing date is no fault.
    found = columns.among(entry)
    if missing := next((name for name in ("text", "id") if name in columns.named and name not in found), None):
        raise InputError(source, f"`{columns.named[missing]}` is missing", line)
    return entry


def csv_rows(lines: Iterable[str], source: object, columns: Columns) -> Iterator[Row]:
    return (Row(*row) for row in CsvTable(lines, source, columns.lacking, ADVICE).rows())


def parquet_rows(path: Path, columns: Columns) -> Iterator[Row]:
    """Only the columns that hold a field are read. The others are None."""
    import pyarrow  # Slow to import, and most runs read no Parquet.
    import pyarrow.parquet

    try:
        # Unless it is buffered, a whole row group is read at once.
        with pyarrow.parquet.ParquetFile(path, buffer_size=_PARQUET_BUFFER, pre_buffer=False) as table:
            names = table.schema_arrow.names
            columns.require(names, path)
            batches = table.iter_batches(_ARROW_ROWS, columns=columns.used(names), use_threads=False)
            for number, cells in enumerate(arrow_cells(batches), 1):
                yield Row(number, dict.fromkeys(names) | cells, number / max(table.metadata.num_rows, number))
    except InputError:
        raise
    except (UnicodeError, OverflowError):
        # Python's own message would quote the cell.
        raise InputError(path, "cannot be read as Parquet: a text is no UTF-8, or a date is off the calendar") from None
    except (OSError, ValueError, pyarrow.ArrowException) as error:
        raise InputError(path, f"cannot be read as Parquet: {error}") from None


def arrow_cells(batches: Iterable[Any]) -> Iterator[dict[str, Any]]:
    """The rows of Arrow's record batches, of which only a few at a time become Python objects."""
    for batch in batches:
        for start in range(0, batch.num_rows, _ARROW_ROWS):
            values = (column.to_pylist() for column in batch.slice(start, _ARROW_ROWS).columns)
            yield from (by_name(zip(batch.schema.names, row, strict=True)) for row in zip(*values, strict=True))
