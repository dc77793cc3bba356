"""Keep note text from acting as anything but text, in a CSV cell or in another program's parser."""

import re
from collections.abc import Iterable

_UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# A cell like '=1 gets a second apostrophe, so that a reader can always take one off and have the note's text.
_FORMULA = re.compile(r"'*+(?:[\t\r\n]|[\s\ufeff\u200b]*+[-=+@－＝＋＠])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")
# Spreadsheets may split at semicolons and tabs too, which `csv.writer` leaves unquoted.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def storable(text: str) -> str:
    """A space for each character that XML, FHIR and databases refuse, so that no offset moves."""
    return _UNSTORABLE.sub(" ", text)


def printable(text: str) -> str:
    """A space for each character that a terminal would act on."""
    return "".join(character if character.isprintable() else " " for character in text)


def inert(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would run it."""
    text = storable(text)
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def csv_line(cells: Iterable[object]) -> str:
    """RFC 4180. None is an empty cell."""
    return ",".join(map(_cell, cells)) + "\r\n"


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return "" if value is None else str(value)
    text = inert(value)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
