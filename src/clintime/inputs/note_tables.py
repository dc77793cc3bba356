"""Tables of notes: JSONL, JSON, CSV and Parquet, read one row at a time."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from clintime.formats import csv_table
from clintime.formats.csv_table import column_name
from clintime.formats.files import LONGEST_LINE, parse_json
from clintime.problems import InputError

Row = tuple[int, dict[str, Any] | InputError]
"""A line or row number, with the row's `FIELDS`, or why it cannot be read."""

FIELDS = ("id", "text", "admitted", "discharged", "written", "events")
_ADVICE = "; --text-column and --id-column name other columns"
_PARQUET_ROWS = 64
_PARQUET_BUFFER = 2**20


@dataclass(frozen=True)
class Columns:
    """Where a table keeps each field. Case, spaces and hyphens in a column's name do not count."""

    named: Mapping[str, str] = field(default_factory=dict)
    """The columns that the user named, by field. The other fields go by their own names."""

    @classmethod
    def of(cls, **names: str | None) -> Self:
        return cls({each: name for each, name in names.items() if name})

    @property
    def required(self) -> list[str]:
        return list(({"text": "text"} | dict(self.named)).values())

    def among(self, names: Iterable[str]) -> dict[str, str]:
        """Which of these columns holds each field."""
        present = {column_name(name): name for name in names}
        wanted = {each: column_name(self.named.get(each, each)) for each in FIELDS}
        return {each: present[name] for each, name in wanted.items() if name in present}

    def require(self, names: Iterable[str], source: object, line: int | None = None) -> None:
        present = {column_name(name) for name in names}
        if missing := next((name for name in self.required if column_name(name) not in present), None):
            raise InputError(source, f"there is no `{missing}` column{_ADVICE}", line)

    def pick(self, row: Mapping[str, Any]) -> dict[str, Any]:
        return {each: row[name] for each, name in self.among(row).items()}


def jsonl_rows(lines: Iterable[str], source: object, columns: Columns) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if len(line) > LONGEST_LINE:
            yield number, InputError(source, f"the row is longer than the limit of {LONGEST_LINE:,} characters", number)
        # Files that were joined have a byte order mark in the middle.
        elif content := line.strip().strip("\ufeff\x1a"):
            try:
                yield number, _object_row(parse_json(content, source, number), source, number, columns)
            except InputError as error:
                yield number, error


def json_rows(text: str, source: object, columns: Columns) -> Iterator[Row]:
    """One JSON document: a list of notes, or one note."""
    content = parse_json(text, source)
    for number, entry in enumerate(content if isinstance(content, list) else [content], 1):
        try:
            yield number, _object_row(entry, f"{source}, row {number}", None, columns)
        except InputError as error:
            yield number, error


def _object_row(entry: object, source: object, line: int | None, columns: Columns) -> dict[str, Any]:
    if not isinstance(entry, dict):
        raise InputError(source, "expected an object with `id` and `text`", line)
    row = columns.pick(entry)
    # JSON writers leave out what is null, so a missing date is no fault.
    if missing := next((name for name in ("text", "id") if name in columns.named and name not in row), None):
        raise InputError(source, f"`{columns.named[missing]}` is missing", line)
    return row


def csv_rows(lines: Iterable[str], source: object, columns: Columns) -> Iterator[Row]:
    for number, row in csv_table.csv_rows(lines, source, columns.required):
        yield number, row if isinstance(row, InputError) else columns.pick(row)


def parquet_rows(path: Path, columns: Columns) -> Iterator[tuple[Row, float]]:
    """Each row, with the share of the file that has been read."""
    import pyarrow  # Slow to import, and most runs read no Parquet.
    import pyarrow.parquet

    try:
        # Unless it is buffered, a whole row group is read at once.
        with pyarrow.parquet.ParquetFile(path, buffer_size=_PARQUET_BUFFER, pre_buffer=False) as table:
            columns.require(table.schema_arrow.names, path)
            wanted = sorted(set(columns.among(table.schema_arrow.names).values()))
            batches = table.iter_batches(_PARQUET_ROWS, columns=wanted, use_threads=False)
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield (number, columns.pick(row)), number / max(table.metadata.num_rows, number)
    except InputError:
        raise
    except (OSError, ValueError, OverflowError, pyarrow.ArrowException) as error:
        raise InputError(path, f"cannot be read as Parquet: {error}") from None
