"""One note as a user hands it over, checked: its text, its dates and perhaps its event spans."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import lru_cache
from typing import Any

from clintime.dates.grammar.forms import DateOrder, TableOrder
from clintime.dates.grammar.rule import Style
from clintime.dates.grammar.search import find_expressions
from clintime.document.layout import Layout
from clintime.document.note import Event, Note
from clintime.formats.files import decode, parse_json
from clintime.problems import Repairs
from clintime.time.moment import Moment

DATE_FIELDS = ("admitted", "discharged", "written")
LONGEST_NOTE = 5_000_000

_BLANKS = ("", "nan", "nat", "na", "n/a", "#n/a", "<na>", "null", "none", "\\n")
_DASHES = ("-", "--", "\u2013", "\u2014")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LONGEST_DATE = 60
_YEAR_FIRST = re.compile(r"([12]\d{3})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]\d\d?:\d\d.*)?")
# As HL7 and SAP write them.
_DIGITS_ONLY = re.compile(r"((?:19|2[01])\d\d)(\d\d)(\d\d)(?:T?\d{4}(?:\d\d)?)?(?:\.\d+)?(?:Z|[+-]\d{4})?")
_NUMBER = re.compile(r"\d{5,}(?:[.,]\d+)?")


@dataclass(frozen=True)
class Request:
    note: Note
    brings_events: bool = False
    table_order: TableOrder | None = None


def failed(note_id: str, cause: object, text: object = "") -> Request:
    """The record keeps the text, unless that is too long or is no text."""
    kept = text if isinstance(text, str) and len(text) <= LONGEST_NOTE else ""
    return Request(Note(_encodable(note_id), _encodable(kept), error=_encodable(str(cause))))


def _encodable(text: str) -> str:
    """Half a surrogate pair, as cutting a UTF-16 string leaves, stops tokenizers and writers. No offset moves."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def from_row(row: Mapping[str, Any], default_id: str, order: DateOrder | None) -> Request:
    """Raises ValueError with the faulty field."""
    text, repairs = row.get("text"), Repairs()
    if isinstance(text, bytes):
        text = decode(text, "`text`", repairs)
    if not isinstance(text, str):
        raise ValueError("`text` is missing" if text is None else "`text` is not a string")
    if not text.strip():
        raise ValueError("the note is empty")
    if len(text) > LONGEST_NOTE:
        raise ValueError(f"the note has {len(text):,} characters, and the limit is {LONGEST_NOTE:,}")
    if text != (mended := _encodable(text)):
        text = mended
        repairs["half a surrogate pair, read as U+FFFD"] += 1
    admitted, discharged, written = (read_date(row.get(name), name, order) for name in DATE_FIELDS)
    events = _event_entries(row.get("events"))
    note = Note(
        id_of(row, default_id),
        text,
        admitted=admitted,
        discharged=discharged,
        written=written,
        events=_events(events, text),
        warnings=tuple(repairs),
    )
    return Request(note, events is not None)


def id_of(row: Mapping[str, Any], default: str) -> str:
    value = row.get("id")
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer():
        value = int(value)  # One missing id turns a pandas column of integers into floats.
    return _encodable(default if _is_blank(value) else str(value).strip())


def _is_blank(value: object) -> bool:
    """Also pandas' NaN and NaT, and the words that exports write for a missing value."""
    return value is None or str(value).strip().lower() in _BLANKS


def read_date(value: object, name: str, order: DateOrder | None) -> str | None:
    """Any full date that the grammar reads, as YYYY-MM-DD. An ambiguous one needs `order`."""
    if _is_blank(value) or value in _DASHES:
        return None
    if isinstance(value, date):
        return value.isoformat()[:10]
    words = str(value).strip().removeprefix("'")[:_LONGEST_DATE]
    try:
        return _day(words, order)
    except ValueError as error:
        raise ValueError(f"`{name}` is {words!r}, {error}") from None


@lru_cache(maxsize=4096)
def _day(words: str, order: DateOrder | None) -> str:
    if match := _YEAR_FIRST.fullmatch(words) or _DIGITS_ONLY.fullmatch(words):
        year, month, day = map(int, match.groups())
    elif _NUMBER.fullmatch(words):
        raise ValueError("which is a number, as a spreadsheet stores a date, and not a full date; write YYYY-MM-DD")
    else:
        found = find_expressions(Layout(f"dated {words}"), Style(order or "mdy"))
        when = found[0].when if found else None
        if not when or when.year is None or when.month is None or when.day is None:
            raise ValueError("which is not a full date such as 2024-03-15")
        if found[0].reading.swappable and not order:
            raise ValueError("which could be day or month first; write YYYY-MM-DD, or set --date-order")
        if when.year < 100:
            raise ValueError("which leaves out the century; write YYYY-MM-DD")
        year, month, day = when.year, when.month, when.day
    try:
        return Moment.of(year, month, day).value
    except ValueError:
        raise ValueError("an impossible date") from None


def _event_entries(value: Any) -> Any:
    """A CSV cell holds them as JSON, and pandas as an array."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return value
    if _is_blank(value):
        return None
    return parse_json(value, "`events`") if isinstance(value, str) else value


def _events(entries: Any, text: str) -> tuple[Event, ...]:
    if entries is None:
        return ()
    if not isinstance(entries, list | tuple):
        raise ValueError('`events` must be a list like [{"span": [0, 5]}]')
    events = []
    for number, entry in enumerate(entries):
        span = entry.get("span") if isinstance(entry, Mapping) else entry
        span = span.tolist() if span is not None and hasattr(span, "tolist") else span
        if not (isinstance(span, list | tuple) and len(span) == 2 and all(type(end) is int for end in span)):
            raise ValueError(f"events[{number}] needs a `span` of two whole numbers")
        if not 0 <= span[0] < span[1] <= len(text):
            raise ValueError(
                f"events[{number}] has the span {list(span)}, which is empty or outside the text's {len(text)} "
                "characters"
            )
        name = id_of(entry, f"E{number}") if isinstance(entry, Mapping) else f"E{number}"
        events.append(Event(name, (span[0], span[1]), text[span[0] : span[1]]))
    if len({event.id for event in events}) < len(events):
        raise ValueError("two events have the same `id`")
    return tuple(events)


def with_dates(request: Request, given: Mapping[str, str | None]) -> Request:
    """A row's own dates come before those given for the whole job."""
    note = request.note
    missing: dict[str, Any] = {name: given[name] for name in DATE_FIELDS if given.get(name) and not getattr(note, name)}
    return replace(request, note=replace(note, **missing)) if missing and not note.error else request
