"""Read a date in a table's cell or a flag, as databases and spreadsheets write it. Every format uses this reader.

>>> read_cell("14-MAR-20", None).value.isoformat(), read_cell("1/2/2020 9:30 PM", "dmy").value.isoformat()
('2020-03-14T00:00:00', '2020-02-01T21:30:00')
"""

import re
from contextlib import suppress
from datetime import datetime
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from dateutil.parser import parser

Order = Literal["mdy", "dmy"]

CENTURY_PIVOT = 50
"""A year of two digits lies in 1950 to 2049, as it does in a note's text. The clock is never read."""
_LONGEST = 80
_DASHES = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"))
_YEAR_LAST = re.compile(r"(?:[A-Za-z]+,? )?(\d\d?) ?([/. -]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[/.-](\d\d?)[/.-](\d\d?)(?!\d)")
_NUMBER = re.compile(r"\d{5,}(?:[.,]\d+)?|#+")
_RESPELLINGS = [
    (re.compile(pattern, re.IGNORECASE), respelled)
    for pattern, respelled in (
        (r"^((?:19|2[0-2])\d\d)(\d\d)(\d\d)(?:\.0+)?$", r"\1-\2-\3"),  # SAP: 20200314
        (r"^((?:19|2[0-2])\d\d)(\d\d)(\d\d)T?(\d\d)(\d\d)(?:\d\d)?(?![\d:]).*", r"\1-\2-\3 \4:\5"),  # HL7: 202003142330
        (r"^(\d\d?)([a-z]{3})(\d{4}|\d\d)(?::|\b)", r"\1-\2-\3 "),  # SAS: 14MAR2020:23:30:00
        (r" (\d\d)\.(\d\d)\.(\d\d)(?:\.\d+)?(?= [ap]m|$)(?<=.{17})", r" \1:\2:\3"),  # Oracle: 14-MAR-20 11.30.00 PM
        (r"(?<=[ T])24:00(?::00)?", "23:59"),  # The end of that day.
        (r" ?\[?[a-z]{4,}/[a-z_/]+\]?$", ""),  # A zone's name: [Europe/London]
    )
]
# The parser fills what a cell leaves out from a default, so what differs between these two was left out.
_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 2, 1))


class DateCell(NamedTuple):
    value: datetime
    """As written: a time zone is dropped, and nothing is converted."""
    has_time: bool
    has_century: bool


class AmbiguousOrder(ValueError):
    """The cell reads as two different dates."""


def proven_order(cell: str) -> Order | None:
    """The only order in which a cell such as 14/03/2020 is a date."""
    first, second = _first_two(cell)
    return "dmy" if 1 <= second <= 12 < first <= 31 else "mdy" if 1 <= first <= 12 < second <= 31 else None


def is_ambiguous(cell: str) -> bool:
    """Whether it is like 03/04/2020."""
    first, second = _first_two(cell)
    return first != second and 1 <= first <= 12 and 1 <= second <= 12


@lru_cache(maxsize=4096)
def read_cell(cell: str, order: Order | None) -> DateCell:
    """`order` is for an ambiguous cell. A ValueError's message follows the cell's name, and never quotes the cell."""
    words = _plain(cell)
    for pattern, respelled in _RESPELLINGS:
        words = pattern.sub(respelled, words).strip()
    if _NUMBER.fullmatch(words):
        raise ValueError("is a number, as a spreadsheet stores a date, and not a full date")
    if year_first := _YEAR_FIRST.match(words):
        try:
            day = datetime(int(year_first[1]), int(year_first[2]), int(year_first[3]))
        except ValueError:
            raise ValueError("is an impossible date") from None
        # Most cells are ISO 8601, which needs no import of the slower parser.
        with suppress(ValueError):
            value = datetime.fromisoformat(words).replace(tzinfo=None)
            if words[10:11] in ("", " ", "T"):
                return DateCell(value if words[10:] else day, bool(words[10:]), True)
    if is_ambiguous(words) and not order:
        raise AmbiguousOrder("could be day or month first")
    return _parsed(words, is_day_first=bool(_YEAR_LAST.match(words)) and (proven_order(words) or order) == "dmy")


def _parsed(words: str, is_day_first: bool) -> DateCell:
    try:
        one, other = (_parser().parse(words, each, ignoretz=True, dayfirst=is_day_first) for each in _DEFAULTS)
    except (ValueError, ArithmeticError):
        is_numeric = _YEAR_LAST.fullmatch(words)
        raise ValueError("is an impossible date" if is_numeric else "is not a full date") from None
    # In 45/03/20 the parser would take the first for the year.
    if one.date() != other.date() or len(words) >= _LONGEST or one.year < 1000 or max(_first_two(words)) > 31:
        raise ValueError("is not a full date")
    return DateCell(one, one.hour == other.hour, str(one.year) in words)


@cache
def _parser() -> "parser":
    from dateutil.parser import parser, parserinfo

    class FixedCentury(parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified or year >= 100 else year + (2000 if year < CENTURY_PIVOT else 1900)

    return parser(FixedCentury())


def _plain(cell: str) -> str:
    """A spreadsheet keeps a cell as text by an apostrophe before it."""
    return " ".join(cell.strip()[:_LONGEST].removeprefix("'").translate(_DASHES).split())


def _first_two(cell: str) -> tuple[int, int]:
    match = _YEAR_LAST.match(_plain(cell))
    return (int(match[1]), int(match[3])) if match else (0, 0)
