"""CSV as spreadsheets and databases save it: any delimiter, a title above the header, empty rows, no quoting."""

import csv
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice
from typing import NamedTuple, TypeVar

from clintime.formats.files import LONGEST_LINE
from clintime.problems import InputError

Cell = TypeVar("Cell")
CsvRow = tuple[int, dict[str, str] | InputError]
"""The line that a row starts on, with its cells by column, or why it cannot be read."""

TITLE_LINES = 20
"""How far down the header may stand."""
_DELIMITERS, _OFTEN_UNQUOTED = ",;\t|", "\t|"
_LONGEST_HEADER = 20_000
_TOO_LONG = f"the row is longer than the limit of {LONGEST_LINE:,} characters"
_PADDING = "\ufeff\u200b\x1a \t\r\n\xa0"


class Header(NamedTuple):
    names: list[str]
    """As they are written."""
    delimiter: str
    is_spaced: bool
    """Whether it is typed like "a, b". Elsewhere a leading space is part of the text, and offsets count it."""


def column_name(name: object) -> str:
    """`Note Text`, `note-text` and `NOTE_TEXT` are one column."""
    return "_".join(str(name).strip(_PADDING).lower().replace("-", " ").split())


def by_name(pairs: Iterable[tuple[str, Cell]]) -> dict[str, Cell]:
    """A row that keeps both of two columns with one name. The second gains a space, which `column_name` ignores."""
    row: dict[str, Cell] = {}
    for name, cell in pairs:
        while name and name in row:
            name += " "
        row[name] = cell
    return row


def as_header(line: str) -> Header:
    """What the line says if it is the header."""
    line, sniffer = line[:_LONGEST_HEADER].strip("\ufeff\r\n"), csv.Sniffer()
    sniffer.preferred = sorted(_DELIMITERS, key=line.count, reverse=True)
    try:
        delimiter = sniffer.sniff(line, _DELIMITERS).delimiter
    except csv.Error:
        delimiter = ","  # One column.
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    return Header([cell.strip(_PADDING) for cell in cells], delimiter, f"{delimiter} " in line and delimiter != "\t")


def csv_rows(lines: Iterable[str], source: object, required: Collection[str]) -> Iterator[CsvRow]:
    """The rows under the first line that has all of the `required` columns, with their cells by `column_name`."""

    def lacking(names: list[str]) -> list[str]:
        return [name for name in required if column_name(name) not in map(column_name, names)]

    table = CsvTable(lines, source, lacking)
    names = [column_name(name) for name in table.header.names]
    if twice := next((name for name in required if names.count(column_name(name)) > 1), None):
        raise InputError(source, f"two columns are named `{twice}`", table.header_line)
    for number, row in table.rows():
        yield number, row if isinstance(row, InputError) else {column_name(name): cell for name, cell in row.items()}


