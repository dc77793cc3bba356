"""Precision, recall and F1 of spans, matched one to one."""

from collections.abc import Iterable, Sequence

from clintime.document.note import Span
from clintime.document.spans import match_spans
from clintime.evaluation.measures.shares import share
from clintime.formats.metrics import Metrics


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
