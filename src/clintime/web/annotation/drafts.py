"""The sheet that an annotator starts from: the model's mentions, none of them confirmed."""

import re
from contextlib import suppress
from dataclasses import replace

from clintime.document.note import Event, Note, Span
from clintime.formats.annotation_file import Sheet
from clintime.formats.timeline_tsv import label_cells, parse_label
from clintime.problems import Repairs
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, MONTH, NOON, YEAR, midnight
from clintime.time.timing import BoundedPeriod, Period, TimeLabel
from clintime.web.annotation.anchors import chain

_PLAIN_ID = re.compile(r"E\w*", re.ASCII)


def event_id(span: Span, given: Note) -> str:
    """The id that the input gave, or else the span itself, so that all annotators call an event the same."""
    own = (event.id for event in given.events if event.span == span and _PLAIN_ID.fullmatch(event.id))
    return next(own, f"E{span[0]}_{span[1]}")


def draft_sheet(annotator: int, given: Note, predicted: Note, prefill: bool) -> Sheet:
    ids: dict[str | None, str] = {event.id: event_id(event.span, given) for event in predicted.events}
    events = {
        ids[event.id]: replace(event, id=ids[event.id], anchor=ids.get(event.anchor, event.anchor))
        for event in predicted.events
    }
    timexes = tuple(replace(timex, anchor=ids.get(timex.anchor, timex.anchor)) for timex in predicted.timexes)
    untimed = tuple(event.timed(None) for event in events.values())
    note = Note(
        given.id,
        given.text,
        model=predicted.model,
        origin=predicted.origin,
        admitted=predicted.admitted,
        discharged=predicted.discharged,
        written=predicted.written,
        timexes=timexes,
        events=untimed,
        meta=given.meta,
    )
    if prefill:
        labels = {name: label for name, event in events.items() if (label := _suggestion(event, note.zero))}
        return Sheet(annotator, note, suggested=labels)
    # An operation keeps its anchor, since its postoperative days count from there.
    needed = {name for timex in timexes for name in chain(Sheet(annotator, note), timex.anchor)}
    blind = tuple(event if event.id in needed else replace(event, anchor=None) for event in untimed)
    return Sheet(annotator, replace(note, events=blind))


def _suggestion(event: Event, zero: int) -> TimeLabel | None:
    """Rounded to what a person would type. None where the model gave nothing that a file can hold."""
    length = event.duration
    label = TimeLabel(
        start=_round_point(event.start.shifted(zero)) if event.start else None,
        duration=BoundedPeriod(*map(_round_length, (length.mode, length.lower, length.upper))) if length else None,
    )
    with suppress(ValueError, OverflowError):
        return parse_label(label_cells(label), Repairs()) if label != TimeLabel() else None
    return None


def _round_point(value: Bounded) -> Bounded:
    if (value.lower, value.upper) == (midnight(value.mode), midnight(value.mode) + DAY - 1):
        return value
    grain = next(size for size in (DAY, HOUR, 5, 1) if 8 * size <= value.width or size == 1)
    mode = midnight(value.mode) + NOON if grain == DAY else value.mode - value.mode % grain
    left, right = (max(round(side / grain), 1) * grain for side in (mode - value.lower, value.upper - mode))
    return Bounded(mode, mode - left, mode + right)


def _round_length(minutes: int) -> Period:
    if minutes >= 2 * YEAR:
        return Period(years=min(round(minutes / YEAR), 150))
    if minutes >= 3 * MONTH:
        return Period(*divmod(min(round(minutes / MONTH), 23), 12))
    grain = DAY if minutes >= 3 * DAY else HOUR if minutes >= 3 * HOUR else 1
    return Period(minutes=round(minutes / grain) * grain)
