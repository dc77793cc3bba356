"""Tables of notes: JSONL, CSV and Parquet, read one row at a time."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from clintime.problems import InputError

Row = tuple[int, dict[str, Any] | InputError]
"""A line or row number, with the row by lower-case column name, or why it cannot be read."""

_DELIMITERS = ",;\t|"
_TITLE_LINES = 5
_LONGEST_CELL = 2**31 - 1


def _by_column(row: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    return {name.strip().lower(): value for name, value in row}


def jsonl_rows(lines: Iterable[str], source: object) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (json.JSONDecodeError, RecursionError) as error:
            yield number, InputError(source, f"not JSON: {getattr(error, 'msg', 'nested too deeply')}", number)
            continue
        is_object = isinstance(row, dict)
        yield (
            number,
            _by_column(row.items())
            if is_object
            else InputError(source, "expected an object with `id` and `text`", number),
        )


def csv_rows(text: str, source: object) -> Iterator[Row]:
    csv.field_size_limit(_LONGEST_CELL)
    stream = io.StringIO(text, newline="")
    skipped, delimiter, header = _find_header(stream, source)
    reader = csv.reader(stream, delimiter=delimiter, strict=True)
    while True:
        number = skipped + reader.line_num + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            yield number, InputError(source, f"broken quoting ({error}); is the file cut short?", number)
            continue
        if cells is None:
            return
        if any(cell.strip() for cell in cells[len(header) :]):
            yield (
                number,
                InputError(
                    source,
                    f"{len(cells)} cells under {len(header)} columns; quote text that holds {delimiter!r}",
                    number,
                ),
            )
        elif any(cell.strip() for cell in cells):
            yield number, _by_column(zip(header, cells, strict=False))


def _find_header(stream: io.StringIO, source: object) -> tuple[int, str, list[str]]:
    """Spreadsheets put a title or `sep=;` above the header, so the first few lines are tried."""
    for number in range(1, _TITLE_LINES + 1):
        line = stream.readline()
        for delimiter in sorted(_DELIMITERS, key=lambda candidate: -line.count(candidate)):
            header = next(csv.reader([line], delimiter=delimiter), [])
            if "text" in _by_column((name, None) for name in header):
                return number, delimiter, header
    raise InputError(source, "no header with a `text` column", 1)


def parquet_rows(path: Path) -> Iterator[Row]:
    import pyarrow  # Slow to import, and most runs read no Parquet.
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as table:
            rows = (row for batch in table.iter_batches(batch_size=256) for row in batch.to_pylist())
            yield from ((number, _by_column(row.items())) for number, row in enumerate(rows, 1))
    except (OSError, pyarrow.ArrowException) as error:
        raise InputError(path, f"cannot be read as Parquet: {error}") from None
