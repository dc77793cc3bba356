"""A cell's value as an id or a date, whether it came from text, pandas, Parquet or Spark."""

import re
from collections.abc import Mapping
from datetime import datetime, time
from typing import Any

from clintime.dates.grammar.forms import DateOrder
from clintime.formats.date_cells import CENTURY_PIVOT, AmbiguousOrder, DateCell, proven_order, read_cell
from clintime.inputs.columns import is_blank

_DASHES = ("-", "--", "\u2013", "\u2014")
_SURROGATE = re.compile("[\ud800-\udfff]")


def unpacked(value: Any) -> Any:
    """NumPy's arrays and numbers as Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


def encodable(text: str) -> str:
    """Half a surrogate pair, as cutting a UTF-16 string leaves, stops tokenizers and writers. No offset moves."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def cell_text(value: object) -> str:
    return (value.decode(errors="replace") if isinstance(value, bytes) else str(value)).strip()


def id_text(value: object) -> str | None:
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # One missing id turns a pandas column of integers into floats.
    return None if is_blank(text := cell_text(value)) else encodable(text)


def key_text(value: object) -> str | None:
    """A patient's or an encounter's id. pandas saves "7.0" for 7 if the column has a gap, and notes must still meet."""
    text = id_text(value)
    return text and re.sub(r"^(\d+)\.0$", r"\1", text)


def read_date(value: object, name: str, order: DateOrder | None) -> str | None:
    """A full date as YYYY-MM-DD, or as YYYY-MM-DDThh:mm if it has a clock time. Raises ValueError.

    Exactly midnight is how databases and spreadsheets write a bare date, so it is no clock time.
    """
    if not (cell := _date_cell(value, name, order)):
        return None
    return cell.value.date().isoformat() if cell.value.time() == time.min else cell.value.isoformat("T", "minutes")


def read_dates(given: Mapping[str, object], order: DateOrder | None, prefix: str = "") -> dict[str, str | None]:
    """Dates that were given together, so that 3/14/2020 shows the order of 3/4/2020. Errors name `prefix` + name."""
    proven = {proven_order(cell_text(value)) for value in given.values()} - {None}
    order = order or (proven.pop() if len(proven) == 1 else None)
    return {name: read_date(value, prefix + name, order) for name, value in given.items()}


def read_birth(value: object, name: str, order: DateOrder | None, latest: str | None) -> str | None:
    """A date of birth. A year of two digits gets the last century that puts it no later than the day `latest`."""
    if not (cell := _date_cell(value, name, order)):
        return None
    born = cell.value
    if not cell.has_century:
        if not latest and born.year % 100 < CENTURY_PIVOT:
            raise ValueError(f"`{name}` leaves out the century, and no other date is given; write YYYY-MM-DD")
        limit = datetime.fromisoformat(latest[:10]) if latest else born
        year = limit.year - (limit.year - born.year) % 100
        is_later = (year, born.month, born.day) > (limit.year, limit.month, limit.day)
        born = born.replace(year=year - 100 * is_later)
    return born.date().isoformat()


def _date_cell(value: object, name: str, order: DateOrder | None) -> DateCell | None:
    if is_blank(text := cell_text(value)) or text in _DASHES:
        return None
    try:
        return read_cell(text, order)
    except ValueError as error:
        advice = ", or set --date-order" if isinstance(error, AmbiguousOrder) else ""
        raise ValueError(f"`{name}` {error}; write YYYY-MM-DD{advice}") from None
