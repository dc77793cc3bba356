"""Confirm an event: read its form into a label, and note which of its times are pinned."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from clintime.document.layout import Layout
from clintime.document.note import ADMISSION, Event
from clintime.formats.annotation_file import Sheet
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, midnight
from clintime.time.moment import Precision
from clintime.time.timing import TimeLabel
from clintime.web.annotation import anchors, entry
from clintime.web.annotation.refusals import EditError, check_anchor, reading_field
from clintime.web.annotation.sheets import with_event, without_label

_BLANK = ("", "", "")
_Side = Literal["start", "end"]


class SetEvent(BaseModel):
    """An attribute that is left out stays as it is."""

    do: Literal["event"]
    id: str
    start: entry.Cells = _BLANK
    duration: entry.Cells = _BLANK
    end: entry.Cells = _BLANK
    anchor: str | None = None
    following: list[_Side] = []
    """The times that the form spells as dates although they count from the anchor, since nobody typed them."""
    moved_from: str | None = None
    """The anchor that those counted from, when another has just been chosen."""
    type: Literal["PROBLEM", "TEST", "TREATMENT", "CLINICAL_DEPT", "EVIDENTIAL", "OCCURRENCE"] | None = None
    polarity: Literal["POS", "NEG"] | None = None
    modality: Literal["FACTUAL", "POSSIBLE", "CONDITIONAL", "HYPOTHETICAL", "PROPOSED"] | None = None
    subject: Literal["PATIENT", "OTHER", "GENERAL"] | None = None
    allergy: bool | None = None


def set_event(sheet: Sheet, event: Event, edit: SetEvent, layout: Layout) -> Sheet:
    check_anchor(sheet, event, edit.anchor)
    # An end that is only a clock time counts from the start, and so needs no anchor.
    end = "" if edit.start[0].strip() and entry.is_clock(edit.end[0]) else edit.end[0]
    needs_an_anchor = entry.is_relative(edit.start[0]) or entry.is_relative(end)
    anchor = edit.anchor or (_nearest_date(sheet, event, layout) if needs_an_anchor else None)
    label = _read_label(sheet, edit, anchor)
    attributes = edit.model_dump(include={"type", "polarity", "modality", "subject", "allergy"}, exclude_none=True)
    changed = replace(event, anchor=anchor, **attributes)
    if changed.allergy and changed.subject not in (None, "PATIENT"):
        raise EditError("Only the patient's own allergies are marked as allergies", "allergy")
    pinned = {(event.id, side) for side in _pinned_sides(sheet, event, edit, label, anchor)}
    sheet = without_label(with_event(sheet, changed), event.id)
    if label == TimeLabel():
        return sheet
    return replace(sheet, confirmed=sheet.confirmed | {event.id: label}, pinned=sheet.pinned | pinned)


def _read_label(sheet: Sheet, edit: SetEvent, anchor: str | None) -> TimeLabel:
    is_dated, place = bool(sheet.note.origin), anchors.place_of(sheet, anchor)
    shift = anchors.distance(anchors.moment_of(sheet, edit.moved_from), anchors.moment_of(sheet, anchor))

    def point(side: _Side, cells: entry.Cells) -> Bounded | None:
        if not "".join(cells).strip():
            return None
        with reading_field(side):
            value = entry.read_point(cells, place, is_dated)
        return value.shifted(shift) if side in edit.following and not entry.is_relative(cells[0]) else value

    with reading_field("duration"):
        duration = entry.read_duration(edit.duration) if "".join(edit.duration).strip() else None
    start = point("start", edit.start)
    if start and entry.is_clock(edit.end[0]):
        with reading_field("end"):
            # From 22:00 to 02:00 ends on the next day.
            is_overnight = entry.read_clock(edit.end[0]) < start.mode % DAY
            end: Bounded | None = entry.read_point(edit.end, start.shifted(DAY * is_overnight), is_dated)
    else:
        end = point("end", edit.end)
    if start and duration and end:
        raise EditError("Give two of start, duration and end; the third follows from them", "end.0")
    return TimeLabel(start, duration, end)


def _pinned_sides(sheet: Sheet, event: Event, edit: SetEvent, label: TimeLabel, anchor: str | None) -> set[_Side]:
    """A time that is typed outright, away from its anchor, stays there when the anchor is corrected.

    Otherwise an annotator who corrects an event, and then the date that misled the model, would move it twice.
    """
    moment, old = anchors.moment_of(sheet, anchor), anchors.label_of(sheet, event.id) or TimeLabel()
    has_a_clock = bool(moment and moment.precision is Precision.MINUTE)

    def is_pinned(side: _Side, cell: str, value: Bounded | None, previous: Bounded | None) -> bool:
        is_counted = entry.is_relative(cell) and not (has_a_clock and ":" in cell)
        if not value or is_counted or side in edit.following:
            return False
        # To add a clock time to the anchor's day, or to a day that was counted from it, corrects neither.
        counted = [moment.point] if moment else []
        if previous and anchor == event.anchor and (event.id, side) not in sheet.pinned:
            counted.append(previous.mode)
        return value.mode not in counted if has_a_clock else midnight(value.mode) not in map(midnight, counted)

    sides: set[_Side] = {"start"} if is_pinned("start", edit.start[0], label.start, old.start) else set()
    if label.start and entry.is_clock(edit.end[0]):
        return {"start", "end"} if sides else set()
    return sides | {"end"} if is_pinned("end", edit.end[0], label.end, old.end) else sides


def _nearest_date(sheet: Sheet, event: Event, layout: Layout) -> str:
    """The closest in its sentence; else the last one before it."""
    first, last = layout.sentence(event.span[0])
    dates = [timex for timex in sheet.note.timexes if timex.is_point and timex.span[0] < last]
    dates.sort(key=lambda timex: (timex.span[0] < first, abs(timex.span[0] - event.span[0])))
    usable = (t.id for t in dates if anchors.moment_of(sheet, t.id) and event.id not in anchors.chain(sheet, t.id))
    return next(usable, ADMISSION)
