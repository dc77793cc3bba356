"""A sheet as the tool's page shows it: the timeline page's view, with each mention's status and form."""

from collections.abc import Sequence
from dataclasses import replace

from clintime.document.layout import Layout
from clintime.document.note import NOTE_DATES, Event, Timex
from clintime.formats.annotation_file import Sheet
from clintime.time.timing import BoundedPeriod, TimeLabel
from clintime.web import wording
from clintime.web.annotation import anchors, entry
from clintime.web.annotation.checks import Finding, check_date, check_event
from clintime.web.annotation.date_edits import date_entry
from clintime.web.view import View, note_view


def sheet_state(sheet: Sheet, layout: Layout) -> View:
    note = sheet.note
    labels = [anchors.label_of(sheet, event.id) or TimeLabel() for event in note.events]
    timed = tuple(_timed(event, label, note.zero) for event, label in zip(note.events, labels, strict=True))
    # A discharge or writing date does not place an undated note's days, so the chart must not count from it.
    drawn = note if note.origin else replace(note, discharged=None, written=None)
    state = note_view(replace(drawn, events=timed))
    state["dates"] = {role: wording.calendar(moment) for role in NOTE_DATES if (moment := note.date_of(role))}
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
        "pinned": [side for side in ("start", "end") if (event.id, side) in sheet.pinned],
        "attributes": {name: getattr(event, name) for name in ("type", "polarity", "modality", "subject", "allergy")},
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
    is_checked = timex.id in sheet.checked
    return {
        "status": _status(findings) if is_checked else "suggested" if timex.value or timex.anchor else "open",
        "findings": findings,
        "entry": date_entry(sheet, timex),
    }
