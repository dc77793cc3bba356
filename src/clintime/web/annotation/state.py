"""A sheet as the tool's page shows it: the timeline page's view, with each mention's status and form."""

from collections.abc import Sequence
from dataclasses import replace

from clintime.document.layout import Layout
from clintime.document.note import NOTE_DATES, Event, Timex
from clintime.formats.annotation_file import Sheet
from clintime.time.amount import Amount, Unit
from clintime.time.minutes import HOUR
from clintime.time.timing import BoundedPeriod, TimeLabel
from clintime.web import wording
from clintime.web.annotation import anchors, entry
from clintime.web.annotation.checks import Finding, check_date, check_event
from clintime.web.view import View, note_view

_SHORT_UNITS = {Unit.YEAR: "y", Unit.MONTH: "mo", Unit.WEEK: "w", Unit.DAY: "d", Unit.HOUR: "h", Unit.MINUTE: "m"}


def sheet_state(sheet: Sheet, layout: Layout) -> View:
    note = sheet.note
    labels = [anchors.label_of(sheet, event.id) or TimeLabel() for event in note.events]
    timed = tuple(_timed(event, label, note.zero) for event, label in zip(note.events, labels, strict=True))
    state = note_view(replace(note, events=timed))
    for view, event, label in zip(state["events"], note.events, labels, strict=True):
        view |= _event_form(sheet, layout, event, label)
    for view, timex in zip(state["timexes"], note.timexes, strict=True):
        view |= _date_form(sheet, timex)
    own_dates = {role: moment.value if (moment := note.date_of(role)) else "" for role in NOTE_DATES}
    return state | {"progress": sheet.progress, "ownDates": own_dates}


def _timed(event: Event, label: TimeLabel, zero: int) -> Event:
    if label.is_complete:
        return event.timed(label.timing().shifted(-zero))
    start, end = (value and value.shifted(-zero) for value in (label.start, label.end))
    return replace(event, start=start, end=end, duration=label.duration.length if label.duration else None)


def _status(findings: Sequence[Finding]) -> str:
    return min((finding.level for finding in findings), default="confirmed")


def _event_form(sheet: Sheet, layout: Layout, event: Event, label: TimeLabel) -> View:
    is_confirmed, is_dated = event.id in sheet.confirmed, bool(sheet.note.origin)
    findings = list(check_event(sheet, layout, event, label)) if is_confirmed else []
    start, duration, end = label.start, label.duration, label.end
    if label.is_complete:
        timing = label.timing()
        start, duration, end = timing.start, duration or BoundedPeriod.of(timing.duration), timing.end
    points = {name: value for name, value in (("start", start), ("end", end)) if value}
    lengths = {"duration": entry.duration_cells(duration)} if duration else {}
    spelled = {
        name: [entry.point_text(minute, is_dated) for minute in (value.mode, value.lower, value.upper)]
        for name, value in points.items()
    }
    return {
        "status": _status(findings) if is_confirmed else "suggested" if event.id in sheet.suggested else "open",
        "findings": findings,
        "inferred": label.inferred if label.is_complete else None,
        "cells": {name: entry.point_cells(value, is_dated) for name, value in points.items()} | lengths,
        "spelled": spelled | lengths,
        "relation": _relation(sheet, event, label),
    }


def _relation(sheet: Sheet, event: Event, label: TimeLabel) -> str:
    """An event's relation to its anchor follows from its start."""
    start, anchor = anchors.start_of(label), anchors.place_of(sheet, event.anchor) if event.anchor else None
    if not (start and anchor):
        return ""
    if anchor.lower <= start.mode <= anchor.upper:
        return "starts at its anchor"
    side = "before" if start.mode < anchor.mode else "after"
    return f"starts {wording.length(abs(start.mode - anchor.mode))} {side} its anchor"


def _date_form(sheet: Sheet, timex: Timex) -> View:
    if not timex.is_point:
        return {"status": "fixed", "findings": []}
    findings = list(check_date(sheet, timex))
    offset, clock = Amount.parse(timex.offset), anchors.clock_of(timex)
    # A masked date that states the admission must not wipe the one that the input gave.
    stated = timex.moment or (sheet.note.date_of(timex.role) if timex.role in NOTE_DATES else None)
    value = stated.value.replace("T", " ") if stated else ""
    source = anchors.moment_of(sheet, timex.anchor)
    if offset and source and stated and anchors.counted_from(timex, source, is_dated=True) == stated:
        value = "" if clock is None else f"{clock // HOUR:02}:{clock % HOUR:02}"
    is_checked = timex.id in sheet.checked
    return {
        "status": _status(findings) if is_checked else "suggested" if timex.value or timex.anchor else "open",
        "findings": findings,
        "entry": {
            "value": "?" if is_checked and timex.anchor and not timex.value and sheet.note.origin else value,
            "relation": timex.relation,
            "offset": _offset_text(offset) if offset and offset.number else "",
        },
    }


def _offset_text(offset: Amount) -> str:
    if offset.unit is Unit.SECOND:
        return f"{offset.minutes}m"
    return f"{offset.number:g}{_SHORT_UNITS[offset.unit]}"
