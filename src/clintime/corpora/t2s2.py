"""Case reports with a start time for each event (Noroozizadeh and Weiss). For scoring, never for training."""

import math
from pathlib import Path
from typing import NamedTuple

from clintime.document.note import Event, Note, Span
from clintime.formats.files import parse_csv, read_text
from clintime.problems import InputError, Repairs
from clintime.time.bounded import Bounded
from clintime.time.minutes import HOUR


class ReportSet(NamedTuple):
    folder: str
    times: str
    split: str


SETS = {
    "t2s2": ReportSet("sepsis-40", "sepsis-40_manual", "dev"),  # Timed by clinicians.
    "t2s2-full": ReportSet("t2s2_full_corpus", "dsr1_annotations", "dev"),  # Timed by DeepSeek-R1.
    "sepsis-100": ReportSet("sepsis-100", "sepsis-100_gpt5_tts", "test"),  # Timed by GPT-5, and sealed.
}
"""By their names as corpora of the pipeline."""


def read_t2s2(root: Path, repairs: Repairs, name: str = "t2s2") -> list[Note]:
    reports = SETS[name]
    folder = root / "annotations" / reports.folder
    notes = []
    for path in sorted((folder / "body").glob("*.txt")):
        text = read_text(path, repairs)
        starts = sorted(_starts(folder / reports.times / f"{path.stem}.csv", text, repairs))
        events = tuple(
            Event(f"E{number}", span, text[slice(*span)], start=Bounded(start, start, start))
            for number, (span, start) in enumerate(starts)
        )
        notes.append(Note(path.stem.removesuffix("_body"), text, events=events, meta={"split": reports.split}))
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
