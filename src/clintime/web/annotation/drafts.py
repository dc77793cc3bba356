"""The sheet that an annotator starts from: the model's mentions, none of them confirmed."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from clintime.document.note import Event, Note, Span
from clintime.formats.annotation_file import Sheet
from clintime.formats.timeline_tsv import label_cells, parse_label
from clintime.problems import Repairs
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, MONTH, NOON, YEAR, midnight
from clintime.time.timing import BoundedPeriod, Period, TimeLabel
from clintime.web.annotation.anchors import chain, distance, moment_of
from clintime.web.annotation.sheets import with_event, with_label

_PLAIN_ID = re.compile(r"E\w*", re.ASCII)


def event_id(span: Span, given: Note) -> str:
    """The id that the input gave, or else the span itself, so that all annotators call an event the same."""
    own = (event.id for event in given.events if event.span == span and _PLAIN_ID.fullmatch(event.id))
    return next(own, span_id(span))


def span_id(span: Span) -> str:
    return f"E{span[0]}_{span[1]}"


def draft_sheet(annotator: int, given: Note, predicted: Note) -> Sheet:
    """With the model's times and anchors as suggestions."""
    ids: dict[str | None, str] = {event.id: event_id(event.span, given) for event in predicted.events}
    events = {
        ids[event.id]: replace(event, id=ids[event.id], anchor=ids.get(event.anchor, event.anchor))
        for event in predicted.events
    }
    timexes = tuple(replace(timex, anchor=ids.get(timex.anchor, timex.anchor)) for timex in predicted.timexes)
    untimed = tuple(replace(event.timed(None), stated=None) for event in events.values())
    note = replace(predicted, id=given.id, timexes=timexes, events=untimed, links=(), warnings=(), meta=given.meta)
    labels = {name: label for name, event in events.items() if (label := _suggestion(event, note.zero))}
    return Sheet(annotator, note, suggested=labels)


def without_suggestions(sheet: Sheet, names: Iterable[str]) -> Sheet:
    """These events lose the model's times, and its anchors too, which would give the times away."""
    # An operation keeps its anchor, since its postoperative days count from there. So does any other such link.
    counting = (*(timex.anchor for timex in sheet.note.timexes), *sheet.confirmed)
    hidden = set(names) - {name for start in counting for name in chain(sheet, start)}
    events = tuple(replace(event, anchor=None) if event.id in hidden else event for event in sheet.note.events)
    return replace(sheet, note=replace(sheet.note, events=events), suggested={})


def with_suggestions(sheet: Sheet, draft: Sheet) -> Sheet:
    """Suggest times for the open events of a sheet that has none, moved as far as their anchors have been corrected."""
    for event in sheet.note.events:
        label, proposed = draft.suggested.get(event.id), draft.mentions.get(event.id)
        if event.id in sheet.confirmed or not (label and proposed):
            continue
        old, new = moment_of(draft, proposed.anchor), moment_of(sheet, proposed.anchor)
        if not (old and new) and bool(draft.note.origin) != bool(sheet.note.origin):
            continue
        if new and not event.anchor and event.id not in chain(sheet, proposed.anchor):
            sheet = with_event(sheet, replace(event, anchor=proposed.anchor))
        start = label.start and label.start.shifted(distance(old, new))
        sheet = with_label(sheet, event.id, replace(label, start=start))
    return sheet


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
