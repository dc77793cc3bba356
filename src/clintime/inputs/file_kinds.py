"""Tell what a file holds from its name and its opening: one note, a table of notes, or an earlier run's output."""

import csv
import io
import re
from itertools import islice
from pathlib import Path
from typing import Literal

from clintime.formats.csv_table import TITLE_LINES, Header, as_header, column_name
from clintime.formats.files import marked_encoding
from clintime.inputs.columns import Columns
from clintime.problems import InputError

Kind = Literal["text", "xml", "jsonl", "json", "csv", "parquet"]

STANDARD_INPUT = Path("-")
OPENING_BYTES = 2**16

_KINDS: dict[str, Kind] = {
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv", ".psv", ".tab"), "csv"),
    ".json": "json",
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
_COLUMN_NAME = re.compile(r"[^\W\d][\w./#()-]*(?: [\w./#()-]+){0,3}")
_LONGEST_TITLE = 3
"""Lines, above a header with no column of text."""
_ONLY_COLUMNS = ("text", "note_text", "TEXT", "NOTE_TEXT", "Text")
# A table with such a column holds notes. One with only columns such as "Test" and "Value" may itself be a note.
_TELLING_NAMES = frozenset("note notes body report report_text content narrative document transcription mrn".split())
# How each output opens. The last line is for the tables that a terminal shows.
_OUTPUTS = re.compile(
    rb'\{"schema": \d|\{"resourceType": "Bundle"|\{"note": "[^\n]*"probability": '  # JSON
    rb"|note,kind,id,span_start,|note_nlp_id,note_id,|note,probability,"  # CSV
    rb"|\w+\t(?:\d{4}-\d\d-\d\d \d\d:\d\d)?\t(?:[^\t\n]*\t){8}\n"  # A timeline TSV
    rb"|[^\n]*\n(?:  nothing found\n| *\n +(?:id +text +type +value|start +bounds +lasts) )|note +probability +event"
)
_OUTPUT_COLUMNS = ({"schema", "timexes"}, {"schema", "span_start"})


def unzipped(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def is_a_note_file(path: Path) -> bool:
    return unzipped(path).suffix.lower() in (*_KINDS, *_TEXT_SUFFIXES)


def is_an_output(path: Path) -> bool:
    """Whether clintime wrote it. Its i2b2 XML is not told from any other, since that is an input format too."""
    try:
        if path.suffix.lower() == ".parquet":
            return _has_output_columns(path)
        if not path.is_file():
            return False
        with path.open("rb") as stream:
            return bool(_OUTPUTS.match(stream.read(4096)))
    except (OSError, ValueError):
        return False  # Reading it will name the cause.


def _has_output_columns(path: Path) -> bool:
    import pyarrow.parquet  # Slow to import, and most runs read no Parquet.

    try:
        names = set(pyarrow.parquet.read_schema(path).names)
    except pyarrow.ArrowException:
        return False
    return any(columns <= names for columns in _OUTPUT_COLUMNS)


def kind_of(path: Path, head: bytes, columns: Columns, source: object) -> Kind:
    """`head` is the opening of the file, uncompressed."""
    if other := next((what for mark, what in _OTHER_FORMATS.items() if head.startswith(mark)), None):
        raise InputError(source, f"this is {other}")
    opening = head.decode(marked_encoding(head) or "utf-8", errors="replace")
    kind = _KINDS.get(unzipped(path).suffix.lower()) or _kind_by_content(opening, columns)
    if kind in ("json", "jsonl"):
        is_a_document = _JSON_DOCUMENT.match(opening) and (kind == "json" or _JSON.match(opening))
        return "json" if is_a_document else "jsonl"
    return kind


def _kind_by_content(opening: str, columns: Columns) -> Kind:
    if _JSON.match(opening):
        return "json"
    if _XML.match(opening) and "<TEXT" in opening:
        return "xml"
    lines = io.StringIO(opening, newline="").readlines()
    first = next((line.strip().strip('"') for line in lines if line.strip()), "")
    if first in _ONLY_COLUMNS or column_name(first[:200]) == column_name(columns.named.get("text", "\0")):
        return "csv"
    for at, line in enumerate(lines[:TITLE_LINES]):
        if re.search("[,;\t|]", line) and _heads_a_table(as_header(line), lines[:at], lines[at + 1 :], columns):
            return "csv"
    return "text"


def _heads_a_table(header: Header, above: list[str], below: list[str], columns: Columns) -> bool:
    """A table that is read as one note merges its patients, yet "by phone, text, or email" heads no table."""
    fields = columns.among(header.names).keys() | Columns().among(header.names).keys()
    has_the_named_text = "text" in columns.named and "text" in columns.among(header.names)
    if ("text" in fields and len(fields) > 1) or (has_the_named_text and not above):
        return True
    names = [name for name in header.names if name]
    is_telling = fields or columns.named or _TELLING_NAMES & set(map(column_name, names))
    is_prose = (header.is_spaced and not has_the_named_text) or not all(map(_COLUMN_NAME.fullmatch, names))
    is_inside_a_note = "text" not in fields and sum(bool(line.strip()) for line in above) > _LONGEST_TITLE
    return len(names) > 1 and bool(is_telling) and not (is_prose or is_inside_a_note) and _are_rows(below, header)


def _are_rows(below: list[str], header: Header) -> bool:
    try:
        rows = csv.reader(below, delimiter=header.delimiter, skipinitialspace=header.is_spaced)
        widths = [len(row) for row in islice(filter(any, rows), 50)]
    except csv.Error:
        return False
    # The opening may end inside the last row.
    whole = widths[:-1] if sum(map(len, below)) > 1000 and widths[1:] else widths
    return bool(whole) and whole.count(len(header.names)) >= 0.9 * len(whole)
