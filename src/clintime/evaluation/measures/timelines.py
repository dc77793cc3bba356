"""The timeline paper's measures, pooled over notes: P∩, P∈, P< and P^tl."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

from clintime.document.link_types import LINK_TYPES
from clintime.document.note import NOTE_DATES, Event, Link, Note
from clintime.evaluation.measures.closure import bounded_events
from clintime.evaluation.measures.matching import NotePairs
from clintime.evaluation.measures.shares import share, share_true
from clintime.formats.metrics import Metrics
from clintime.time.bounded import Bounded
from clintime.time.comparison import Interval, either_within, link_type, mode_within, same_order
from clintime.time.conventions import Convention
from clintime.time.mode_only import ModeOnly
from clintime.time.overlap import overlap
from clintime.time.timing import COMPONENTS, Component
from clintime.time.two_piece import TwoPieceNormal

COLUMNS = {
    f"{symbol} {component}": f"{measure}.{component}"
    for symbol, measure in (("P∩", "overlap"), ("P∈", "inclusion"), ("P<", "order"))
    for component in COMPONENTS
    if (measure, component) != ("order", "duration")
} | {"P^tl": "tlinks"}
"""Table IV's nine columns, each with its dotted key."""

Times = Mapping[Component, Bounded]
"""The components that an event has, with points in epoch minutes."""
TimingPairs = Sequence[tuple[Times, Times]]
"""One note's events, each as (system, reference)."""


def values_of(pairs: TimingPairs, component: Component) -> list[tuple[Bounded, Bounded]]:
    return [(system[component], reference[component]) for system, reference in pairs if component in system]


def have_bounds(values: Iterable[Bounded]) -> bool:
    return not any(isinstance(value, ModeOnly) for value in values)


def compare(
    notes: Sequence[TimingPairs], convention: Convention, included: Callable[[Bounded, Bounded], bool]
) -> Metrics:
    """A measure is None where the system lacks the component, or the bounds, that it judges."""
    scores: Metrics = {"overlap": {}, "inclusion": {}, "order": {}}
    for component in COMPONENTS:
        by_note = [values_of(note, component) for note in notes]
        system, reference = ([pair[side] for note in by_note for pair in note] for side in (0, 1))
        shared = overlap(TwoPieceNormal.stack(system), TwoPieceNormal.stack(reference), convention)
        is_bounded = have_bounds([*system, *reference])
        scores["overlap"][component] = share(float(shared.sum()), len(system)) if is_bounded else None
        scores["inclusion"][component] = share_true(map(included, system, reference))
        if component != "duration":
            counts = [same_order([a.mode for a, _ in note], [b.mode for _, b in note]) for note in by_note]
            scores["order"][component] = share(sum(alike for alike, _ in counts), sum(total for _, total in counts))
    return scores


def _times(event: Event, zero: int) -> Times:
    given: dict[Component, Bounded | None] = {"start": event.start, "end": event.end, "duration": event.duration}
    return {name: value.shifted(0 if name == "duration" else zero) for name, value in given.items() if value}


def paired_timings(predicted: Note, gold: Note) -> TimingPairs:
    """The gold events that have times, each with its prediction.

    A system may leave out a component, but for all of a note's events or none: skipping the hard ones would pay.
    """
    placed = {event.id: _times(event, predicted.zero) for event in predicted.events}
    expected = {name for times in placed.values() for name in times}
    pairs = []
    for event in gold.events:
        if event.timing:
            times = placed.get(event.id)
            if not times or times.keys() != expected:
                raise ValueError(f"note {gold.id}: the prediction does not place {event.id}")
            pairs.append((times, _times(event, gold.zero)))
    return pairs


def merged(link: Link) -> Link:
    """As one of Eq. 9's three types. Its *overlap* runs from the inner interval, so CONTAINS is turned round."""
    source, target = (link.target, link.source) if link.type == "CONTAINS" else (link.source, link.target)
    return Link(source, target, LINK_TYPES[link.type].merged)


def date_intervals(note: Note) -> dict[str, Interval]:
    """The first and last epoch minute of each date that a TLINK may name."""
    moments = {timex.id: timex.moment for timex in note.timexes} | {role: note.date_of(role) for role in NOTE_DATES}
    return {name: moment.interval for name, moment in moments.items() if moment}


def link_verdicts(predicted: Note, gold: Note) -> list[bool]:
    """Whether the predicted modes satisfy each gold TLINK that has a time at both ends."""
    placed = {
        event.id: (predicted.zero + event.start.mode, predicted.zero + event.end.mode)
        for event in predicted.events
        if event.start and event.end
    }
    # A link between two dates says nothing of the system, and would give one with no starts a score.
    intervals = date_intervals(gold) | placed
    return [
        link_type(intervals[link.source], intervals[link.target]) == link.type
        for link in map(merged, gold.links)
        if link.source in intervals and link.target in intervals and (link.source in placed or link.target in placed)
    ]


def link_accuracy(pairs: Iterable[tuple[Note, Note]]) -> float | None:
    """P^tl: the share of gold TLINKs that the predicted modes satisfy, with dates at their gold values."""
    return share_true(verdict for pair in pairs for verdict in link_verdicts(*pair))


def bounded_subset(gold: Note) -> Note:
    """Only the events that TimeML already bounds, and the links among them and to dates."""
    dropped = {event.id for event in gold.events} - bounded_events(gold)
    return replace(
        gold,
        events=tuple(event for event in gold.events if event.id not in dropped),
        links=tuple(link for link in gold.links if not dropped & {link.source, link.target}),
    )


def nine_columns(pairs: NotePairs, convention: Convention) -> Metrics:
    notes = [paired_timings(predicted, gold) for predicted, gold in pairs]
    scores = {"events": sum(map(len, notes))} | compare(notes, convention, mode_within)
    if convention == "published":
        # The paper does not say which way its P∈ runs.
        scores["inclusion_either"] = compare(notes, convention, either_within)["inclusion"]
    return scores | {"tlinks": link_accuracy(pairs)}


def score_timelines(pairs: NotePairs, convention: Convention) -> Metrics:
    """A row of Table IV, with its bracketed cells as `bounded`, for (predicted, gold) notes that share event ids."""
    subset = [(predicted, bounded_subset(gold)) for predicted, gold in pairs]
    return {"notes": len(pairs)} | nine_columns(pairs, convention) | {"bounded": nine_columns(subset, convention)}
