"""A note's dates or timeline as a table for the terminal."""

from typing import IO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from clintime.notes.note import Event, Note, Timex
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, MONTH, WEEK, YEAR, format_minutes

_UNITS = (
    (2 * YEAR, YEAR, "y"),
    (3 * MONTH, MONTH, "mo"),
    (3 * WEEK, WEEK, "w"),
    (2 * DAY, DAY, "d"),
    (2 * HOUR, HOUR, "h"),
)
_WIDTH_IN_A_FILE = 160


def print_note(note: Note, task: str, stream: IO[str]) -> None:
    console = Console(file=stream, width=None if stream.isatty() else _WIDTH_IN_A_FILE, highlight=False)
    dates = {"admitted": note.admitted, "discharged": note.discharged, "written": note.written}
    known = ", ".join(f"{name} {value}" for name, value in dates.items() if value)
    console.print(
        Text.assemble(
            (_plain(note.id), "bold"), f"  {known or ('' if note.origin else 'undated: times count from admission')}"
        )
    )
    names = {mention.id: mention.text for mention in note.mentions}
    if task == "dates":
        table = _table(
            ("id", "text", "type", "value", "counted from"), [_date_row(timex, names) for timex in note.timexes]
        )
    else:
        events = sorted(note.events, key=lambda event: event.start.mode if event.start else 0)
        table = _table(
            ("start", "within", "lasts", "event", "type", "anchor"),
            [_event_row(event, note, names) for event in events],
        )
    console.print(table if table.rows else "  nothing found\n")


def _table(columns: tuple[str, ...], rows: list[tuple[str, ...]]) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column in columns:
        table.add_column(column, no_wrap=column in ("id", "value", "start", "within", "lasts"), overflow="fold")
    for row in rows:
        table.add_row(*(Text(_plain(cell)) for cell in row))
    return table


def _plain(text: str) -> str:
    """Note text must not steer the terminal."""
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())


def _date_row(timex: Timex, names: dict[str, str]) -> tuple[str, ...]:
    source = names.get(timex.anchor or "", (timex.anchor or "").lower())
    if timex.offset and timex.relation != "EQUAL":
        source += f" {'-' if timex.relation == 'BEFORE' else '+'} {timex.offset}"
    value = (timex.value or "?") + ("" if timex.mod == "NA" else f" {timex.mod.lower()}")
    return timex.id, timex.text, timex.type or "", value, source


def _event_row(event: Event, note: Note, names: dict[str, str]) -> tuple[str, ...]:
    marks = (
        ["negated"] * (event.polarity == "NEG") + [event.modality.lower()] * (event.modality != "FACTUAL")
        if event.modality
        else []
    )
    return (
        _point(event.start, note) if event.start else "",
        f"-{_length(event.start.left)} +{_length(event.start.right)}" if event.start else "",
        _length(event.duration.mode) if event.duration else "",
        event.text + (f" ({', '.join(marks)})" if marks else ""),
        (event.type or "").lower().removeprefix("clinical_"),
        names.get(event.anchor or "", (event.anchor or "").lower()),
    )


def _point(start: Bounded, note: Note) -> str:
    if note.origin:
        return format_minutes(note.zero + start.mode, " ")
    return f"{'-' if start.mode < 0 else '+'}{_length(abs(start.mode))}" if start.mode else "0"


def _length(minutes: int) -> str:
    size, name = next(((size, name) for least, size, name in _UNITS if minutes >= least), (1, "min"))
    return f"{round(minutes / size)}{name}"
