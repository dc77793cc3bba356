"""Pair the spans of two labellings of one text."""

from collections.abc import Sequence

from clintime.document.note import Span


def match_spans(predicted: Sequence[Span], gold: Sequence[Span], strict: bool) -> dict[int, int]:
    """For each matched gold index, its prediction's. Larger overlaps are paired first."""
    candidates = [
        (span != truth, max(span[0], truth[0]) - min(span[1], truth[1]), at, truth_at)
        for at, span in enumerate(predicted)
        for truth_at, truth in enumerate(gold)
        if (span == truth if strict else span[0] < truth[1] and truth[0] < span[1])
    ]
    matches: dict[int, int] = {}
    used: set[int] = set()
    for _, _, at, truth_at in sorted(candidates):
        if at not in used and truth_at not in matches:
            matches[truth_at] = at
            used.add(at)
    return matches
