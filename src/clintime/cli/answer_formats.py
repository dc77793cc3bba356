"""A query's answers as a table, JSONL or CSV, each written as the answers come."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from clintime.exports.cells import csv_line, printable
from clintime.exports.rows import spelled
from clintime.inputs.saved_timelines import Timed
from clintime.patients.patient import Episode
from clintime.queries.answers import Answer
from clintime.queries.selection import qualifiers
from clintime.time.minutes import DAY, HOUR, MONTH, YEAR

Columns = Callable[[], Sequence[str]]
"""To be called once the first answer is there, as only the input tells whether rows are of notes or patients."""

_ROWS_THAT_SET_WIDTHS = 200
_LONGEST_TEXT = 40
_UNITS = ((YEAR, "y"), (MONTH, "mo"), (DAY, "d"), (HOUR, "h"), (1, "min"))


def without_text(answer: Answer) -> Answer:
    """The texts are empty, as in a record saved with `--no-text`, so that the columns stay the same."""
    return replace(answer, event=_wordless(answer.event), other=answer.other and _wordless(answer.other))


def _wordless(event: Timed) -> Timed:
    return replace(event, mentions=()) if isinstance(event, Episode) else replace(event, text="")


def write_jsonl(answers: Iterable[Answer], stream: IO[str], columns: Columns) -> None:
    stream.writelines(json.dumps(answer.to_record()) + "\n" for answer in answers)


def write_csv(answers: Iterable[Answer], stream: IO[str], columns: Columns) -> None:
    records = map(Answer.to_record, answers)
    head, names = list(islice(records, 1)), columns()
    stream.write(csv_line(names))
    stream.writelines(csv_line(record[name] for name in names) for record in chain(head, records))


def write_table(answers: Iterable[Answer], stream: IO[str], columns: Columns) -> None:
    rows: Iterator[dict[str, str]] = map(_cells, answers)
    if not (head := list(islice(rows, _ROWS_THAT_SET_WIDTHS))):
        return
    widths = {name: max(len(name), *(len(row[name]) for row in head)) for name in head[0]}
    for row in chain([{name: name for name in widths}], head, rows):
        stream.write("  ".join(row[name].ljust(width) for name, width in widths.items()).rstrip() + "\n")


def _cells(answer: Answer) -> dict[str, str]:
    whose = {"patient": _plain(answer.patient or "")} if answer.note is None else {"note": _plain(answer.note)}
    event, chance = _event_cell(answer.event), f"{answer.probability:.3f}"
    if answer.count is not None:
        return whose | {"count": str(answer.count), "probability": chance, "event": event}
    if "start" in answer.own_columns:
        return whose | _start_cells(answer) | {"P(first)": chance, "event": event}
    if not answer.other:
        return whose | {"probability": chance, "event": event}
    if not (gap := answer.gap):
        return whose | {"probability": chance, "event": event, "other": _event_cell(answer.other)}
    return whose | {
        "from": event,
        "to": _event_cell(answer.other),
        "gap": _gap_cell(gap.median),
        "90% between": f"{_gap_cell(gap.lower)} and {_gap_cell(gap.upper)}",
        "P(gap > 0)": chance,
    }


def _start_cells(answer: Answer) -> dict[str, str]:
    """An undated note has only the time from its admission."""
    start, lower, upper = (spelled(time) for time in (answer.start, answer.start_lower, answer.start_upper))
    if not (start and lower and upper) and (own := answer.event.start):
        start, lower, upper = map(_gap_cell, (own.mode, own.lower, own.upper))
    return {"start": str(start), "between": f"{lower} and {upper}"}


def _event_cell(event: Timed) -> str:
    text = _plain(event.text)
    text = text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 3] + "..."
    return f"{text} ({', '.join([_plain(event.id), *qualifiers(event)])})".lstrip()


def _plain(text: str) -> str:
    """One line with no control characters, which a terminal would act on."""
    return " ".join(printable(text).split())


def _gap_cell(minutes: int) -> str:
    size, name = next((size, name) for size, name in _UNITS if abs(minutes) >= 3 * size or size == 1)
    return f"{minutes / size:.1f} {name}" if size > 1 else f"{minutes} {name}"


WRITERS = {"table": write_table, "jsonl": write_jsonl, "csv": write_csv}
