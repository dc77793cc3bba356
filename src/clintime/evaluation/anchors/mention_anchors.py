"""Anchors as the anchoring paper has them: from one mention to another."""

from collections import Counter
from dataclasses import replace

from clintime.document.note import Event, Note, Timex
from clintime.formats.i2b2_xml import SECTION_IDS
from clintime.time.minutes import DAY


def with_mention_anchors(note: Note, lost: Counter[str]) -> Note:
    """MAE anchors a mention to another mention only, and holds no offset."""
    timexes = []
    for timex in note.timexes:
        anchor = _as_mention(note, timex) if timex.anchor else None
        lost["offsets"] += timex.offset is not None
        lost["anchors that no mention states"] += bool(timex.anchor and not anchor)
        lost["operation anchors moved to a date"] += bool(anchor and timex.anchor and timex.anchor.startswith("E"))
        timexes.append(replace(timex, anchor=anchor, relation=timex.relation if anchor else None, offset=None))
    return replace(note, timexes=tuple(timexes))


def _as_mention(note: Note, timex: Timex) -> str | None:
    others = [other for other in note.timexes if other.is_point and other is not timex]
    if stated := next((other for other in others if timex.anchor in (other.id, other.role)), None):
        return stated.role if stated.role in SECTION_IDS and timex.anchor == stated.role else stated.id
    operation = next((event for event in note.events if event.id == timex.anchor), None)
    same_day = [
        other for other in others if operation and _is_day_of(other, operation, note) and other.anchor != operation.id
    ]
    # The anchoring paper prefers a section time, then an absolute date.
    best = min(
        same_day, key=lambda other: (other.role not in SECTION_IDS, bool(other.relative), other.span), default=None
    )
    return None if best is None else best.role if best.role in SECTION_IDS else best.id


def _is_day_of(timex: Timex, event: Event, note: Note) -> bool:
    moment = timex.moment
    if moment and moment.has_day and event.start:
        return moment.point // DAY == (note.zero + event.start.mode) // DAY
    return event.anchor in (timex.id, timex.role) and event.start is not None and event.start.width <= DAY
