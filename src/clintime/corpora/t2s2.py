"""Sepsis case reports whose events clinicians timed (Noroozizadeh and Weiss). Development data only."""

import math
from pathlib import Path

from clintime.document.note import Event, Note, Span
from clintime.formats.files import parse_csv, read_text
from clintime.problems import InputError, Repairs
from clintime.time.bounded import Bounded
from clintime.time.minutes import HOUR


def read_t2s2(root: Path, repairs: Repairs) -> list[Note]:
    folder = root / "annotations/sepsis-40"
    notes = []
    for path in sorted((folder / "body").glob("*.txt")):
        text = read_text(path, repairs)
        starts = sorted(_starts(folder / "sepsis-40_manual" / f"{path.stem}.csv", text, repairs))
        events = tuple(
            Event(f"E{number}", span, text[slice(*span)], start=Bounded(start, start, start))
            for number, (span, start) in enumerate(starts)
        )
        notes.append(Note(path.stem.removesuffix("_body"), text, events=events, meta={"split": "dev"}))
    if not notes:
        raise InputError(folder / "body", "has no reports")
    return notes


def _starts(path: Path, text: str, repairs: Repairs) -> list[tuple[Span, int]]:
    """Rows have no offsets, so only a phrase that occurs exactly once can be placed."""
    header, *rows = parse_csv(read_text(path, repairs), path) or [[]]
    if not {"event", "time"} <= set(header):
        raise InputError(path, "the header must be `event,time`", 1)
    lower = "".join(character.lower()[0] for character in text)
    starts = []
    for cells in filter(None, rows):
        row = dict(zip(header, cells, strict=False))
        phrase, hours = row.get("event", "").strip().lower(), _number(row.get("time"))
        if hours is None:
            repairs["row with no time, dropped"] += 1
        elif not phrase or lower.count(phrase) != 1:
            repairs["phrase not found exactly once, dropped"] += 1
        else:
            start = lower.index(phrase)
            starts.append(((start, start + len(phrase)), round(hours * HOUR)))
    return starts


def _number(cell: str | None) -> float | None:
    try:
        number = float(cell or "")
    except ValueError:
        return None
    return number if math.isfinite(number) else None
