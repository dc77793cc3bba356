"""Agreement between annotators' timelines (timeline paper, Table III)."""

from collections import defaultdict
from collections.abc import Callable
from itertools import combinations

from clintime.formats.label_folder import Annotations
from clintime.formats.metrics import Metrics
from clintime.scoring.shares import share
from clintime.scoring.timelines import TimingPairs, compare
from clintime.time.coarsening import coarsen
from clintime.time.comparison import either_within
from clintime.time.conventions import Convention
from clintime.time.timing import TimeLabel, Timing


def agreement(annotations: Annotations, convention: Convention) -> Metrics:
    """Over the events that both annotators of a pair labelled completely and consistently."""
    raw = _shared_events(annotations, TimeLabel.timing)
    coarse = _shared_events(annotations, lambda label: coarsen(label, convention).timing())
    return {
        "raw": _over_pairs(raw, convention),
        "coarse": _over_pairs(coarse, convention),
        "event_pairs": sum(len(note) for notes in raw for note in notes),
    }


def _shared_events(annotations: Annotations, timing: Callable[[TimeLabel], Timing]) -> list[list[TimingPairs]]:
    """For each pair of annotators, the notes that they share."""
    by_pair: dict[tuple[int, int], list[TimingPairs]] = defaultdict(list)
    for annotators in annotations.values():
        for pair in combinations(sorted(annotators), 2):
            first, second = (annotators[number] for number in pair)
            shared = [
                name for name, label in first.items() if label.is_usable and name in second and second[name].is_usable
            ]
            if shared:
                by_pair[pair].append([(timing(first[name]), timing(second[name])) for name in shared])
    return [by_pair[pair] for pair in sorted(by_pair)]


def _over_pairs(pairs: list[list[TimingPairs]], convention: Convention) -> Metrics:
    """The paper says that pairs are weighted by shared events; its numbers are plain means."""
    weights = [1 if convention == "published" else sum(map(len, notes)) for notes in pairs]
    scores = [compare(notes, convention, either_within) for notes in pairs]

    def mean(measure: str, component: str) -> float | None:
        values = [(score[measure][component], weight) for score, weight in zip(scores, weights, strict=True)]
        known = [(value, weight) for value, weight in values if value is not None]
        return share(sum(value * weight for value, weight in known), sum(weight for _, weight in known))

    shape = compare([], convention, either_within)
    return {measure: {component: mean(measure, component) for component in shape[measure]} for measure in shape}
