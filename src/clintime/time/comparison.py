"""P∈, P< and the link classifier behind P^tl (timeline paper, sections V-C to V-E)."""

from collections.abc import Sequence

import numpy as np

from clintime.time.bounded import Bounded

Interval = tuple[int, int]


def mode_within(value: Bounded, reference: Bounded) -> bool:
    """P∈ of a model: wide predicted bounds cannot raise it."""
    return reference.lower <= value.mode <= reference.upper


def either_within(first: Bounded, second: Bounded) -> bool:
    """P∈ between annotators."""
    return mode_within(first, second) or mode_within(second, first)


def same_order(first: Sequence[int], second: Sequence[int]) -> tuple[int, int]:
    """P<: how many pairs of events two timelines order alike (<, = or >), and out of how many."""
    one, other = np.asarray(first, np.int64), np.asarray(second, np.int64)
    alike = np.sign(one[:, None] - one) == np.sign(other[:, None] - other)
    count = len(one)
    return (int(alike.sum()) - count) // 2, count * (count - 1) // 2


def link_type(source: Interval, target: Interval) -> str:
    """Eq. 9. Its cases overlap when the source contains the target, so the first one wins."""
    if source[0] < target[0]:
        return "BEFORE"
    return "AFTER" if source[1] > target[1] else "OVERLAP"
