"""Agreement between annotators' timelines (timeline paper, Table III)."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations

from clintime.document.note import Note, Span
from clintime.evaluation.measures.shares import share
from clintime.evaluation.measures.timelines import Times, TimingPairs, bounded_subset, compare, link_accuracy
from clintime.formats.label_folder import Annotations, Spans, matched_events
from clintime.formats.metrics import Metrics
from clintime.time.coarsening import coarsen
from clintime.time.comparison import either_within
from clintime.time.conventions import Convention
from clintime.time.timing import COMPONENTS, TimeLabel, Timing


@dataclass(frozen=True)
class Matching:
    """How the events that two annotators labelled completely and consistently in one note correspond."""

    note: str
    annotators: tuple[int, int]
    events: tuple[dict[str, Span | None], dict[str, Span | None]]
    pairs: dict[str, str]
    """The second annotator's id for each of the first's events that has a partner."""


def matchings(annotations: Annotations, spans: Spans) -> Iterator[Matching]:
    for note, annotators in annotations.items():
        events = {
            number: {name: spans.get((note, number), {}).get(name) for name in labels if labels[name].is_usable}
            for number, labels in annotators.items()
        }
        for first, second in combinations(sorted(annotators), 2):
            both = events[first], events[second]
            yield Matching(note, (first, second), both, matched_events(*both))


def span_agreement(annotations: Annotations, spans: Spans) -> Metrics:
    """How many events have a partner, summed over pairs of annotators, and which have none."""
    same, overlapping, unmatched = 0, 0, []
    for matching in matchings(annotations, spans):
        (first, second), numbers = matching.events, matching.annotators
        for name, other in matching.pairs.items():
            differs = bool(first[name] and second[other]) and first[name] != second[other]
            same, overlapping = same + (not differs), overlapping + differs
        for side, paired in enumerate((set(matching.pairs), set(matching.pairs.values()))):
            unmatched += [
                {"note": matching.note, "annotator": numbers[side], "event": name, "missing_for": numbers[1 - side]}
                for name in matching.events[side]
                if name not in paired
            ]
    return {"same": same, "overlapping": overlapping, "unmatched": len(unmatched), "unmatched_events": unmatched}


def agreement(annotations: Annotations, convention: Convention, spans: Spans | None = None) -> Metrics:
    """Over the events that both annotators of a pair labelled soundly. Without `spans`, those with the same id."""
    found = list(matchings(annotations, spans or {}))
    raw = _shared_events(annotations, found, TimeLabel.timing)
    coarse = _shared_events(annotations, found, lambda label: coarsen(label, convention).timing())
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


def _shared_events(
    annotations: Annotations, found: Iterable[Matching], timing: Callable[[TimeLabel], Timing]
) -> list[list[TimingPairs]]:
    """For each pair of annotators, the notes that they share."""

    def times(label: TimeLabel) -> Times:
        whole = timing(label)
        return {component: whole[component] for component in COMPONENTS}

    by_pair: dict[tuple[int, int], list[TimingPairs]] = defaultdict(list)
    for matching in found:
        first, second = (annotations[matching.note][number] for number in matching.annotators)
        if shared := [(times(first[name]), times(second[other])) for name, other in matching.pairs.items()]:
            by_pair[matching.annotators].append(shared)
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
