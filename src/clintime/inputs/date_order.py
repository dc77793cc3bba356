"""Decide from all the rows of a table, in whatever order they come, whether its dates put the day or month first."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from clintime.dates.grammar.forms import DateOrder, TableOrder
from clintime.dates.grammar.style import proven_orders
from clintime.document.note import Note
from clintime.document.tidy import TidyText
from clintime.formats.csv_table import column_name
from clintime.formats.date_cells import is_ambiguous, proven_order
from clintime.inputs.columns import DATE_FIELDS, Columns

_SLIPS = 0.01
"""Any large table has typing errors. An order that fewer than this share of the proving notes show is taken for one."""
# "3/4" or "3.4.20", but not "120/80", "2-3" or "2020-03-04".
_NUMERIC_DATE = re.compile(r"\d(?<![\d./-].)\d?\s?(?:/\s?\d\d?(?!\d)|[.\u2010-\u2013-]\s?\d\d?\s?\W\s?\d\d|&#)")
_PAST_TWELVE = re.compile(r"1[3-9]|2\d|3[01]")


@dataclass
class OrderEvidence:
    """What the rows that were added prove. Its size does not grow with their number."""

    notes: Counter[DateOrder] = field(default_factory=Counter)
    """How many notes' texts prove each order."""
    columns: dict[str, set[DateOrder]] = field(default_factory=dict)
    """The orders that each date column's cells prove."""

    def add(self, row: Mapping[str, Any], columns: Columns) -> None:
        self.add_cells(row, columns)
        if _may_prove_an_order(text := _text(row, columns)):
            self.notes.update(proven_orders(TidyText(Note("", text)).note.text))

    def add_cells(self, row: Mapping[str, Any], columns: Columns) -> None:
        for name, cell in _date_cells(row, columns):
            if order := proven_order(cell):
                self.columns.setdefault(column_name(name), set()).add(order)

    def merge(self, other: "OrderEvidence") -> None:
        self.notes.update(other.notes)
        for name, orders in other.columns.items():
            self.columns.setdefault(name, set()).update(orders)

    def of_column(self, name: str) -> set[DateOrder]:
        """The column's own orders, or else those of the other date columns, which the same program wrote."""
        return self.columns.get(column_name(name)) or set().union(*self.columns.values())

    @property
    def of_texts(self) -> TableOrder | None:
        """Where no text proves an order, day-first columns do.

        Month-first columns prove nothing about the text: software made in the US writes them in any country.
        """
        orders = [order for order, count in self.notes.items() if count >= _SLIPS * self.notes.total()]
        if orders:
            return "mixed" if orders[1:] else orders[0]
        return "dmy" if set().union(*self.columns.values()) == {"dmy"} else None


def depends_on_the_table(row: Mapping[str, Any], columns: Columns) -> bool:
    """Whether the other rows might change how this one is read."""
    has_ambiguous_cell = any(is_ambiguous(cell) for _, cell in _date_cells(row, columns))
    return has_ambiguous_cell or bool(_NUMERIC_DATE.search(_text(row, columns)))


def _may_prove_an_order(text: str) -> bool:
    """Most notes have no day past 12 in a numeric date, and so need none of the slower reading."""
    return any("&" in date or _PAST_TWELVE.search(date) for date in _NUMERIC_DATE.findall(text))


def _date_cells(row: Mapping[str, Any], columns: Columns) -> list[tuple[str, str]]:
    found = columns.among(row)
    return [(name, _as_text(row[name])) for each in DATE_FIELDS for name in found.get(each, ())]


def _text(row: Mapping[str, Any], columns: Columns) -> str:
    return _as_text(row[names[0]]) if (names := columns.among(row).get("text")) else ""


def _as_text(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else value if isinstance(value, str) else ""
