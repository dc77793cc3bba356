"""Intervals for a pooled share, resampling whole notes since a note's mentions stand or fall together."""

from collections.abc import Sequence

import numpy as np

from clintime.formats.metrics import Metrics

_RESAMPLES = 2000


def share_with_interval(verdicts_by_note: Sequence[Sequence[bool]]) -> Metrics:
    """The share, and its 95% percentile interval. The seed is fixed, so all systems meet the same resamples."""
    right, total = (np.array([count(verdicts) for verdicts in verdicts_by_note]) for count in (sum, len))
    if not total.sum():
        return {"value": None, "lower": None, "upper": None}
    picks = np.random.default_rng(0).integers(len(total), size=(_RESAMPLES, len(total)))
    rights, totals = right[picks].sum(axis=1), total[picks].sum(axis=1)
    lower, upper = np.percentile(rights[totals > 0] / totals[totals > 0], (2.5, 97.5))
    return {"value": float(right.sum() / total.sum()), "lower": float(lower), "upper": float(upper)}
