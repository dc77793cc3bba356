"""Read one file of notes, of any kind, as requests. What cannot be read becomes a failed one."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from clintime.dates.grammar.forms import DateOrder
from clintime.formats.csv_table import as_header
from clintime.formats.files import NOT_UTF8, decode, marked_encoding, reading, text_lines
from clintime.inputs import note_tables
from clintime.inputs.note_tables import Columns, Row
from clintime.inputs.requests import Request, failed, from_row, id_of
from clintime.problems import InputError, Repairs

Kind = Literal["text", "xml", "jsonl", "json", "csv", "parquet"]
Read = tuple[Request, float]
"""A request, with the share of its file that has been read."""

STANDARD_INPUT = Path("-")
LARGEST_NOTE_FILE = 32 * 2**20
LARGEST_JSON_LIST = 256 * 2**20

_KINDS: dict[str, Kind] = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "csv",
    ".parquet": "parquet",
    ".xml": "xml",
}
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
_OTHER_FORMATS = {
    b"%PDF-": "a PDF; save its text as UTF-8",
    b"{\\rtf": "an RTF document; save it as plain text",
    b"PK\x03\x04": "a Word, Excel or zip file; save it as plain text or CSV",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file; save it as plain text or CSV",
    b"\x1f\x8b": "compressed; give it a name that ends in .gz",
    b"PAR1\x15": "Parquet; give it a name that ends in .parquet, and do not compress or pipe it",
}
_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"')
_JSON_DOCUMENT = re.compile(r"\s*(?:\[|\{[ \t]*[\r\n])")
_XML = re.compile(r"\s*<(?:\?xml|ClinicalNarrativeTemporalAnnotation)")
_HEAD = 4096


def is_a_note_file(path: Path) -> bool:
    return _unzipped(path).suffix.lower() in (*_KINDS, *_TEXT_SUFFIXES)


def read_note_file(path: Path, columns: Columns, order: DateOrder | None) -> Iterator[Read]:
    name = "stdin" if path == STANDARD_INPUT else _unzipped(path).stem
    file = _NoteFile("standard input" if path == STANDARD_INPUT else path, name, columns, order)
    try:
        if path.suffix.lower() == ".parquet":
            yield from file.from_table(note_tables.parquet_rows(path, columns), "row")
            return
        with nullcontext(_buffered(sys.stdin.buffer)) if path == STANDARD_INPUT else reading(path) as stream:
            yield from file.from_stream(stream, path)
    except InputError as error:
        yield failed(name, error), 1.0
    except (EOFError, zlib.error):
        yield failed(name, InputError(path, "the compressed data is damaged or cut short")), 1.0


class _NoteFile:
    def __init__(self, source: object, name: str, columns: Columns, order: DateOrder | None) -> None:
        self._source, self._name, self._columns, self._order = source, name, columns, order
        self._repairs = Repairs()

    def from_stream(self, raw: io.BufferedReader, path: Path) -> Iterator[Read]:
        stream = raw if _unzipped(path) == path else _buffered(gzip.GzipFile(fileobj=raw))
        kind = self._kind(stream.peek(_HEAD)[:_HEAD], path)
        if kind == "json":
            text = self._whole(stream, LARGEST_JSON_LIST, "a JSON list; write one note a line (JSONL)")
            yield from self.from_table(
                ((row, 1.0) for row in note_tables.json_rows(text, self._source, self._columns)), "row"
            )
        elif kind in ("jsonl", "csv"):
            size = path.stat().st_size if path != STANDARD_INPUT and raw.seekable() else 0
            read = note_tables.jsonl_rows if kind == "jsonl" else note_tables.csv_rows
            rows = read(text_lines(stream, self._source, self._repairs), self._source, self._columns)
            yield from self.from_table(((row, raw.tell() / size if size else 0.0) for row in rows), "line")
        else:
            text = self._whole(stream, LARGEST_NOTE_FILE, "one note; a table's name ends in .jsonl, .csv or .parquet")
            row = self._from_xml(text) if kind == "xml" and text.strip() else {"text": text}
            yield self._request(row, self._source, self._name), 1.0

    def from_table(self, rows: Iterable[tuple[Row, float]], unit: Literal["line", "row"]) -> Iterator[Read]:
        is_empty = True
        for (number, row), share in rows:
            is_empty = False
            default_id = f"{self._name}-{number}"
            if isinstance(row, InputError):
                yield failed(default_id, row), share
            else:
                yield self._request(row, f"{self._source}, {unit} {number}", default_id), share
            self._repairs.clear()
        if is_empty:
            raise InputError(self._source, "the table has no rows")

    def _kind(self, head: bytes, path: Path) -> Kind:
        if other := next((what for mark, what in _OTHER_FORMATS.items() if head.startswith(mark)), None):
            raise InputError(self._source, f"this is {other}")
        opening = head.decode(marked_encoding(head) or "utf-8", errors="replace")
        kind = _KINDS.get(_unzipped(path).suffix.lower(), "text")
        if kind == "text" and (path == STANDARD_INPUT or not path.is_file()):
            kind = "json" if _JSON.match(opening) else "xml" if _XML.match(opening) else self._csv_or_text(opening)
        elif kind == "text" and self._columns.named:
            kind = self._csv_or_text(opening)  # Excel saves "Unicode Text" as .txt.
        if kind in ("json", "jsonl"):
            is_a_document = _JSON_DOCUMENT.match(opening) and (kind == "json" or _JSON.match(opening))
            return "json" if is_a_document else "jsonl"
        return kind

    def _csv_or_text(self, opening: str) -> Kind:
        found = as_header(re.split("[\r\n]", opening)[0]).names
        return "csv" if "text" in found else "text"

    def _whole(self, stream: io.BufferedReader, limit: int, what: str) -> str:
        data = bytearray()
        while block := stream.read(2**16):
            data += block
            if len(data) > limit:
                raise InputError(self._source, f"larger than the limit of {limit // 2**20} MB for {what}")
        return decode(bytes(data), self._source, self._repairs)

    def _from_xml(self, content: str) -> dict[str, Any]:
        from clintime.formats.tagged_xml import parse_tagged  # lxml is not needed for plain text.

        tagged = parse_tagged(content, self._source, self._repairs)
        events = [{"id": tag.get("id"), "span": span} for tag, span in tagged.mentions(["EVENT"], self._repairs)]
        return {"text": tagged.text, "events": events or None}

    def _request(self, row: Mapping[str, Any], place: object, default_id: str) -> Request:
        try:
            request = from_row(row, default_id, self._order)
        except ValueError as error:
            return failed(id_of(row, default_id), InputError(place, str(error)), row.get("text"))
        repairs = (kind if kind == NOT_UTF8 else f"{kind}: {count}" for kind, count in self._repairs.items())
        warnings = tuple(dict.fromkeys([*repairs, *request.note.warnings]))
        return replace(request, note=replace(request.note, warnings=warnings))


def _unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _buffered(stream: Any) -> io.BufferedReader:
    return stream if isinstance(stream, io.BufferedReader) else io.BufferedReader(stream)
