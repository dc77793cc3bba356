"""A folder labelled with `clintime annotate`, as a corpus. Only what an annotator confirmed is a label."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clintime.corpora.splits import SPLITS, in_split, name_hash
from clintime.document.note import NOTE_DATES, Event, Note, Timex
from clintime.formats.annotation_file import Sheet, read_sheet
from clintime.formats.label_folder import ANNOTATIONS, Annotations, matched_events
from clintime.formats.timeline_tsv import Labels
from clintime.problems import InputError, Repairs
from clintime.time.merging import merge

ANNOTATED = "annotated"
"""The key in `meta` that marks these notes, whose labels need no calendar."""
_SPLIT_BY_TENTH = ("test", "test", "dev", *["train"] * 7)


@dataclass(frozen=True)
class AnnotatedCorpus:
    notes: list[Note]
    """Every note with a confirmed event, and those events alone."""
    finished: list[Note]
    """The notes with nothing left open, from which a model can also learn what is no event."""
    labels: Annotations


def is_annotated(root: Path) -> bool:
    return (root / ANNOTATIONS).is_dir()


def read_annotated(root: Path, repairs: Repairs) -> AnnotatedCorpus:
    sheets = _sheets(root, repairs)
    if len(sheets) < len(SPLITS):
        raise InputError(
            root, f"{len(sheets)} notes have a confirmed event, and training, development and test each need one"
        )
    splits = _splits({name: own[0].note.meta.get("split") for name, own in sheets.items()})
    notes, labels = [], {}
    for name, own in sheets.items():
        events, labels[name] = _pooled(own)
        notes.append(in_split(_merged(own[0].note, events, labels[name]), splits[name]))
    finished = [note for note in notes if sheets[note.id][0].is_finished]
    if len(finished) < len(notes):
        repairs["unfinished note, used for event times only"] += len(notes) - len(finished)
    return AnnotatedCorpus(notes, finished, labels)


def _sheets(root: Path, repairs: Repairs) -> dict[str, list[Sheet]]:
    """By note. The first of each is the one whose dates count: finished, and of the lowest annotator."""
    sheets: dict[str, list[Sheet]] = {}
    for path in sorted((root / ANNOTATIONS).glob("A*_*.json")):
        sheet = read_sheet(path)
        if not any(label.is_usable for label in sheet.confirmed.values()):
            repairs["file with no confirmed event, skipped"] += 1
            continue
        others = sheets.setdefault(sheet.note.id, [])
        for other in others:
            if other.annotator == sheet.annotator:
                raise InputError(path, f"annotator {sheet.annotator} has two files for this note")
            if other.note.text != sheet.note.text:
                raise InputError(path, f"annotator {other.annotator} labelled another text under this id")
        others.append(sheet)
    for name, own in sheets.items():
        own.sort(key=lambda sheet: (not sheet.is_finished, sheet.annotator))
        # Days from an unknown admission cannot be averaged with calendar dates.
        sheets[name] = [sheet for sheet in own if bool(sheet.note.origin) == bool(own[0].note.origin)]
        if left_out := len(own) - len(sheets[name]):
            repairs["file that differs on whether its note is dated, skipped"] += left_out
    return dict(sorted(sheets.items()))


def _splits(given: Mapping[str, str | None]) -> dict[str, str]:
    """By a hash of the id, so that more notes move none. Only a split that would be empty borrows a note."""
    splits = {name: split or _SPLIT_BY_TENTH[name_hash(name) % 10] for name, split in given.items()}
    for wanted in SPLITS:
        members = ([name for name in splits if splits[name] == split] for split in SPLITS)
        spare = [name for names in members if len(names) > 1 for name in names if not given[name]]
        if spare and wanted not in splits.values():
            splits[min(spare, key=lambda name: (splits[name] != "train", name_hash(name)))] = wanted
    return splits


def _pooled(sheets: Sequence[Sheet]) -> tuple[list[Event], dict[int, Labels]]:
    """The events that anyone confirmed, and each annotator's labels under those events' ids.

    Where annotators' spans overlap, there is one event, with the span and attributes of the earlier sheet.
    """
    events: dict[str, Event] = {}
    labels: dict[int, Labels] = {}
    for sheet in sheets:
        usable = {name for name, label in sheet.confirmed.items() if label.is_usable}
        own = {event.id: event for event in sheet.note.events if event.id in usable}
        ids = matched_events(*({name: event.span for name, event in side.items()} for side in (own, events)))
        unmatched = [event for name, event in own.items() if name not in ids]
        for event in unmatched:
            ids[event.id] = f"{event.id}_A{sheet.annotator}" if event.id in events else event.id
        for event in unmatched:
            events[ids[event.id]] = replace(event, id=ids[event.id], anchor=ids.get(event.anchor or "", event.anchor))
        unusable = {name: label for name, label in sheet.confirmed.items() if name not in usable}
        labels[sheet.annotator] = unusable | {ids[name]: sheet.confirmed[name] for name in own}
    return sorted(events.values(), key=lambda event: event.span), labels


def _merged(note: Note, untimed: Sequence[Event], labels: Mapping[int, Labels]) -> Note:
    """One annotator's times stay as typed; several annotators' are averaged, as the timeline paper's test set is."""
    # The tool holds a note's origin still when the date that gave it is removed, but models expect it on a date.
    dates = (note.admitted, note.written, note.discharged, *(timex.value for timex in note.timexes))
    is_on_a_date = any(date and note.origin and note.origin.startswith(date[:10]) for date in dates)
    if note.origin and not is_on_a_date and note.with_origin().origin:
        note = note.with_origin()
    events = []
    for event in untimed:
        given = [own[event.id] for own in labels.values() if event.id in own and own[event.id].is_usable]
        timing = merge(given, "standard") if len(given) > 1 else given[0].timing()
        events.append(event.timed(timing and timing.shifted(-note.zero), given[0].inferred))
    known = {*NOTE_DATES, *(timex.id for timex in note.timexes), *(event.id for event in events)}
    return replace(
        note,
        model=None,
        warnings=(),
        timexes=tuple(timex if timex.anchor in known else _unanchored(timex) for timex in note.timexes),
        events=tuple(event if event.anchor in known else replace(event, anchor=None) for event in events),
        meta={ANNOTATED: ",".join(map(str, labels))},
    )


def _unanchored(timex: Timex) -> Timex:
    return replace(timex, anchor=None, relation=None, offset=None)
