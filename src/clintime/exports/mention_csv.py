"""CSV with one row for each mention."""

from collections.abc import Iterable
from typing import IO

from clintime.document.note import Note
from clintime.exports.cells import csv_line
from clintime.exports.rows import COLUMNS, note_rows, spelled


def write_csv(notes: Iterable[Note], stream: IO[str]) -> None:
    stream.write(csv_line(COLUMNS))
    for note in notes:
        # With a space in place of the T, spreadsheets read a time as one.
        stream.writelines(csv_line(spelled(row.get(name), " ") for name in COLUMNS) for row in note_rows(note))
