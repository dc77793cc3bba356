"""Turn one row of a user's table into a request: a checked note with its ids, its dates and perhaps its events."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from clintime.dates.grammar.forms import DateOrder, TableOrder
from clintime.document.note import Note
from clintime.formats.date_cells import proven_order
from clintime.formats.files import decode
from clintime.inputs.columns import NOTE_DATE_FIELDS, Columns, is_blank
from clintime.inputs.date_order import OrderEvidence
from clintime.inputs.given_events import read_events
from clintime.inputs.values import cell_text, encodable, id_text, key_text, read_birth, read_date
from clintime.problems import Repairs

LONGEST_NOTE = 5_000_000

Dates = Mapping[str, str | None]
"""`admitted`, `discharged` and `written`, as `read_date` gives them."""
_Picked = dict[str, tuple[str, Any]]

_RTF = re.compile(r"[\s\ufeff]*\{\\{1,2}rtf")
_CLOCK = re.compile(r"([01]?\d|2[0-3]):([0-5]\d)(?::\d\d)?")


@dataclass(frozen=True)
class Request:
    note: Note
    brings_events: bool = False
    table_order: TableOrder | None = None
    """The order of day and month in the texts of the table that the note came from."""


@dataclass(frozen=True)
class RowReader:
    """Reads the rows of one table."""

    columns: Columns = field(default_factory=Columns)
    order: DateOrder | None = None
    """The user's, which comes before any evidence."""
    dates: Dates = field(default_factory=dict)
    """Those given for the whole job."""
    evidence: OrderEvidence = field(default_factory=OrderEvidence)

    def read(self, row: Mapping[str, Any], default_id: str) -> Request:
        """Raises ValueError, which names the column and never quotes its cell."""
        if twice := self.columns.conflict(row):
            raise ValueError(f"two columns are named `{twice}`, and they differ")
        picked, warnings = self.columns.pick(row), Repairs()
        text = _text(*picked.get("text", ("text", None)), warnings)
        column, entries = picked.get("events", ("events", None))
        events = read_events(entries, text, column)
        note = _with_missing_dates(_identified(picked, default_id, text), self._note_dates(picked, warnings))
        note = _with_missing_dates(note, self.dates)
        note = replace(note, born=self._born(picked, note, warnings), events=events or ())
        return Request(replace(note, warnings=tuple(warnings)), events is not None, self.evidence.of_texts)

    def read_or_fail(self, row: Mapping[str, Any], default_id: str, place: object) -> Request:
        """A row that cannot be read becomes a failed request, whose error opens with `place`."""
        try:
            return self.read(row, default_id)
        except ValueError as error:
            picked = self.columns.pick(row)
            text = picked.get("text", ("", ""))[1]
            return Request(failure(_identified(picked, default_id, text), f"{place}: {error}"))

    def _note_dates(self, picked: _Picked, warnings: Repairs) -> Dates:
        dates = {}
        for name in (name for name in NOTE_DATE_FIELDS if name in picked):
            column, value = picked[name]
            day = read_date(value, column, self._order_of(column))
            clock = _CLOCK.fullmatch(cell_text(picked.get(f"{name}_time", ("", ""))[1]))
            dates[name] = read_date(f"{day} {clock[0]}", column, None) if day and clock and "T" not in day else day
            if self.order and proven_order(cell_text(value)) not in (None, self.order):
                warnings[f"`{column}` is a date only in the other order than --date-order {self.order}"] += 1
        return dates

    def _born(self, picked: _Picked, note: Note, warnings: Repairs) -> str | None:
        """Few dates depend on the birth, so one that cannot be read does not cost the note."""
        column, value = picked.get("born", ("born", None))
        latest = max(filter(None, (note.admitted, note.discharged, note.written)), default=None)
        try:
            return read_birth(value, column, self._order_of(column), latest)
        except ValueError as error:
            warnings[f"the date of birth was not used: {error}"] += 1
            return None

    def _order_of(self, column: str) -> DateOrder | None:
        proven = self.evidence.of_column(column)
        return self.order or (next(iter(proven)) if len(proven) == 1 else None)


def from_row(row: Mapping[str, Any], default_id: str, order: DateOrder | None) -> Request:
    """For a row that stands alone, in which one date may still show the order of another. Raises ValueError."""
    reader = RowReader(order=order)
    reader.evidence.add_cells(row, reader.columns)
    return replace(reader.read(row, default_id), table_order=None)


def failure(note: Note, cause: object) -> Note:
    """The record of a note that failed. It keeps its ids, and its text unless that is too long or is no text."""
    text = note.text if isinstance(note.text, str) and len(note.text) <= LONGEST_NOTE else ""
    error = encodable(str(cause))
    return Note(encodable(note.id), encodable(text), error=error, patient=note.patient, encounter=note.encounter)


def failed(note_id: str, cause: object) -> Request:
    return Request(failure(Note(note_id, ""), cause))


def _identified(picked: _Picked, default_id: str, text: str) -> Note:
    note_id, patient, encounter = (picked.get(name, ("", None))[1] for name in ("id", "patient", "encounter"))
    return Note(
        id_text(note_id) or encodable(default_id), text, patient=key_text(patient), encounter=key_text(encounter)
    )


def _text(column: str, value: object, warnings: Repairs) -> str:
    text = decode(value, f"`{column}`", warnings) if isinstance(value, bytes) else value
    if not isinstance(text, str):
        raise ValueError(f"`{column}` is missing" if is_blank(text) else f"`{column}` is not a string")
    if not text.strip():
        raise ValueError("the note is empty")
    if len(text) > LONGEST_NOTE:
        raise ValueError(f"the note has {len(text):,} characters, and the limit is {LONGEST_NOTE:,}")
    if _RTF.match(text):
        raise ValueError(f"`{column}` is an RTF document, whose codes would be read as words; save it as plain text")
    if text != (mended := encodable(text)):
        warnings["half a surrogate pair, read as U+FFFD"] += 1
    return mended


def _with_missing_dates(note: Note, dates: Dates) -> Note:
    missing: dict[str, Any] = {}
    for name in NOTE_DATE_FIELDS:
        if (given := dates.get(name)) and not getattr(note, name):
            day, _, clock = given.partition("T")
            missing |= {name: day, f"{name}_time": clock or None}
    return replace(note, **missing) if missing else note
