"""Counts and orders of magnitude of timeline labels (timeline paper, Tables I and II)."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator

from clintime.evaluation.measures.shares import share
from clintime.formats.label_folder import Annotations
from clintime.formats.metrics import Metrics
from clintime.formats.timeline_tsv import Labels
from clintime.time.coarsening import coarsen
from clintime.time.conventions import Convention
from clintime.time.minutes import DAY, DECADE, MONTH, WEEK, YEAR
from clintime.time.timing import COMPONENTS, TimeLabel

MAGNITUDES = ("hours", "days", "weeks", "months", "years", "decades")
_UPPER_EDGES = (DAY, WEEK, MONTH, YEAR, DECADE)


def counts(annotations: Annotations, convention: Convention) -> Metrics:
    """Table I."""
    events = {name: _event_count(annotators, convention) for name, annotators in annotations.items()}
    shared = [name for name, annotators in annotations.items() if len(annotators) > 1]
    return {
        "documents": {"all": len(annotations), "shared": len(shared)},
        "events": {"all": sum(events.values()), "shared": sum(events[name] for name in shared)},
    }


def _event_count(annotators: dict[int, Labels], convention: Convention) -> int:
    if convention == "published":
        # The one rule found to give the paper's counts: the last annotator's rows, faulty ones too.
        return sum(label.is_complete for label in annotators[max(annotators)].values())
    return len({name for labels in annotators.values() for name, label in labels.items() if label.is_usable})


def all_labels(annotations: Annotations) -> Iterator[TimeLabel]:
    return (label for annotators in annotations.values() for labels in annotators.values() for label in labels.values())


def magnitudes(annotations: Annotations, convention: Convention) -> Metrics:
    """Table II: every annotator's rows, after coarsening."""
    labels = [label for label in all_labels(annotations) if label.is_complete]
    timings = [coarsen(label, convention).timing() for label in labels if convention == "published" or label.is_usable]
    table: Metrics = {}
    for component in COMPONENTS:
        table[component] = {}
        for part in ("mode", "left", "right"):
            sizes = Counter(bisect_left(_UPPER_EDGES, getattr(timing[component], part)) for timing in timings)
            table[component][part] = {name: share(sizes[index], len(timings)) for index, name in enumerate(MAGNITUDES)}
    return table
