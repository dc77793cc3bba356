"""One annotator's work on one note, as `clintime annotate` saves it. See docs/annotating.md."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote

from clintime.document.note import Event, Note, Timex
from clintime.formats.files import read_json
from clintime.formats.records import from_record, to_record
from clintime.formats.timeline_tsv import Labels, label_cells, parse_label
from clintime.problems import InputError, Repairs

SCHEMA = 1
_LONGEST_NAME = 120
_CELLS = 9


@dataclass(frozen=True)
class Sheet:
    """What one annotator has labelled in one note."""

    annotator: int
    note: Note
    """The text and its mentions. Events have no times here."""
    confirmed: Labels = field(default_factory=dict)
    suggested: Labels = field(default_factory=dict)
    """The model's times, for events that the annotator has not confirmed."""
    checked: frozenset[str] = frozenset()
    """The dates that the annotator has confirmed."""
    pinned: frozenset[tuple[str, str]] = frozenset()
    """The times that were typed outright, and so do not follow their anchors: an id with `start`, `end` or `value`."""

    @cached_property
    def mentions(self) -> dict[str | None, Timex | Event]:
        return {mention.id: mention for mention in self.note.mentions}

    @property
    def progress(self) -> tuple[int, int]:
        """How many events and dates are done, and how many there are."""
        done = [event.id in self.confirmed and self.confirmed[event.id].is_usable for event in self.note.events]
        done += [timex.id in self.checked for timex in self.note.timexes if timex.is_point]
        return sum(done), len(done)

    @property
    def is_finished(self) -> bool:
        done, total = self.progress
        return done == total


def sheet_name(annotator: int, note_id: str) -> str:
    """A file name without its suffix. An id from a table may hold anything, slashes too."""
    name = quote(note_id, safe=" ", errors="surrogatepass")
    if len(name) > _LONGEST_NAME:
        name = f"{name[: _LONGEST_NAME - 17]}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"
    return f"A{annotator}_{name}"


def format_sheet(sheet: Sheet) -> str:
    content = {
        "schema": SCHEMA,
        "annotator": sheet.annotator,
        "confirmed": {name: label_cells(label) for name, label in sheet.confirmed.items()},
        "checked": sorted(sheet.checked),
        "pinned": sorted(sheet.pinned),
        "suggested": {name: label_cells(label) for name, label in sheet.suggested.items()},
        "note": to_record(sheet.note),
    }
    return json.dumps(content, indent=1) + "\n"


def read_sheet(path: Path) -> Sheet:
    content = read_json(path)
    if not isinstance(content, dict) or not {"schema", "annotator", "confirmed", "note"} <= content.keys():
        raise InputError(path, "not a file of `clintime annotate`")
    if content["schema"] != SCHEMA:
        raise InputError(path, f"schema {content['schema']!r} is not {SCHEMA}, the newest that this release reads")
    try:
        confirmed, suggested = (_labels(content.get(key, {})) for key in ("confirmed", "suggested"))
        checked = frozenset(map(str, content.get("checked", ())))
        pinned = frozenset((str(name), str(part)) for name, part in content.get("pinned", ()))
        sheet = Sheet(int(content["annotator"]), from_record(content["note"]), confirmed, suggested, checked, pinned)
        _check_mentions(sheet)
    except (TypeError, ValueError, OverflowError) as error:
        raise InputError(path, f"damaged: {error}") from None
    return sheet


def _check_mentions(sheet: Sheet) -> None:
    if len(sheet.mentions) < len(sheet.note.mentions):
        raise ValueError("two mentions have the same id")
    for mention in sheet.note.mentions:
        if not 0 <= mention.span[0] <= mention.span[1] <= len(sheet.note.text):
            raise ValueError(f"{mention.id} lies outside the text")
    for name in sheet.confirmed:
        if not isinstance(sheet.mentions.get(name), Event):
            raise ValueError(f"{name} has times, but is no event of the note")


def _labels(rows: Any) -> Labels:
    labels = {}
    for name, cells in dict(rows).items():
        if len(cells) != _CELLS or not all(isinstance(cell, str) for cell in cells):
            raise ValueError(f"{name} needs {_CELLS} cells of text")
        labels[name] = parse_label(cells, Repairs())
    return labels
