"""The pipeline's measures for a system that may have left events out.

The pipeline's scorers take only what is placed. Each share is then scaled to all that gold has, so a gap is a miss.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import comb
from statistics import fmean

import numpy as np

from clintime.document.note import Event, Note
from clintime.evaluation.measures.calibration import score_days_and_bounds
from clintime.evaluation.measures.matching import NotePairs
from clintime.evaluation.measures.shares import share
from clintime.evaluation.measures.starts import score_starts
from clintime.evaluation.measures.timelines import bounded_subset, link_verdicts, nine_columns
from clintime.evaluation.systems.entries import has_span
from clintime.evaluation.transfer import from_admission
from clintime.formats.metrics import Metrics
from clintime.time.bounded import Bounded
from clintime.time.conventions import Convention
from clintime.time.minutes import DAY
from clintime.time.timing import COMPONENTS, Component

_ANYWHERE = Bounded(0, 0, 0)


def is_placed(event: Event) -> bool:
    return bool(event.start or event.duration or event.end)


def score_timelines(pairs: NotePairs, convention: Convention) -> Metrics:
    """What `model_scores.score_pairs` gives, for aligned notes."""
    subset = [(predicted, bounded_subset(gold)) for predicted, gold in pairs]
    scores = {"notes": len(pairs)} | _columns(pairs, convention) | {"bounded": _columns(subset, convention)}
    return scores | _days_and_bounds(pairs) if convention == "standard" else scores


def matched_only(pairs: NotePairs) -> NotePairs:
    """Without the gold events that the system did not place, and the links to them."""
    kept = []
    for predicted, gold in pairs:
        dropped = {event.id for event in gold.events} - {event.id for event in predicted.events if is_placed(event)}
        links = tuple(link for link in gold.links if not dropped & {link.source, link.target})
        if events := tuple(event for event in gold.events if event.id not in dropped):
            kept.append((predicted, replace(gold, events=events, links=links)))
    return kept


def _columns(pairs: NotePairs, convention: Convention) -> Metrics:
    scores: Metrics = {"events": _events(pairs)}
    for component in COMPONENTS:
        having = _having(pairs, component)
        for measure, row in nine_columns(having, convention).items():
            if isinstance(row, dict) and component in row:
                count = _event_pairs if measure == "order" else _events
                value = _scaled(row[component], having, pairs, count) if _predicts(pairs, component) else None
                scores.setdefault(measure, {})[component] = value
    return scores | {"tlinks": score_links(pairs)["tlinks"]}


def _days_and_bounds(pairs: NotePairs) -> Metrics:
    scores: Metrics = {"start_day": {"events": 0, "right": None}, "coverage": {}, "median_width_minutes": {}}
    for component in COMPONENTS:
        having, is_predicted = _having(pairs, component), _predicts(pairs, component)
        row = score_days_and_bounds(having)
        coverage = _scaled(row["coverage"][component], having, pairs, _events)
        scores["coverage"][component] = coverage if is_predicted else None
        scores["median_width_minutes"][component] = row["median_width_minutes"][component]
        if component == "start" and is_predicted:
            right = _scaled(row["start_day"]["right"], having, pairs, _events_with_a_day)
            scores["start_day"] = {"events": _events_with_a_day(pairs), "right": right}
    return scores


def score_links(pairs: NotePairs) -> Metrics:
    """P^tl, over every gold TLINK that could be judged had all events been placed."""
    everything = [
        (replace(gold, events=tuple(replace(event, start=_ANYWHERE, end=_ANYWHERE) for event in gold.events)), gold)
        for _, gold in pairs
    ]
    links = sum(len(link_verdicts(*pair)) for pair in everything)
    satisfied = sum(sum(link_verdicts(*pair)) for pair in pairs)
    is_predicted = _predicts(pairs, "start") and _predicts(pairs, "end")
    return {"notes": len(pairs), "links": links, "tlinks": share(satisfied, links) if is_predicted else None}


def score_start_times(pairs: NotePairs) -> Metrics:
    """What `starts.score_starts` gives, for aligned notes."""
    pairs = [(from_admission(predicted), from_admission(gold)) for predicted, gold in pairs]
    having = _having(pairs, "start")
    scores, whole = score_starts(having), score_starts([(gold, gold) for _, gold in pairs])
    concordances = [
        _scaled(score_starts([part])["concordance"], [part], [pair], _pairs_apart)
        for part, pair in zip(having, pairs, strict=True)
    ]
    known = [value for value in concordances if value is not None]
    has_spans = any(has_span(event) for _, gold in pairs for event in gold.events)
    return scores | {
        "events": whole["events"],
        "right_starts": _scaled(scores["right_starts"], having, pairs, _starts),
        "coverage": _scaled(scores["coverage"], having, pairs, _starts),
        "concordance": fmean(known) if known else None,
        "text_order_concordance": whole["text_order_concordance"] if has_spans else None,
    }


def _predicts(pairs: NotePairs, component: Component) -> bool:
    return any(getattr(event, component) for predicted, _ in pairs for event in predicted.events)


def _having(pairs: NotePairs, component: Component) -> NotePairs:
    """The predictions that have the component, with it alone, and their gold events."""
    kept = []
    for predicted, gold in pairs:
        events = tuple(
            Event(event.id, event.span, event.text, **{component: value})
            for event in predicted.events
            if (value := getattr(event, component))
        )
        names = {event.id for event in events}
        truths = tuple(event for event in gold.events if event.id in names)
        kept.append((replace(predicted, events=events), replace(gold, events=truths, links=())))
    return kept


def _scaled(value: float | None, part: NotePairs, whole: NotePairs, count: Callable[[NotePairs], int]) -> float | None:
    """A share of `part` as a share of `whole`."""
    found, total = count(part), count(whole)
    if not found:
        return 0.0 if total else None
    return None if value is None else value * (found / total)


def _timed(gold: Note) -> Iterable[Event]:
    return (event for event in gold.events if event.timing)


def _events(pairs: NotePairs) -> int:
    return sum(1 for _, gold in pairs for _ in _timed(gold))


def _event_pairs(pairs: NotePairs) -> int:
    return sum(comb(_events([pair]), 2) for pair in pairs)


def _events_with_a_day(pairs: NotePairs) -> int:
    return sum(1 for _, gold in pairs for event in _timed(gold) if event.start and event.start.width <= DAY)


def _starts(pairs: NotePairs) -> int:
    return sum(1 for _, gold in pairs for event in gold.events if event.start)


def _pairs_apart(pairs: NotePairs) -> int:
    starts = ([event.start.mode for event in gold.events if event.start] for _, gold in pairs)
    return sum(int(np.greater.outer(modes, modes).sum()) for modes in starts)
