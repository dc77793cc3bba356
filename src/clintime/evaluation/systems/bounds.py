"""Bring each side's times to the bounds that the pipeline would score: coarsened once where it coarsens."""

from dataclasses import replace
from typing import Literal

from clintime.corpora.timeline_labels import TimelineLabels, gold_timings
from clintime.document.note import Event, Note
from clintime.evaluation.measures.model_scores import as_scored
from clintime.evaluation.systems.entries import Entry
from clintime.formats.timeline_tsv import Labels
from clintime.problems import InputError, Repairs
from clintime.time.conventions import Convention
from clintime.time.timing import TimeLabel, Timing

Coarsen = Literal["auto", "gold", "both", "none"]

AS_GIVEN = "taken as given"
COARSENED = "coarsened once"
ALREADY_COARSE = "already coarse"
AS_THE_AUTHORS = "the authors' test_gt, coarsened again as their code does"
AS_PUBLISHED = "start and duration coarsened, as the authors' code does"


def gold_note(entry: Entry, convention: Convention, coarsen: Coarsen, repairs: Repairs) -> tuple[Note, str]:
    """The note with the times to score against, and what was done to them."""
    if coarsen != "none":
        if entry.authors_gold is not None and convention == "published":
            return _coarsened(entry, convention, repairs), AS_THE_AUTHORS
        if entry.bounds in ("raw", "two components") or (entry.bounds == "three components" and coarsen != "auto"):
            return _coarsened(entry, convention, repairs), COARSENED
    note = _as_given(entry, repairs)
    if entry.has_label_files:
        labels = _only_labels(entry)
        events = (e if e.id in labels and labels[e.id].is_usable else e.timed(None) for e in note.events)
        note = replace(note, events=tuple(events))
    return note, _untouched(entry)


def predicted_note(entry: Entry, convention: Convention, coarsen: Coarsen, repairs: Repairs) -> tuple[Note, str]:
    """An annotator's labels are treated as gold is. A system's are scored as the pipeline scores a model's."""
    if coarsen == "both" or (coarsen == "auto" and entry.bounds in ("raw", "coarse")):
        return gold_note(entry, convention, coarsen, repairs)
    if convention == "published" and coarsen != "none" and entry.bounds != "coarse":
        return as_scored(_as_given(entry, repairs), convention), AS_PUBLISHED
    return _as_given(entry, repairs), _untouched(entry)


def _untouched(entry: Entry) -> str:
    return ALREADY_COARSE if entry.bounds == "coarse" or entry.authors_gold is not None else AS_GIVEN


def _coarsened(entry: Entry, convention: Convention, repairs: Repairs) -> Note:
    note = entry.note
    own = {event.id: event.label(note.zero) for event in note.events if event.timing}
    annotators = dict(entry.labels) or {0: own if entry.authors_gold is None else entry.authors_gold}
    merged = {} if entry.authors_gold is None else {note.id: entry.authors_gold}
    try:
        timings = gold_timings(TimelineLabels({}, {note.id: annotators}, merged), note.id, convention)
    except (OverflowError, ValueError):
        raise InputError(entry.source, f"note {note.id} has a time that is off the calendar") from None

    def timed(event: Event, timing: Timing | None) -> Event:
        keeps_its_own = not entry.has_label_files and not event.timing
        return event if keeps_its_own else event.timed(timing and timing.shifted(-note.zero))

    _count_strays(timings.keys() - {event.id for event in note.events}, repairs)
    return replace(note, events=tuple(timed(event, timings.get(event.id)) for event in note.events))


def _only_labels(entry: Entry) -> Labels:
    if entry.authors_gold is not None:
        return entry.authors_gold
    if len(entry.labels) > 1:
        cause = f"note {entry.note.id} has several annotators, whose labels are merged only after coarsening"
        raise InputError(entry.source, cause)
    return next(iter(entry.labels.values()))


def _as_given(entry: Entry, repairs: Repairs) -> Note:
    note = entry.note
    if not entry.has_label_files:
        return note
    labels = _only_labels(entry)
    _count_strays(labels.keys() - {event.id for event in note.events}, repairs)
    return replace(note, events=tuple(_labelled(e, labels.get(e.id, TimeLabel()), note.zero) for e in note.events))


def _labelled(event: Event, label: TimeLabel, zero: int) -> Event:
    """Whatever components the row has, and the third if it has two."""
    timing = label.timing() if label.is_complete else None
    start = label.start or (timing.start if timing else None)
    end = label.end or (timing.end if timing else None)
    duration = label.duration.length if label.duration else timing.duration if timing else None
    return replace(event, start=start and start.shifted(-zero), duration=duration, end=end and end.shifted(-zero))


def _count_strays(names: set[str], repairs: Repairs) -> None:
    if names:
        repairs["label for an event that the note lacks, dropped"] += len(names)
