"""A note as the scorer has read it, and what is known of its bounds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import median
from typing import Literal

from clintime.corpora.annotated import ANNOTATED
from clintime.document.note import Event, Note
from clintime.formats.saved_records import has_dates_only
from clintime.formats.timeline_tsv import Labels
from clintime.time.minutes import YEAR, format_minutes
from clintime.time.mode_only import ModeOnly
from clintime.time.timing import COMPONENTS

Bounds = Literal["raw", "coarse", "two components", "three components"]
"""Annotators' raw labels, or coarsened ones; else all that is known is how many components were given."""

NO_SPAN = (0, 0)
_UNDATED_REACH = 5 * YEAR


@dataclass(frozen=True)
class Entry:
    note: Note
    source: Path
    bounds: Bounds = "three components"
    labels: Mapping[int, Labels] = field(default_factory=dict)
    """By annotator, for times that came in a label file. The note's own times then count for nothing."""
    authors_gold: Labels | None = None
    """The note's file in `test_gt`."""

    @property
    def has_label_files(self) -> bool:
        return bool(self.labels) or self.authors_gold is not None


def has_span(event: Event) -> bool:
    return event.span[0] < event.span[1]


def of_record(note: Note, source: Path) -> Entry:
    if has_dates_only(note):
        return Entry(replace(note, events=()), source)
    events = tuple(map(_completed, note.events))
    bounds: Bounds = "three components"
    if "," in note.meta.get(ANNOTATED, ""):
        bounds = "coarse"  # Several annotators' labels were coarsened to be merged.
    elif any(event.inferred for event in note.events):
        bounds = "raw"
    elif any(event.inferred for event in events):
        bounds = "two components"
    elif "split" in note.meta and not note.model:
        bounds = "coarse"  # One of the pipeline's datasets.
    return Entry(replace(note, events=events), source, bounds)


def _completed(event: Event) -> Event:
    missing = [name for name in COMPONENTS if getattr(event, name) is None]
    if len(missing) != 1:
        return event
    start, duration, end = event.start, event.duration, event.end
    if start and duration:
        third = start.plus(duration)
    elif duration and end:
        third = end.minus(duration)
    elif start and end:
        third = end.minus(start).at_least(1)
    if any(isinstance(value, ModeOnly) for value in (start, duration, end)):
        third = ModeOnly.at(third.mode)
    return replace(event, start=start or third, duration=duration or third, end=end or third, inferred=missing[0])


def note_of_labels(note_id: str, files: list[Labels]) -> Note:
    """Label files have neither text nor spans. Those of an undated note count from 1900-01-01."""
    names = dict.fromkeys(name for labels in files for name in labels)
    points = [point.mode for labels in files for label in labels.values() if (point := label.start or label.end)]
    is_dated = bool(points) and abs(median(points)) > _UNDATED_REACH
    events = tuple(Event(name, NO_SPAN, "") for name in names)
    return Note(note_id, "", origin=format_minutes(0) if is_dated else None, events=events)


def with_mentions(entry: Entry, note: Note) -> Entry:
    """Put label files on the note that has their events' spans. The split of the labels' own folder stands."""
    meta = note.meta | entry.note.meta
    return replace(entry, note=replace(note, origin=note.origin or entry.note.origin, meta=meta))
