"""CSV as spreadsheets and databases save it: any delimiter, a title above the header, empty rows."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from clintime.formats.files import LONGEST_LINE
from clintime.problems import InputError

CsvRow = tuple[int, dict[str, str] | InputError]
"""The line that a row starts on, with its cells by `column_name`, or why it cannot be read."""

_DELIMITERS = ",;\t|"
_TITLE_LINES = 20
_LONGEST_HEADER = 100_000
_TOO_LONG = f"the row is longer than the limit of {LONGEST_LINE:,} characters"
_PADDING = "\ufeff\u200b\x1a \t\r\n\xa0"


def column_name(name: object) -> str:
    """`Note Text`, `note-text` and `NOTE_TEXT` are one column."""
    return "_".join(str(name).strip(_PADDING).lower().replace("-", " ").split())


def find_header(line: str, required: Collection[str]) -> tuple[str, list[str]] | None:
    """The delimiter and the column names, if this line has all of `required`."""
    if len(line) > _LONGEST_HEADER:
        return None
    for delimiter in sorted(_DELIMITERS, key=lambda candidate: -line.count(candidate)):
        cells = next(csv.reader([line.strip("\ufeff\r\n")], delimiter=delimiter, skipinitialspace=True), [])
        header = [column_name(cell) for cell in cells]
        if all(column_name(name) in header for name in required):
            return delimiter, header
    return None


def csv_rows(lines: Iterable[str], source: object, required: Collection[str], advice: str = "") -> Iterator[CsvRow]:
    """`advice` ends the message about a header that lacks a `required` column."""
    csv.field_size_limit(LONGEST_LINE)
    cursor = _Cursor(lines)
    delimiter, header = _header(cursor, source, required, advice)
    # "a, b" is typed by hand. Elsewhere a leading space is part of the text, and offsets count it.
    is_spaced = f"{delimiter} " in cursor.line and delimiter != "\t"
    reader = csv.reader(cursor, delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
    while True:
        number = cursor.number + 1
        try:
            cells = next(reader, None)
        except csv.Error as error:
            yield number, InputError(source, _skip_broken_row(cursor, delimiter, number, error), number)
            continue
        if cells is None:
            return
        if not any(cell.strip(_PADDING) for cell in cells) or _is_header(cells, header):
            continue
        shape = f"{len(cells)} cells under {len(header)} columns"
        if cursor.overlong >= number:
            yield number, InputError(source, _TOO_LONG, number)
        elif any(cell.strip(_PADDING) for cell in cells[len(header) :]):
            yield number, InputError(source, f"{shape}; quote text that holds {delimiter!r}", number)
        elif any(header[len(cells) :]) and not cursor.line.endswith(("\n", "\r")):
            yield number, InputError(source, f"{shape}; is the file cut short?", number)
        else:
            yield number, dict(zip(header, cells, strict=False))


class _Cursor:
    """Lines, with the last one and its number."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self.line, self.number = "", 0
        self.overlong = 0
        """The last line that was past the limit, and so is not whole."""

    def __iter__(self) -> "_Cursor":
        return self

    def __next__(self) -> str:
        self.line = next(self._lines)
        self.number += 1
        if len(self.line) > LONGEST_LINE:
            self.overlong = self.number
        return self.line


def _header(cursor: _Cursor, source: object, required: Collection[str], advice: str) -> tuple[str, list[str]]:
    is_empty, missing = True, list(required)
    for line in islice(cursor, _TITLE_LINES):
        is_empty = is_empty and not line.strip(_PADDING)
        if found := find_header(line, required):
            if twice := next((name for name in required if found[1].count(column_name(name)) > 1), None):
                raise InputError(source, f"two columns are named `{twice}`", cursor.number)
            return found
        missing = min(missing, [name for name in required if not find_header(line, [name])], key=len)
    if is_empty and cursor.number < _TITLE_LINES:
        raise InputError(source, "the file is empty")
    raise InputError(source, f"the header lacks {', '.join(f'`{name}`' for name in missing or required)}{advice}", 1)


def _is_header(cells: list[str], header: list[str]) -> bool:
    """Files that were joined repeat it."""
    pairs = zip(cells, header, strict=False)
    return len(cells) == len(header) and all(column_name(cell[:200]) == name for cell, name in pairs)


def _skip_broken_row(cursor: _Cursor, delimiter: str, first: int, error: csv.Error) -> str:
    """Move past the quoted cell's end, so that a note's other lines do not pass for rows. Returns the cause."""
    if "end of data" in str(error):
        return f"broken quoting: a quote is still open at the last line, {cursor.number}; is the file cut short?"
    closing = re.compile(rf'"(?<!"")(?:"")*+(?:{re.escape(delimiter)}(?! )|\s*+\Z)')
    is_quoted = cursor.number > first or '"' in cursor.line
    if is_quoted and not closing.search(cursor.line):
        next((line for line in cursor if closing.search(line)), None)
    lost = f"; lines {first} to {cursor.number} were not read" if cursor.number > first else ""
    if "limit" in str(error):
        return _TOO_LONG + lost
    return f'broken quoting: a quote is not closed, or one inside a cell is not doubled (""){lost}'
