"""Mentions with the yes-or-no labels that the SVMs learn, from each kind of gold labels."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clintime.corpora.splits import held_out
from clintime.document.note import ADMISSION, DISCHARGE, OPERATION, WRITTEN, Note, Timex
from clintime.evaluation.anchors.classes import (
    ANCHOR_CLASSES,
    RELATIONS,
    anchor_classes,
    named_anchor,
    neighbours,
    relative_mentions,
)
from clintime.formats.ri2015 import AnchorRow
from clintime.time.conventions import Convention

NO_2015_TABLE = "the 2015 RI-timex table"
ROLES = {"admission": ADMISSION, "discharge": DISCHARGE, "written": WRITTEN, "operation": OPERATION}
_TEST_SHARE_2015 = 0.15


@dataclass(frozen=True, slots=True)
class LabelledMention:
    note: Note
    timex: Timex
    split: str
    labels: Mapping[str, bool]
    """A label that is not a key is unknown, and is neither learned nor scored."""


def _labelled(note: Note, timex: Timex, split: str, convention: Convention) -> LabelledMention:
    classes = anchor_classes(note, timex, convention)
    labels = {name: name in classes for name in (*ANCHOR_CLASSES, "other")}
    return LabelledMention(note, timex, split, labels | _relations(timex))


def _relations(timex: Timex) -> dict[str, bool]:
    return {name: name.upper() == timex.relation for name in RELATIONS}


def labels_2020(notes: Iterable[Note], convention: Convention) -> list[LabelledMention]:
    """A mention with no link is a negative for every label, as in the paper."""
    return [
        _labelled(note, timex, note.meta["split"], convention) for note in notes for timex in relative_mentions(note)
    ]


def labels_2015(notes: Iterable[Note], rows: Sequence[AnchorRow], convention: Convention) -> list[LabelledMention]:
    """The 2015 table gives one class; any other that points at the same mention holds too. No 2020 label is read."""
    listed = {(row.note_id, row.timex_id) for row in rows}
    marked = {
        note.id: replace(note, timexes=tuple(replace(t, relative=(note.id, t.id) in listed) for t in note.timexes))
        for note in notes
    }
    mentions = []
    for row, is_test in zip(rows, _test_rows(rows, convention), strict=True):
        note = marked[row.note_id]
        timex = next(timex for timex in note.timexes if timex.id == row.timex_id)
        near = neighbours(note, timex, convention)
        targets = {"previous": near.previous, "previous_absolute": near.previous_absolute}
        anchor = target.id if (target := targets.get(row.anchor)) else ROLES.get(row.anchor, "other")
        timex = replace(timex, anchor=anchor, relation=row.relation, relative=True)
        mentions.append(_labelled(note, timex, "test" if is_test else "train", convention))
    return mentions


def _test_rows(rows: Sequence[AnchorRow], convention: Convention) -> list[bool]:
    if convention == "published":
        # By mention, so notes sit on both sides: scikit-learn's `train_test_split` with seed 0.
        places = set(np.random.RandomState(0).permutation(len(rows))[: math.ceil(len(rows) * _TEST_SHARE_2015)])
        return [place in places for place in range(len(rows))]
    names = {row.note_id for row in rows}
    test = held_out(names, math.ceil(len(names) * _TEST_SHARE_2015))
    return [row.note_id in test for row in rows]


def role_labels(notes: Iterable[Note]) -> list[LabelledMention]:
    """MTSamples anchors to a role, never to a mention. What it leaves out is unknown, not negative."""
    return [
        LabelledMention(
            note,
            timex,
            note.meta["split"],
            {name: named_anchor(note, timex.anchor) == role for name, role in ROLES.items()}
            | (_relations(timex) if timex.relation else {}),
        )
        for note in notes
        for timex in relative_mentions(note)
        if timex.anchor
    ]


def with_label_bug(mention: LabelledMention) -> LabelledMention:
    """Where the previous timex is also the previous absolute one, the authors' SVM code sets both labels."""
    near = neighbours(mention.note, mention.timex, "published")
    if near.previous is not near.previous_absolute:
        return mention
    return replace(mention, labels={**mention.labels, "previous": True, "previous_absolute": True})
