"""Agreement between annotators' timelines (timeline paper, Table III)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import combinations

from clintime.document.note import Note
from clintime.evaluation.measures.shares import share
from clintime.evaluation.measures.timelines import Times, TimingPairs, bounded_subset, compare, link_accuracy
from clintime.formats.label_folder import Annotations
from clintime.formats.metrics import Metrics
from clintime.time.coarsening import coarsen
from clintime.time.comparison import either_within
from clintime.time.conventions import Convention
from clintime.time.timing import COMPONENTS, TimeLabel, Timing


def agreement(annotations: Annotations, convention: Convention) -> Metrics:
    """Over the events that both annotators of a pair labelled completely and consistently."""
    raw = _shared_events(annotations, TimeLabel.timing)
    coarse = _shared_events(annotations, lambda label: coarsen(label, convention).timing())
    return {
        "raw": _over_pairs(raw, convention),
        "coarse": _over_pairs(coarse, convention),
        "event_pairs": sum(len(note) for notes in raw for note in notes),
    }


def agreement_with_text(annotations: Annotations, notes: Iterable[Note], convention: Convention) -> Metrics:
    """The cells that need the notes' TLINKs: P^tl, and every measure on the events that TimeML already bounds."""
    known = {note.id: note for note in notes if len(annotations.get(note.id, ())) > 1}
    subsets = {name: bounded_subset(note) for name, note in known.items()}
    kept = {
        name: {
            number: {event.id: labels[event.id] for event in note.events if event.id in labels}
            for number, labels in annotations[name].items()
        }
        for name, note in subsets.items()
    }
    bounded = agreement(kept, convention)
    # Coarsening moves no mode, so both rows have the same P^tl.
    overall, on_subset = _link_accuracy(annotations, known), _link_accuracy(annotations, subsets)
    rows = {row: {"tlinks": overall, "bounded": bounded[row] | {"tlinks": on_subset}} for row in ("raw", "coarse")}
    return rows | {"notes": len(known), "bounded_event_pairs": bounded["event_pairs"]}


def _link_accuracy(annotations: Annotations, notes: Mapping[str, Note]) -> float | None:
    """Pooled over every annotator's timeline of every note."""
    pairs = []
    for name, note in notes.items():
        for labels in annotations[name].values():
            timings = {key: label.timing().shifted(-note.zero) for key, label in labels.items() if label.is_usable}
            pairs.append((replace(note, events=tuple(one.timed(timings.get(one.id)) for one in note.events)), note))
    return link_accuracy(pairs)


def _shared_events(annotations: Annotations, timing: Callable[[TimeLabel], Timing]) -> list[list[TimingPairs]]:
    """For each pair of annotators, the notes that they share."""

    def times(label: TimeLabel) -> Times:
        whole = timing(label)
        return {component: whole[component] for component in COMPONENTS}

    by_pair: dict[tuple[int, int], list[TimingPairs]] = defaultdict(list)
    for annotators in annotations.values():
        for pair in combinations(sorted(annotators), 2):
            first, second = (annotators[number] for number in pair)
            shared = [
                name for name, label in first.items() if label.is_usable and name in second and second[name].is_usable
            ]
            if shared:
                by_pair[pair].append([(times(first[name]), times(second[name])) for name in shared])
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
