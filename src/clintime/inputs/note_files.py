"""Read one file of notes, of any kind, as requests. What cannot be read becomes a failed one.

A table is read twice: first for the evidence on the order of day and month, and then for its notes.
"""

import gzip
import io
import pickle
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import Any

from clintime.formats.brat import parse_brat
from clintime.formats.files import NOT_UTF8, decode, read_text, reading, text_lines
from clintime.inputs import note_tables
from clintime.inputs.columns import Columns
from clintime.inputs.date_order import OrderEvidence, depends_on_the_table
from clintime.inputs.file_kinds import OPENING_BYTES, STANDARD_INPUT, Kind, kind_of, unzipped
from clintime.inputs.given_events import brat_entries, labelled_entry
from clintime.inputs.note_tables import Row
from clintime.inputs.requests import Request, RowReader, failed
from clintime.problems import InputError, Repairs

Read = tuple[Request, float]
"""A request, with the share of its file that has been read."""

LARGEST_NOTE_FILE = 32 * 2**20
LARGEST_JSON_LIST = 256 * 2**20
_HELD_IN_MEMORY = 16 * 2**20


@dataclass(frozen=True)
class NoteFile:
    path: Path
    name: str
    """The id of a note that is the whole file, and the start of the id of a row that has none."""
    reader: RowReader
    announce: Callable[[object, str], None] = lambda source, line: None
    """Is told which columns were taken for what."""
    must_be_a_table: bool = False

    @property
    def _source(self) -> object:
        return "standard input" if self.path == STANDARD_INPUT else self.path

    def read(self) -> Iterator[Read]:
        try:
            if self.path.suffix.lower() == ".parquet":
                yield from self._table(lambda: note_tables.parquet_rows(self.path, self.reader.columns), "row", True)
                return
            with nullcontext(sys.stdin.buffer) if self.path == STANDARD_INPUT else reading(self.path) as raw:
                yield from self._stream(raw)
        except InputError as error:
            yield failed(self.name, error), 1.0
        except (EOFError, zlib.error):
            yield failed(self.name, InputError(self._source, "the compressed data is damaged or cut short")), 1.0

    def _stream(self, raw: Any) -> Iterator[Read]:
        start, columns = raw.tell() if raw.seekable() else None, self.reader.columns
        content, head = self._uncompressed(raw), b""
        kind = kind_of(self.path, head, columns, self._source)
        # A pipe gives its opening in pieces, and the first may be only a table's title.
        while (not head or (kind == "text" and len(head) < OPENING_BYTES)) and (piece := content.read1(OPENING_BYTES)):
            head += piece
            kind = kind_of(self.path, head, columns, self._source)
        stream: io.BufferedReader = io.BufferedReader(_Resumed(head, content))

        def line_rows() -> Iterator[Row]:
            if start is None:
                return self._line_rows(stream, kind, lambda: 0.0)
            size = max(raw.seek(0, io.SEEK_END), 1)
            raw.seek(start)
            again: io.BufferedReader = io.BufferedReader(_Resumed(b"", self._uncompressed(raw)))
            return self._line_rows(again, kind, lambda: raw.tell() / size)

        if kind == "json":
            repairs = Repairs()
            text = self._whole(stream, LARGEST_JSON_LIST, "a JSON list; write one note a line (JSONL)", repairs)
            rows = [row._replace(warnings=tuple(repairs)) for row in note_tables.json_rows(text, self._source, columns)]
            yield from self._table(lambda: rows, "row", True)
        elif kind in ("jsonl", "csv") or (kind == "text" and self.must_be_a_table):
            yield from self._table(line_rows, "line", start is not None)
        else:
            yield self._one_note(stream, kind), 1.0

    def _uncompressed(self, raw: Any) -> Any:
        return raw if unzipped(self.path) == self.path else gzip.GzipFile(fileobj=raw)

    def _line_rows(self, stream: io.BufferedReader, kind: Kind, share_read: Callable[[], float]) -> Iterator[Row]:
        read, repairs = note_tables.jsonl_rows if kind == "jsonl" else note_tables.csv_rows, Repairs()
        for row in read(text_lines(stream, self._source, repairs), self._source, self.reader.columns):
            yield row._replace(share_read=share_read(), warnings=tuple(repairs))
            repairs.clear()

    def _table(self, rows: Callable[[], Iterable[Row]], unit: str, can_reread: bool) -> Iterator[Read]:
        reader = replace(self.reader, evidence=OrderEvidence())
        if can_reread and not reader.order:
            # A file that breaks off still gives the rows before the break, and the second reading names it.
            with suppress(InputError, EOFError, zlib.error, gzip.BadGzipFile):
                for row in rows():
                    _add_evidence(reader, row)
        is_empty, is_announced = True, False
        for row in rows() if can_reread or reader.order else self._held_back(rows(), reader):
            is_empty, default_id = False, f"{self.name}-{row.number}"
            if isinstance(row.cells, InputError):
                yield failed(default_id, row.cells), row.share_read
                continue
            if not is_announced and (line := reader.columns.described(row.cells)):
                self.announce(self._source, line)
                is_announced = True
            request = reader.read_or_fail(row.cells, default_id, f"{self._source}, {unit} {row.number}")
            yield _with_warnings(request, row.warnings), row.share_read
        if is_empty:
            raise InputError(self._source, "the table has no rows")

    def _held_back(self, rows: Iterable[Row], reader: RowReader) -> Iterator[Row]:
        """A pipe is read only once. Its rows pass until one depends on those to come, and the rest wait for the end.

        They wait in memory, and then in a file that has no name, so that nobody can open it and none is left behind.
        """
        count, fault = 0, None
        with SpooledTemporaryFile(_HELD_IN_MEMORY) as held:
            try:
                for row in rows:
                    _add_evidence(reader, row)
                    if count or (isinstance(row.cells, dict) and depends_on_the_table(row.cells, reader.columns)):
                        pickle.dump(row, held)
                        count += 1
                    else:
                        yield row
            except (InputError, EOFError, zlib.error) as error:
                fault = error
            except OSError as error:
                cause = f"cannot be held until its end: {error.strerror}; set --date-order, or name the file"
                raise InputError(self._source, cause) from None
            held.seek(0)
            yield from (pickle.load(held) for _ in range(count))
        if fault:
            raise fault

    def _one_note(self, stream: io.BufferedReader, kind: Kind) -> Request:
        repairs, what = Repairs(), "one note; a table's name ends in .jsonl, .csv or .parquet"
        text = self._whole(stream, LARGEST_NOTE_FILE, what, repairs)
        events: list[dict[str, Any]] = []
        if kind == "xml" and text.strip():
            from clintime.formats.tagged_xml import parse_tagged  # lxml is not needed for plain text.

            tagged = parse_tagged(text, self._source, repairs)
            text, tags = tagged.text, tagged.mentions(["EVENT"], repairs)
            events = [labelled_entry(tag.get("id"), span, tag.attributes) for tag, span in tags]
        elif self.path.suffix == ".txt" and (labels := self.path.with_suffix(".ann")).is_file():
            events = brat_entries(parse_brat(read_text(labels, repairs), text, labels))
        reader = replace(self.reader, columns=Columns())
        request = reader.read_or_fail({"text": text, "events": events or None}, self.name, self._source)
        return _with_warnings(request, [kind if kind == NOT_UTF8 else f"{kind}: {n}" for kind, n in repairs.items()])

    def _whole(self, stream: io.BufferedReader, limit: int, what: str, repairs: Repairs) -> str:
        data = bytearray()
        while block := stream.read(2**16):
            data += block
            if len(data) > limit:
                raise InputError(self._source, f"larger than the limit of {limit // 2**20} MB for {what}")
        return decode(bytes(data), self._source, repairs)


class _Resumed(io.RawIOBase):
    """A stream, with the opening that was read from it put back. Closing this leaves the stream open."""

    def __init__(self, head: bytes, rest: Any) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._head.read(len(buffer)) or self._rest.read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _add_evidence(reader: RowReader, row: Row) -> None:
    if isinstance(row.cells, dict):
        reader.evidence.add(row.cells, reader.columns)


def _with_warnings(request: Request, warnings: Iterable[str]) -> Request:
    if request.note.error:
        return request
    return replace(
        request, note=replace(request.note, warnings=tuple(dict.fromkeys([*warnings, *request.note.warnings])))
    )
