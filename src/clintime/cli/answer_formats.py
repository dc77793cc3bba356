"""A query's answers as a table, JSONL or CSV, each written as the answers come."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from clintime.document.note import Event
from clintime.exports.cells import csv_line
from clintime.queries.answers import COLUMNS, GAP_COLUMNS, Answer
from clintime.queries.selection import qualifiers
from clintime.time.minutes import DAY, HOUR, MONTH, YEAR

_ROWS_THAT_SET_WIDTHS = 200
_LONGEST_TEXT = 40
_UNITS = ((YEAR, "y"), (MONTH, "mo"), (DAY, "d"), (HOUR, "h"), (1, "min"))


def without_text(answer: Answer) -> Answer:
    """The texts are empty, as in a record saved with `--no-text`, so that the columns stay the same."""
    return replace(answer, event=replace(answer.event, text=""), other=answer.other and replace(answer.other, text=""))


def write_jsonl(answers: Iterable[Answer], stream: IO[str], has_gaps: bool) -> None:
    stream.writelines(json.dumps(answer.to_record()) + "\n" for answer in answers)


def write_csv(answers: Iterable[Answer], stream: IO[str], has_gaps: bool) -> None:
    columns = [*COLUMNS, *(GAP_COLUMNS if has_gaps else ())]
    stream.write(csv_line(columns))
    stream.writelines(csv_line(record[name] for name in columns) for record in map(Answer.to_record, answers))


def write_table(answers: Iterable[Answer], stream: IO[str], has_gaps: bool) -> None:
    rows: Iterator[dict[str, str]] = map(_cells, answers)
    if not (head := list(islice(rows, _ROWS_THAT_SET_WIDTHS))):
        return
    widths = {name: max(len(name), *(len(row[name]) for row in head)) for name in head[0]}
    for row in chain([{name: name for name in widths}], head, rows):
        stream.write("  ".join(row[name].ljust(width) for name, width in widths.items()).rstrip() + "\n")


def _cells(answer: Answer) -> dict[str, str]:
    note, event, chance = _plain(answer.note), _event_cell(answer.event), f"{answer.probability:.3f}"
    if not answer.other:
        return {"note": note, "probability": chance, "event": event}
    if not (gap := answer.gap):
        return {"note": note, "probability": chance, "event": event, "other": _event_cell(answer.other)}
    return {
        "note": note,
        "from": event,
        "to": _event_cell(answer.other),
        "gap": _gap_cell(gap.median),
        "90% between": f"{_gap_cell(gap.lower)} and {_gap_cell(gap.upper)}",
        "P(gap > 0)": chance,
    }


def _event_cell(event: Event) -> str:
    text = _plain(event.text)
    text = text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 3] + "..."
    return f"{text} ({', '.join([_plain(event.id), *qualifiers(event)])})".lstrip()


def _plain(text: str) -> str:
    """One line with no control characters, which a terminal would act on."""
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())


def _gap_cell(minutes: int) -> str:
    size, name = next((size, name) for size, name in _UNITS if abs(minutes) >= 3 * size or size == 1)
    return f"{minutes / size:.1f} {name}" if size > 1 else f"{minutes} {name}"


WRITERS = {"table": write_table, "jsonl": write_jsonl, "csv": write_csv}
