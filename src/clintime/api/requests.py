"""One note as a user hands it over, checked: its text, its dates and perhaps its event spans."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from clintime.expressions.forms import DateOrder
from clintime.expressions.grammar import find_expressions
from clintime.expressions.rule import Style
from clintime.notes.layout import Layout
from clintime.notes.note import Event, Note
from clintime.time.moment import Moment

DATE_FIELDS = ("admitted", "discharged", "written")
LONGEST_NOTE = 5_000_000


@dataclass(frozen=True)
class Request:
    note: Note
    brings_events: bool = False


def failed(note_id: str, cause: object, text: str = "") -> Request:
    return Request(Note(note_id, text, error=str(cause)))


def from_row(row: Mapping[str, Any], default_id: str, order: DateOrder | None) -> Request:
    """Raises ValueError with the faulty field."""
    text = row.get("text")
    if not isinstance(text, str):
        raise ValueError("`text` is missing" if text is None else "`text` is not a string")
    if not text.strip():
        raise ValueError("the note is empty")
    if len(text) > LONGEST_NOTE:
        raise ValueError(f"the note has {len(text):,} characters, and the limit is {LONGEST_NOTE:,}")
    admitted, discharged, written = (read_date(row.get(name), name, order) for name in DATE_FIELDS)
    events = row.get("events")
    note = Note(
        id_of(row, default_id),
        text,
        admitted=admitted,
        discharged=discharged,
        written=written,
        events=_events(events, text),
    )
    return Request(note, events is not None)


def id_of(row: Mapping[str, Any], default: str) -> str:
    return default if _is_blank(row.get("id")) else str(row["id"]).strip()


def _is_blank(value: object) -> bool:
    """Also pandas' NaN and NaT, and the words that exports write for a missing value."""
    return value is None or str(value).strip().lower() in ("", "nan", "nat", "na", "n/a", "<na>", "null", "none")


def read_date(value: object, name: str, order: DateOrder | None) -> str | None:
    """Any full date that the grammar reads, as YYYY-MM-DD. An ambiguous one needs `order`."""
    if _is_blank(value):
        return None
    if isinstance(value, date):
        return value.isoformat()[:10]
    words = str(value).strip()
    found = find_expressions(Layout(f"dated {words[:60]}"), Style(order or "mdy"))
    when = found[0].when if found else None
    if not when or when.year is None or when.month is None or when.day is None:
        raise ValueError(f"`{name}` is {words!r}, which is not a full date such as 2024-03-15")
    if found[0].reading.swappable and not order:
        raise ValueError(
            f"`{name}` is {words!r}, which could be day or month first; write YYYY-MM-DD, or set --date-order"
        )
    if when.year < 100:
        raise ValueError(f"`{name}` is {words!r}, which leaves out the century; write YYYY-MM-DD")
    try:
        return Moment.of(when.year, when.month, when.day).value
    except ValueError:
        raise ValueError(f"`{name}` is {words!r}, an impossible date") from None


def _events(entries: Any, text: str) -> tuple[Event, ...]:
    if entries is None:
        return ()
    if not isinstance(entries, list | tuple):
        raise ValueError('`events` must be a list like [{"span": [0, 5]}]')
    events = []
    for number, entry in enumerate(entries):
        span = entry.get("span") if isinstance(entry, Mapping) else entry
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