class CsvTable:
    """`lacking` names the required columns that are not among a line's, and `advice` ends the message about them."""

    def __init__(
        self, lines: Iterable[str], source: object, lacking: Callable[[list[str]], list[str]], advice: str = ""
    ) -> None:
        csv.field_size_limit(LONGEST_LINE)
        self._cursor, self._source = _Cursor(lines), source
        is_empty, missing = True, lacking([])
        for line in islice(self._cursor, TITLE_LINES):
            self.header, self.header_line = as_header(line), self._cursor.number
            is_empty = is_empty and not line.strip(_PADDING)
            if not (missing := min(missing, lacking(self.header.names), key=len)):
                return
        if is_empty and self._cursor.number < TITLE_LINES:
            raise InputError(source, "the file is empty")
        raise InputError(source, f"the header lacks {', '.join(f'`{name}`' for name in missing)}{advice}", 1)

    def rows(self) -> Iterator[CsvRow]:
        cursor, (_, delimiter, is_spaced) = self._cursor, self.header
        reader = csv.reader(cursor, delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
        has_quoted_lines = False
        while True:
            first, cursor.taken = cursor.number + 1, []
            try:
                cells, fault = next(reader), None
            except StopIteration:
                return
            except csv.Error as error:
                cells, fault = [], error
            if not has_quoted_lines and (fault or len(cursor.taken) > 1) and (unquoted := self._unquoted(cursor.taken)):
                for number, cells in enumerate(unquoted, first):
                    yield from self._checked(number, cells)
            elif fault:
                yield first, InputError(self._source, _skip_broken_row(cursor, delimiter, first, fault), first)
            else:
                has_quoted_lines |= len(cursor.taken) > 1
                yield from self._checked(first, cells)

    def _unquoted(self, lines: list[str]) -> list[list[str]]:
        """The cells of each line, if the lines are rows of a table that was written with no quoting.

        There, a note that starts with a quotation mark would swallow the rows up to the next such mark. They are
        told from the lines of one quoted note by each having all of several columns, or an id like the first row's.
        """
        width, delimiter = len(self.header.names), self.header.delimiter
        rows = [line.rstrip("\r\n").split(delimiter) for line in lines]
        first, *others = [row for row in rows if row != [""]]
        if delimiter not in _OFTEN_UNQUOTED or any(len(row) < 2 for row in (first, *others)):
            return []
        is_full = all(len(row) == width for row in (first, *others))
        if not others:
            return rows if is_full and (lines[0].count('"') % 2 == 0 or self._cursor.is_at_the_end) else []
        key = int(first[0].startswith('"'))
        is_alike = any(_shape(row[key]) == _shape(first[key]) for row in others)
        return rows if is_alike or (is_full and width > 2) else []

    def _checked(self, number: int, cells: list[str]) -> Iterator[CsvRow]:
        names, cursor = self.header.names, self._cursor
        # Files that were joined repeat the header.
        if not any(cell.strip(_PADDING) for cell in cells) or _is_header(cells, names):
            return
        shape, cause = f"{len(cells)} cells under {len(names)} columns", None
        if cursor.overlong >= number:
            cause = _TOO_LONG
        elif any(cell.strip(_PADDING) for cell in cells[len(names) :]):
            cause = f"{shape}; quote text that holds {self.header.delimiter!r}"
        elif any(names[len(cells) :]) and not cursor.line.endswith(("\n", "\r")):
            cause = f"{shape}; is the file cut short?"
        yield number, InputError(self._source, cause, number) if cause else by_name(zip(names, cells, strict=False))


class _Cursor:
    """Lines, with the last one and its number."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)
        self.line, self.number, self.is_at_the_end = "", 0, False
        self.taken: list[str] | None = None
        """The lines of the row that is being read."""
        self.overlong = 0
        """The last line that was past the limit, and so is not whole."""

    def __iter__(self) -> "_Cursor":
        return self

    def __next__(self) -> str:
        self.is_at_the_end = True
        self.line = next(self._lines)
        self.number, self.is_at_the_end = self.number + 1, False
        if self.taken is not None:
            self.taken.append(self.line)
        if len(self.line) > LONGEST_LINE:
            self.overlong = self.number
        return self.line


def _shape(cell: str) -> tuple[bool, set[str]]:
    """Ids such as "n-9" and "n-10" have one shape. The "BP" or "1." that opens a note's line has another."""
    return any(map(str.isdigit, cell)), set(re.findall(r"\W", cell))


def _is_header(cells: list[str], names: list[str]) -> bool:
    pairs = zip(cells, names, strict=False)
    return len(cells) == len(names) and all(column_name(cell[:200]) == column_name(name) for cell, name in pairs)


def _skip_broken_row(cursor: _Cursor, delimiter: str, first: int, error: csv.Error) -> str:
    """Move past the quoted cell's end, so that a note's other lines do not pass for rows. Returns the cause."""
    if "end of data" in str(error):
        return f"broken quoting: a quote is still open at the last line, {cursor.number}; is the file cut short?"
    closing = re.compile(rf'"(?<!"")(?:"")*+(?:{re.escape(delimiter)}(?! )|\s*+\Z)')
    is_quoted, cursor.taken = cursor.number > first or '"' in cursor.line, None
    if is_quoted and not closing.search(cursor.line):
        next((line for line in cursor if closing.search(line)), None)
    lost = f"; lines {first} to {cursor.number} were not read" if cursor.number > first else ""
    if "limit" in str(error):
        return _TOO_LONG + lost
    return f'broken quoting: a quote is not closed, or one inside a cell is not doubled (""){lost}'
