"""Document-level paired t-tests between timeline models (timeline paper, footnote 15)."""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
from scipy.stats import ttest_rel

from clintime.formats.metrics import Metrics

ByNote = Mapping[str, float | None]


def paired_test(first: ByNote, second: ByNote) -> Metrics | None:
    """The mean of first minus second over the notes that both have a score for, and its two-sided p."""
    shared = np.array([(a, b) for name, a in first.items() if a is not None and (b := second.get(name)) is not None])
    if not len(shared):
        return None
    gaps = shared[:, 0] - shared[:, 1]
    # With one note, or the same gap in all, there is no variance to judge by.
    p = None if np.allclose(gaps, gaps[0]) else float(ttest_rel(shared[:, 0], shared[:, 1]).pvalue)
    return {"difference": float(gaps.mean()), "p": p}


def compare_models(scores: Mapping[str, Mapping[str, ByNote]]) -> Metrics:
    """Each model against each one listed before it, in every column that both have."""
    tests: Metrics = {}
    for earlier, later in combinations(scores, 2):
        for column, by_note in scores[later].items():
            if test := paired_test(by_note, scores[earlier][column]):
                place = tests.setdefault(later, {}).setdefault(earlier, {})
                for key in column.split("."):
                    place = place.setdefault(key, {})
                place |= test
    return tests
