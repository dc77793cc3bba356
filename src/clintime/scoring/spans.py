"""Precision, recall and F1 of spans, matched one to one."""

from collections.abc import Iterable, Sequence

from clintime.formats.metrics import Metrics
from clintime.notes.note import Span
from clintime.scoring.shares import share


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


def precision_recall(right: int, predicted: int, gold: int) -> Metrics:
    return {
        "precision": share(right, predicted),
        "recall": share(right, gold),
        "f1": share(2 * right, predicted + gold),
    }


def score_spans(notes: Iterable[tuple[Sequence[Span], Sequence[Span]]]) -> Metrics:
    """Counts are summed over (predicted, gold) notes, and types are ignored."""
    pairs = list(notes)
    predicted, gold = (sum(len(pair[side]) for pair in pairs) for side in (0, 1))
    scores: Metrics = {"gold": gold, "predicted": predicted}
    for name, strict in (("strict", True), ("overlap", False)):
        scores[name] = precision_recall(sum(len(match_spans(*pair, strict)) for pair in pairs), predicted, gold)
    return scores
