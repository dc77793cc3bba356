"""Fractions that are None, not NaN or zero, when there is nothing to count."""

from collections.abc import Iterable


def share(count: float, total: float) -> float | None:
    return count / total if total else None


def share_true(verdicts: Iterable[bool]) -> float | None:
    listed = list(verdicts)
    return share(sum(listed), len(listed))
