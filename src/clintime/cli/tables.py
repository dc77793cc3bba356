"""A note's dates or timeline as a table for the terminal."""

from collections.abc import Iterable
from itertools import groupby
from typing import IO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN, Event, Note, Timex
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, format_minutes
from clintime.time.moment import Precision
from clintime.web import wording

_SHORT_UNITS = {"year": "y", "month": "mo", "week": "w", "day": "d", "hour": "h", "minute": "min"}
_COLOURS = {"PROBLEM": "red", "TREATMENT": "blue", "TEST": "green", "CLINICAL_DEPT": "magenta", "OCCURRENCE": "yellow"}
_SUBJECTS = {"OTHER": "someone else", "GENERAL": "in general"}
_UNBROKEN = ("id", "value", "start", "bounds", "lasts", "type")
_WIDTH_IN_A_FILE = 160
_WIDTH_FOR_ANCHORS = 100


def write_tables(notes: Iterable[Note], stream: IO[str], task: str) -> None:
    for note in notes:
        if not note.error:
            print_note(note, task, stream)


def print_note(note: Note, task: str, stream: IO[str]) -> None:
    console = Console(file=stream, width=None if stream.isatty() else _WIDTH_IN_A_FILE, highlight=False)
    dates = {"admitted": note.admitted, "discharged": note.discharged, "written": note.written}
    known = ", ".join(f"{name} {value}" for name, value in dates.items() if value)
    about = known or ("" if note.origin else "undated: day 0 is the admission")
    names = {mention.id: _name(mention) for mention in note.mentions}
    table = _dates(note, names) if task == "dates" else _events(note, names, console.width >= _WIDTH_FOR_ANCHORS)
    # Rich does not write to the stream itself, because on a closed pipe it would exit with status 1.
    with console.capture() as rendered:
        console.print(Text.assemble((_plain(note.id), "bold"), f"  {about}"))
        console.print(table if table.rows else "  nothing found\n")
    stream.write(rendered.get())


def _name(mention: Timex | Event) -> str:
    """Its words, or its id in a record with no text."""
    return _plain(mention.text or mention.id)


def _table(*columns: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for column in columns:
        table.add_column(column, no_wrap=column in _UNBROKEN, overflow="fold")
    return table


def _plain(text: str) -> str:
    """Note text must not steer the terminal."""
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())


def _dates(note: Note, names: dict[str, str]) -> Table:
    table = _table("id", "text", "type", "value", "counted from")
    for timex in note.timexes:
        table.add_row(*(Text(_plain(cell)) for cell in _date_row(timex, names)))
    return table


def _date_row(timex: Timex, names: dict[str, str]) -> tuple[str, ...]:
    source = names.get(timex.anchor or "", (timex.anchor or "").lower())
    if timex.offset and timex.relation != "EQUAL":
        source += f" {'-' if timex.relation == 'BEFORE' else '+'} {timex.offset}"
    value = (timex.value or "?") + ("" if timex.mod == "NA" else f" {timex.mod.lower()}")
    return timex.id, timex.text, timex.type or "", value, source


def _events(note: Note, names: dict[str, str], with_anchors: bool) -> Table:
    """In order of time, with a gap on each side of the stay."""
    table = _table("start", "bounds", "lasts", "event", "type", *["anchor"] * with_anchors)
    events = sorted(note.events, key=lambda event: (event.start is None, event.start.mode if event.start else 0))
    for _, members in groupby(events, key=lambda event: _side_of_the_stay(event, note)):
        for event in members:
            anchor = Text(names.get(event.anchor or "", _plain(event.anchor or "").lower()), "dim")
            table.add_row(*_event_row(event, note), *[anchor] * with_anchors)
        table.add_section()
    return table


def _side_of_the_stay(event: Event, note: Note) -> int | None:
    """-1, 0 or 1 as the event starts before, during or after the stay."""
    if not event.start:
        return None
    first, last = note.date_of(ADMISSION) or note.date_of(WRITTEN), note.date_of(DISCHARGE)
    start = note.zero + event.start.mode
    if last and start > last.interval[1]:
        return 1
    return -1 if start < (first.interval[0] if first else note.zero - note.zero % DAY) else 0


def _event_row(event: Event, note: Note) -> tuple[Text, ...]:
    marks = _why_no_fact(event)
    start, duration = event.start, event.duration
    return (
        Text(_start(start, note) if start else ""),
        Text(_spread(start) if start else "", "dim"),
        Text(_length(duration.mode) if duration else ""),
        Text(_plain(_name(event) + (f" ({', '.join(marks)})" if marks else "")), "dim" if marks else ""),
        Text(_plain(event.type or "").lower().removeprefix("clinical_"), _COLOURS.get(event.type or "", "")),
    )


def _why_no_fact(event: Event) -> list[str]:
    marks = [_SUBJECTS.get(event.subject or ""), "allergy" * bool(event.allergy), "negated" * (event.polarity == "NEG")]
    marks += [event.modality.lower()] if event.modality and event.modality != "FACTUAL" else []
    return [mark for mark in marks if mark] or ([] if event.is_fact else ["not a fact"])


def _start(start: Bounded, note: Note) -> str:
    """No clock time for what is known only to the week, and no day for what is known only to the year."""
    precision = Precision.MINUTE if start.width <= 2 * DAY else wording.precision_of(start)
    if not note.origin:
        return wording.point(start.mode, precision, note).replace("−", "-").replace(",", "")
    try:
        return format_minutes(note.zero + start.mode, " ")[:precision]
    except OverflowError:
        return "off the calendar"


def _spread(start: Bounded) -> str:
    return f"-{_length(max(start.left, 0))} +{_length(max(start.right, 0))}"


def _length(minutes: int) -> str:
    number, unit = wording.in_units(minutes)
    return f"{number}{_SHORT_UNITS[unit]}"
