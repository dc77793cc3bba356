"""Undo what a spreadsheet does to a time like 2013-04-25 18:30, where that can be done with no guess."""

import re
from collections.abc import Iterable

_CLOCK = r"(?:,?[ T]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::00(?:\.0+)?)?(?: ?(?P<half>[ap])\.?m\.?)?)?"
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_EITHER_ORDER = re.compile(rf"(?P<first>\d\d?)[/-](?P<second>\d\d?)[/-]{_YEAR}{_CLOCK}", re.IGNORECASE)
_ONE_ORDER = [
    re.compile(day + _CLOCK, re.IGNORECASE)
    for day in (
        r"(?P<year>\d{4})[/.-](?P<month>\d\d?)[/.-](?P<day>\d\d?)",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<day>\d\d?)[ -]{_MONTH}[ -]{_YEAR}",
        rf"{_MONTH} (?P<day>\d\d?),? {_YEAR}",
    )
]
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_ADVICE = "format the cells as yyyy-mm-dd hh:mm, and save again"


class SpreadsheetTimes:
    """One program saved the file, so a cell such as 4/25/2013 settles the order of day and month in all of them."""

    def __init__(self, cells: Iterable[str]) -> None:
        matches = [match for cell in cells if (match := _EITHER_ORDER.fullmatch(_plain(cell)))]
        self._days = {part for part in ("first", "second") for match in matches if int(match[part]) > 12}

    def restored(self, cell: str) -> str:
        """A cell that is no time comes back as it is. Raises ValueError if the time cannot be known."""
        plain = _plain(cell)
        if _SERIAL.fullmatch(plain) or (plain and not plain.strip("#")):
            raise ValueError(f"{cell!r} is a spreadsheet's stand-in for a time; {_ADVICE}")
        match = next((found for form in (*_ONE_ORDER, _EITHER_ORDER) if (found := form.fullmatch(plain))), None)
        if not match:
            return cell
        if len(match["year"]) == 2:
            raise ValueError(f"{cell!r} leaves out the century; {_ADVICE}")
        if not match["hour"]:
            raise ValueError(f"{cell!r} has no time of day; {_ADVICE}")
        month, day = self._month_and_day(match, cell)
        hour = int(match["hour"])
        if match["half"]:
            hour = hour % 12 + 12 * (match["half"].lower() == "p")
        return f"{match['year']}-{month:02}-{day:02} {hour:02}:{match['minute']}"

    def _month_and_day(self, match: re.Match[str], cell: str) -> tuple[int, int]:
        if match.re is not _EITHER_ORDER:
            month = match["month"]
            return int(month) if month.isdecimal() else _MONTHS.index(month.casefold()) + 1, int(match["day"])
        first, second = int(match["first"]), int(match["second"])
        if first != second and len(self._days) != 1:
            others = "the file has both orders" if self._days else "no other cell says which"
            raise ValueError(f"{cell!r} could be day or month first, and {others}; {_ADVICE}")
        return (second, first) if "first" in self._days else (first, second)


def _plain(cell: str) -> str:
    return " ".join(cell.removeprefix("'").split())
