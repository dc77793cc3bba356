"""The timeline paper's labels in their three folders, and their join to the notes by event id."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clintime.corpora.annotated import ANNOTATED, is_annotated, read_annotated
from clintime.corpora.splits import held_out, in_split, of_split
from clintime.document.note import Note
from clintime.formats.label_folder import Annotations, read_label_folder
from clintime.formats.timeline_tsv import Labels, read_timeline_tsv
from clintime.problems import InputError, Repairs
from clintime.time.coarsening import coarsen
from clintime.time.conventions import Convention
from clintime.time.merging import merge
from clintime.time.timing import Timing

TRAIN, TEST_RAW, TEST_GOLD = "train", "test_raw", "test_gt"
_PAPER_DEVELOPMENT_NOTES = 15


@dataclass(frozen=True)
class TimelineLabels:
    train: Annotations
    test: Annotations
    merged_test: dict[str, Labels]
    """The authors' `test_gt`, which is already coarsened."""


def read_timeline_labels(root: Path, repairs: Repairs) -> TimelineLabels:
    if is_annotated(root):
        corpus = read_annotated(root, repairs)
        test = {note.id: corpus.labels[note.id] for note in of_split(corpus.notes, "test")}
        return TimelineLabels({name: own for name, own in corpus.labels.items() if name not in test}, test, {})
    merged = {path.stem: read_timeline_tsv(path, Repairs()) for path in sorted((root / TEST_GOLD).glob("*.tsv"))}
    labels = TimelineLabels(
        read_label_folder(root / TRAIN, repairs), read_label_folder(root / TEST_RAW, repairs), merged
    )
    if both := labels.train.keys() & labels.test.keys():
        raise InputError(root, f"note {min(both)} is in both {TRAIN}/ and {TEST_RAW}/")
    return labels


def check_joined(notes: Sequence[Note], folder: Path) -> None:
    for split in ("train", "test"):
        if not any(event.timing for note in of_split(notes, split) for event in note.events):
            raise InputError(
                folder,
                f"no {split} label fits a dated note. A2_103.tsv belongs to 103.xml and names its events' ids, "
                "so keep the release's own file names",
            )


def gold_timings(labels: TimelineLabels, note_id: str, convention: Convention) -> dict[str, Timing]:
    """Coarse times in epoch minutes, by event id."""
    annotators = labels.train.get(note_id) or labels.test[note_id]
    if convention == "published" and (note_id in labels.merged_test or len(annotators) == 1):
        # The authors' code coarsens what it reads, and so coarsens `test_gt` a second time.
        given = labels.merged_test.get(note_id) or next(iter(annotators.values()))
        return {name: coarsen(label, convention).timing() for name, label in given.items() if label.is_usable}
    names = dict.fromkeys(name for own in annotators.values() for name in own)
    merged = {name: merge([own[name] for own in annotators.values() if name in own], convention) for name in names}
    return {name: timing for name, timing in merged.items() if timing}


def timeline_notes(
    notes: Iterable[Note], labels: TimelineLabels, convention: Convention, development: set[str], repairs: Repairs
) -> list[Note]:
    """The labelled notes with gold times, in the timeline paper's split, which is not i2b2's."""
    by_id = {note.id: note for note in notes}
    development = development or held_out(labels.train, min(_PAPER_DEVELOPMENT_NOTES, len(labels.train) // 5))
    joined = []
    for note_id in [*labels.train, *labels.test]:
        note = by_id.get(note_id)
        if note is None or (note.origin is None and ANNOTATED not in note.meta):
            repairs["labels for a missing or undated note, dropped"] += 1
            continue
        timings = {
            name: timing.shifted(-note.zero) for name, timing in gold_timings(labels, note_id, convention).items()
        }
        events = tuple(event.timed(timings.pop(event.id, None)) for event in note.events)
        repairs["label for a missing event, dropped"] += len(timings)
        repairs["event with no usable label, not scored"] += sum(event.timing is None for event in events)
        split = "test" if note_id in labels.test else "dev" if note_id in development else "train"
        joined.append(in_split(replace(note, events=events), note.meta["split"] if ANNOTATED in note.meta else split))
    return joined
