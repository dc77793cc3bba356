"""One gold label from several annotators' (timeline paper, section VII-A)."""

from collections.abc import Iterable, Sequence

from clintime.time.bounded import Bounded
from clintime.time.coarsening import TEST_GOLD_UNITS, coarsen
from clintime.time.conventions import Convention
from clintime.time.timing import TimeLabel, Timing


def merge(labels: Iterable[TimeLabel], convention: Convention) -> Timing | None:
    """Coarsen each usable label once, complete it, and average. None when there is none.

    `published` rebuilds the authors' `test_gt`, which keeps no durations and so infers a very
    wide one from two coarse points. `standard` averages the durations too.
    """
    timings = [coarsen(label, convention, TEST_GOLD_UNITS).timing() for label in labels if label.is_usable]
    if not timings:
        return None
    start, end = _mean([timing.start for timing in timings]), _mean([timing.end for timing in timings])
    if convention == "published":
        return TimeLabel(start=start, end=end).timing()
    return Timing(start, _mean([timing.duration for timing in timings]), end)


def _mean(values: Sequence[Bounded]) -> Bounded:
    count = len(values)
    return Bounded(
        sum(value.mode for value in values) // count,
        sum(value.lower for value in values) // count,
        sum(value.upper for value in values) // count,
    )
