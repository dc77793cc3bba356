"""Stream the records that a command saved: JSONL or Parquet files, a folder of them, or standard input."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar, cast, overload

from clintime.document.note import Note
from clintime.formats.files import parse_json, reading, text_lines
from clintime.formats.records import from_record
from clintime.problems import InputError, Repairs
from clintime.time.moment import Moment

RECORD_SUFFIXES = (".jsonl", ".ndjson", ".json", ".parquet")
_DATE_MODELS = ("resolver", "rules")
_LONGEST_RECORD = 2**30
_PARQUET_BATCH = 64
_FURTHEST_MINUTE = 10**12

Parsed = TypeVar("Parsed")
Parse = Callable[[Any], Parsed]


def checked_record(record: Any) -> Note:
    """Raises ValueError for a faulty field, and for an origin or a time that would silently misplace the events."""
    note = from_record(record)
    if note.origin is not None and not Moment.parse(note.origin):
        raise ValueError(f"origin: {note.origin!r} is not a time like 2019-12-28T00:00")
    for event in note.events:
        for value in filter(None, (event.start, event.duration, event.end)):
            if max(abs(value.mode), abs(value.lower), abs(value.upper)) > _FURTHEST_MINUTE:
                raise ValueError(f"{event.id}: a time is millions of years away; times are minutes from `origin`")
    return note


def has_dates_only(note: Note) -> bool:
    """Whether `clintime dates` wrote it. Its events are then no more than the operations that serve as anchors."""
    return (note.model or "").partition(" ")[0] in _DATE_MODELS


def visible_files(folder: Path) -> list[Path]:
    """At any depth and in name order, without hidden files and Spark's `_` ones."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(part.startswith((".", "_")) for part in path.relative_to(folder).parts)
    ]


@overload
def read_saved(path: Path) -> Iterator[Note | InputError]: ...
@overload
def read_saved(path: Path, parse: Parse[Parsed]) -> Iterator[Parsed | InputError]: ...
def read_saved(path: Path, parse: Parse[object] = checked_record) -> Iterator[object]:
    """A record that cannot be read is yielded as its error, so that the caller may go on."""
    files = [path]
    if str(path) != "-" and path.is_dir():
        files = [file for file in visible_files(path) if file.suffix.lower() in RECORD_SUFFIXES]
        if not files:
            yield InputError(path, "holds no .jsonl or .parquet file")
    for file in files:
        try:
            yield from _parquet(file, parse) if file.suffix.lower() == ".parquet" else _lines(file, parse)
        except InputError as error:
            yield error


def _lines(path: Path, parse: Parse[Parsed]) -> Iterator[Parsed | InputError]:
    is_stdin = str(path) == "-"
    source = "standard input" if is_stdin else path
    with nullcontext(sys.stdin.buffer) if is_stdin else reading(path) as binary:
        stream = binary if hasattr(binary, "peek") else io.BufferedReader(cast(io.RawIOBase, binary))
        has_begun = False
        for number, line in enumerate(
            text_lines(cast(io.BufferedReader, stream), source, Repairs(), _LONGEST_RECORD), 1
        ):
            if not line.strip():
                continue
            if not has_begun and (line.strip() == "{" or not line.lstrip().startswith("{")):
                raise InputError(source, "not one JSON record a line, as `clintime timeline -o FILE.jsonl` saves them")
            has_begun = True
            try:
                yield parse(parse_json(line, source, number))
            except ValueError as error:
                yield error if isinstance(error, InputError) else InputError(source, str(error), number)


def _parquet(path: Path, parse: Parse[Parsed]) -> Iterator[Parsed | InputError]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with reading(path) as stream:
        try:
            table = pq.ParquetFile(stream)
            if not {"events", "episodes"} & set(table.schema_arrow.names):
                raise InputError(path, "has no `events` column, nor one of `episodes`, so it does not hold timelines")
            rows = (row for batch in table.iter_batches(_PARQUET_BATCH) for row in batch.to_pylist())
            for number, row in enumerate(rows, 1):
                try:
                    yield parse({name: value for name, value in row.items() if value is not None})
                except ValueError as error:
                    yield InputError(path, f"row {number}: {error}")
        except pa.ArrowException as error:
            raise InputError(path, f"not Parquet: {error}") from None
