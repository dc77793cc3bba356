"""Anchor and offset on MTSamples, over the mentions that both annotators gave the same value."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, OPERATION, WRITTEN, Note, Timex
from clintime.evaluation.measures.matching import NotePairs, covering_timexes, matched_timexes
from clintime.evaluation.measures.shares import share_true
from clintime.formats.metrics import Metrics
from clintime.time.amount import Amount

_RANGE_END = re.compile(r"UP TO (\S+)")
_DIRECTIONS = {"BEFORE": -1, "EQUAL": 0, "AFTER": 1}


class _Verdict(NamedTuple):
    right: bool
    right_with_range_ends: bool
    """The annotators write "1 to 2 weeks" as its far end, where i2b2 and clintime take the middle."""
    anchor_right: bool
    always_the_notes_date: bool


def score_agreed_anchors(pairs: NotePairs) -> Metrics:
    """Each note comes twice, once per annotator."""
    labels: dict[str, list[tuple[Note, Note]]] = defaultdict(list)
    for pair in pairs:
        labels[pair[1].id].append(pair)
    verdicts: dict[str, list[_Verdict]] = {
        name: [] for name in ("all", *(role.lower() for role in (WRITTEN, ADMISSION, DISCHARGE, OPERATION)))
    }
    for (predicted, first), (_, second) in labels.values():
        for anchor, verdict in _verdicts(predicted, first, second):
            verdicts["all"].append(verdict)
            verdicts[anchor.lower()].append(verdict)
    return {
        name: {"mentions": len(found)}
        | {key: share_true(getattr(verdict, key) for verdict in found) for key in _Verdict._fields}
        for name, found in verdicts.items()
    }


def _verdicts(predicted: Note, first: Note, second: Note) -> Iterator[tuple[str, _Verdict]]:
    def merged(anchor: str | None) -> str | None:
        return DISCHARGE if anchor == WRITTEN and first.meta["kind"] == "discharge" else anchor

    for (other, gold), (guess, _) in zip(
        matched_timexes(second, first), covering_timexes(predicted, first), strict=True
    ):
        anchor = merged(gold.anchor)
        if (
            not anchor
            or not other
            or (merged(other.anchor), other.relation, other.offset) != (anchor, gold.relation, gold.offset)
        ):
            continue
        root, minutes = _to_its_root(guess, predicted)
        far_end = Amount.parse(match[1]) if guess and (match := _RANGE_END.search(guess.form or "")) else None
        by_far_end = far_end.minutes * _DIRECTIONS[guess.relation] if far_end and guess and guess.relation else minutes
        is_anchored = merged(root) == anchor
        yield (
            anchor,
            _Verdict(
                is_anchored and _fits(minutes, gold),
                is_anchored and _fits(by_far_end, gold),
                is_anchored,
                merged(WRITTEN) == anchor and _fits(minutes, gold),
            ),
        )


def _to_its_root(timex: Timex | None, note: Note) -> tuple[str | None, int | None]:
    """The labels know no anchors but the note's dates and the operation, so chains are added up."""
    by_id, minutes = {other.id: other for other in note.timexes}, 0
    while timex and timex.anchor and (offset := timex.signed_offset):
        minutes += offset.minutes
        if timex.anchor not in by_id:
            return timex.anchor if timex.anchor in NOTE_DATES else OPERATION, minutes
        timex = by_id[timex.anchor]
    return None, None


def _fits(minutes: int | None, gold: Timex) -> bool:
    """Where the labels leave the number open ("several years ago"), its direction must be right."""
    if minutes is None:
        return False
    if gold.signed_offset:
        return minutes == gold.signed_offset.minutes
    return gold.relation is None or (minutes > 0) - (minutes < 0) == _DIRECTIONS[gold.relation]
