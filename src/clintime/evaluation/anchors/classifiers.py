"""Precision, recall, F and accuracy of yes-or-no labels (anchoring paper, Tables 7, 9 and 10)."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from clintime.evaluation.measures.shares import share
from clintime.formats.metrics import Metrics

Flags = NDArray[np.bool_]
MEASURES = ("precision", "recall", "f1", "accuracy")
GOLD_INPUT = {"spans": "gold", "types": "gold", "relative": "gold"}
"""What the paper's models are given."""


def binary_scores(gold: Flags, predicted: Flags) -> Metrics:
    hits, positives, claimed = int((gold & predicted).sum()), int(gold.sum()), int(predicted.sum())
    return {
        "precision": share(hits, claimed),
        "recall": share(hits, positives),
        "f1": share(2 * hits, positives + claimed),
        "accuracy": share(int((gold == predicted).sum()), gold.size),
        "positives": positives,
        "total": gold.size,
    }


def label_scores(labels: Sequence[str], gold: Flags, predicted: Flags) -> Metrics:
    """A column per label. `micro` is the paper's "Avg", in which an anchor counts again for its relation."""
    scores = {label: binary_scores(gold[:, place], predicted[:, place]) for place, label in enumerate(labels)}
    return scores | {"micro": binary_scores(gold, predicted)}


def mean_over_folds(folds: Sequence[Metrics]) -> Metrics:
    """As scikit-learn averages them for the paper: an undefined score is 0, and F is not the F of P and R."""
    means = {measure: share(sum(fold[measure] or 0 for fold in folds), len(folds)) for measure in MEASURES}
    return means | {count: sum(fold[count] for fold in folds) for count in ("positives", "total")}
