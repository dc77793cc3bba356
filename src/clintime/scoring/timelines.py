"""The timeline paper's measures, pooled over notes: P∩, P∈, P< and P^tl."""

from collections.abc import Callable, Iterable, Sequence

from clintime.formats.metrics import Metrics
from clintime.notes.link_types import LINK_TYPES
from clintime.notes.note import NOTE_DATES, Note
from clintime.scoring.shares import share, share_true
from clintime.time.bounded import Bounded
from clintime.time.comparison import Interval, either_within, link_type, mode_within, same_order
from clintime.time.conventions import Convention
from clintime.time.overlap import overlap
from clintime.time.timing import COMPONENTS, Timing
from clintime.time.two_piece import TwoPieceNormal

TimingPairs = Sequence[tuple[Timing, Timing]]
"""One note's events, each as (system, reference)."""


def compare(
    notes: Sequence[TimingPairs], convention: Convention, included: Callable[[Bounded, Bounded], bool]
) -> Metrics:
    pairs = [pair for note in notes for pair in note]
    scores: Metrics = {"overlap": {}, "inclusion": {}, "order": {}}
    for component in COMPONENTS:
        system, reference = ([pair[side][component] for pair in pairs] for side in (0, 1))
        shared = overlap(TwoPieceNormal.stack(system), TwoPieceNormal.stack(reference), convention)
        scores["overlap"][component] = share(float(shared.sum()), len(pairs))
        scores["inclusion"][component] = share(sum(map(included, system, reference)), len(pairs))
        if component != "duration":
            counts = [
                same_order([a[component].mode for a, _ in note], [b[component].mode for _, b in note]) for note in notes
            ]
            scores["order"][component] = share(sum(alike for alike, _ in counts), sum(total for _, total in counts))
    return scores


def paired_timings(predicted: Note, gold: Note) -> TimingPairs:
    """The gold events that have times, each with its prediction, in epoch minutes."""
    placed = {event.id: event.timing for event in predicted.events}
    pairs = []
    for event in gold.events:
        if event.timing:
            timing = placed.get(event.id)
            if timing is None:
                raise ValueError(f"note {gold.id}: the prediction does not place {event.id}")
            pairs.append((timing.shifted(predicted.zero), event.timing.shifted(gold.zero)))
    return pairs


def link_accuracy(pairs: Iterable[tuple[Note, Note]]) -> float | None:
    """P^tl: the share of gold TLINKs that the predicted modes satisfy, with dates at their gold values."""
    verdicts = []
    for predicted, gold in pairs:
        moments = {timex.id: timex.moment for timex in gold.timexes} | {role: gold.date_of(role) for role in NOTE_DATES}
        intervals: dict[str, Interval] = {name: moment.interval for name, moment in moments.items() if moment}
        for event in predicted.events:
            if event.start and event.end:
                intervals[event.id] = predicted.zero + event.start.mode, predicted.zero + event.end.mode
        verdicts += [
            link_type(intervals[link.source], intervals[link.target]) == LINK_TYPES[link.type].merged
            for link in gold.links
            if link.source in intervals and link.target in intervals
        ]
    return share_true(verdicts)


def score_timelines(pairs: Sequence[tuple[Note, Note]], convention: Convention) -> Metrics:
    """Table IV's columns for (predicted, gold) notes that share their event ids."""
    notes = [paired_timings(predicted, gold) for predicted, gold in pairs]
    scores = {"notes": len(notes), "events": sum(map(len, notes))} | compare(notes, convention, mode_within)
    if convention == "published":
        # The paper does not say which way its P∈ runs.
        scores["inclusion_either"] = compare(notes, convention, either_within)["inclusion"]
    return scores | {"tlinks": link_accuracy(pairs)}
