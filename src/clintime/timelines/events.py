"""Bring the operations that `dates` found together with the events that are to be placed."""

from collections.abc import Sequence
from dataclasses import replace

from clintime.document.note import Event, Note, Timex, relation_of
from clintime.time.amount import Amount, Unit
from clintime.time.minutes import DAY


def with_events(dated: Note, events: Sequence[Event], may_add: bool) -> Note:
    """An operation becomes the event that covers it. If none does and none may be added, its days are re-anchored."""
    operations = {operation.id: operation for operation in dated.events}
    hosts = {
        name: next((event for event in events if _overlap(event, operation)), None)
        for name, operation in operations.items()
    }
    if may_add:
        hosts = {name: host or replace(operations[name], id="") for name, host in hosts.items()}
        found = sorted({*events, *filter(None, hosts.values())}, key=lambda event: event.span)
        ids = {event: f"E{number}" for number, event in enumerate(found)}
    else:
        ids = {event: event.id for event in events}
    renamed = {name: ids[host] for name, host in hosts.items() if host}

    def follow(anchor: str | None) -> str | None:
        while anchor in operations and anchor not in renamed:
            anchor = operations[anchor].anchor
        return renamed.get(anchor or "", anchor)

    placed = {renamed[name]: operation for name, operation in operations.items() if name in renamed}
    merged = tuple(
        replace(event, id=name, anchor=follow(placed[name].anchor), start=placed[name].start)
        if name in placed
        else replace(event, id=name)
        for event, name in ids.items()
    )
    timexes = tuple(
        _reanchored(timex, follow(timex.anchor), dated)
        if timex.anchor in operations and timex.anchor not in renamed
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
