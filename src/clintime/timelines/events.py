"""Merge the operations that `dates` found with the events that are to be placed, and give an event its times."""

from collections.abc import Sequence
from dataclasses import replace

from clintime.document.note import Event, Note, Timex, relation_of
from clintime.time.amount import Amount, Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY


def placed(event: Event, anchor: str, start: Bounded, duration: Bounded) -> Event:
    return replace(event, anchor=anchor, start=start, duration=duration, end=start.plus(duration), inferred=None)


def unplaced(event: Event) -> Event:
    if not (event.anchor or event.start or event.duration or event.end or event.inferred):
        return event
    return replace(event, anchor=None, start=None, duration=None, end=None, inferred=None)


def with_events(dated: Note, events: Sequence[Event], may_add: bool) -> Note:
    """The note with these events in place of its operations.

    An operation passes its anchor and start to the event that overlaps it, so "POD 2" then counts from that event.
    With `may_add`, an operation that no event overlaps becomes one, and all are numbered in text order. Without it,
    the events keep their ids and order, and "POD 2" counts from the operation's own anchor.
    """
    operations = {operation.id: operation for operation in dated.events}
    events = list(map(unplaced, events))
    if may_add:
        events += [unplaced(one) for one in dated.events if not any(_overlap(one, event) for event in events)]
        in_order = sorted(events, key=lambda event: event.span)
        events = [one if one.id == f"E{at}" else replace(one, id=f"E{at}") for at, one in enumerate(in_order)]
    event_ids = {
        name: overlapping.id
        for name, operation in operations.items()
        if (overlapping := next((event for event in events if _overlap(event, operation)), None))
    }

    def follow(anchor: str | None) -> str | None:
        while anchor in operations and anchor not in event_ids:
            anchor = operations[anchor].anchor
        return event_ids.get(anchor or "", anchor)

    by_event = {event_id: operations[name] for name, event_id in event_ids.items()}
    merged = tuple(
        replace(event, anchor=follow(operation.anchor), start=operation.start)
        if (operation := by_event.get(event.id))
        else event
        for event in events
    )
    timexes = tuple(
        _reanchored(timex, follow(timex.anchor), dated)
        if timex.anchor in operations and timex.anchor not in event_ids
        else replace(timex, anchor=follow(timex.anchor))
        for timex in dated.timexes
    )
    return replace(dated, timexes=timexes, events=merged)


def _overlap(one: Event, other: Event) -> bool:
    return one.span[0] < other.span[1] and other.span[0] < one.span[1]


def _reanchored(timex: Timex, anchor: str | None, note: Note) -> Timex:
    """The operation need not have been on its own anchor's day, so count the days again where dates allow."""
    moments = {other.id: other.moment for other in note.timexes} | {other.role: other.moment for other in note.timexes}
    own, base = timex.moment, moments.get(anchor)
    if not (own and base and own.has_day and base.has_day):
        return replace(timex, anchor=anchor)
    days = (own.day.point - base.day.point) // DAY
    return replace(timex, anchor=anchor, relation=relation_of(days), offset=Amount(days, Unit.DAY).iso)
