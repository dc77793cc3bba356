"""Scores against start times alone, as `t2s2` has them (Noroozizadeh and Weiss)."""

from collections.abc import Sequence
from statistics import fmean, median

import numpy as np

from clintime.document.note import Event, Note
from clintime.evaluation.measures.matching import NotePairs
from clintime.evaluation.measures.shares import share_true
from clintime.evaluation.measures.timelines import have_bounds
from clintime.formats.metrics import Metrics
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY

_TOLERATED_SHARE = 0.25


def is_right(predicted: int, gold: int) -> bool:
    """Both are minutes from admission. The further from it, the more is forgiven."""
    return abs(predicted - gold) <= max(DAY, _TOLERATED_SHARE * abs(gold))


def concordance(predicted: Sequence[int], gold: Sequence[int]) -> float | None:
    """Among pairs that gold tells apart, the share in the same order. A predicted tie earns half."""
    guess, truth = (np.sign(np.subtract.outer(side, side)) for side in (predicted, gold))
    apart = truth > 0
    return float((guess[apart] + 1).mean() / 2) if apart.any() else None


def _paired_starts(predicted: Note, gold: Note) -> list[tuple[Bounded, int, Event]]:
    placed = {event.id: event.start for event in predicted.events}
    pairs = []
    for event in gold.events:
        if event.start:
            if (start := placed.get(event.id)) is None:
                raise ValueError(f"note {gold.id}: the prediction does not place {event.id}")
            pairs.append((start, event.start.mode, event))
    return pairs


def score_starts(pairs: NotePairs) -> Metrics:
    """Both notes of a pair count their minutes from admission. Concordance is a mean over notes."""
    notes = [_paired_starts(predicted, gold) for predicted, gold in pairs]
    starts = [(guess, truth) for note in notes for guess, truth, _ in note]
    bounded = starts if have_bounds(guess for guess, _ in starts) else []

    def mean_concordance(orders: list[list[int]]) -> float | None:
        truths = ([truth for _, truth, _ in note] for note in notes)
        known = [value for value in map(concordance, orders, truths) if value is not None]
        return fmean(known) if known else None

    return {
        "notes": len(notes),
        "events": len(starts),
        "right_starts": share_true(is_right(guess.mode, truth) for guess, truth in starts),
        "coverage": share_true(guess.lower <= truth <= guess.upper for guess, truth in bounded),
        "median_width_minutes": median(guess.width for guess, _ in bounded) if bounded else None,
        "concordance": mean_concordance([[guess.mode for guess, _, _ in note] for note in notes]),
        "text_order_concordance": mean_concordance([[event.span[0] for _, _, event in note] for note in notes]),
    }
