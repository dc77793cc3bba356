"""Typical sizes in the training labels, which the baselines give to every event."""

from collections.abc import Sequence

import numpy as np

from clintime.document.note import Event, Note
from clintime.time.bounded import Bounded

ANY_TYPE = "ANY"


def timed_events(notes: Sequence[Note]) -> list[Event]:
    events = [event for note in notes for event in note.events if event.timing]
    if not events:
        raise ValueError("no training note has an event with a time label")
    return events


def typical(values: Sequence[Bounded], quantile: float = 0.5) -> Bounded:
    rows = [(value.mode, value.lower, value.upper) for value in values]
    return Bounded(*(round(column) for column in np.quantile(rows, quantile, axis=0)))


def typical_spread(events: Sequence[Event]) -> Bounded:
    """The median bounds of a start, around 0."""
    return typical([event.start.shifted(-event.start.mode) for event in events if event.start])


def typical_durations(events: Sequence[Event], by_type: bool) -> dict[str, Bounded]:
    kinds = sorted({event.type for event in events if event.type}) if by_type else []
    return {
        kind: typical([event.duration for event in events if event.duration and kind in (event.type, ANY_TYPE)])
        for kind in (ANY_TYPE, *kinds)
    }
