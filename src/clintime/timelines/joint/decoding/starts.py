"""From the network's scores to each event's start: first its day, then its time of day."""

from dataclasses import dataclass

import numpy as np

from clintime.time.minutes import DAY, HOUR, NOON
from clintime.timelines.joint.decoding import case_reports
from clintime.timelines.joint.decoding.options import Floats, Spread, likeliest, support
from clintime.timelines.joint.decoding.order import ordered_clocks
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.anchors import Kind
from clintime.timelines.joint.features.graph import Graph, Pairs
from clintime.timelines.joint.features.words import Ints

_OPTIONS = 28
_SHIFT_TOLERANCE = 0.15


@dataclass(frozen=True)
class Starts:
    """In epoch minutes, with a row for each event."""

    anchors: Ints
    modes: Ints
    spread: Spread
    """In days."""
    within_day: tuple[Ints, Ints]
    """The bounds where the day is certain."""

    def bounds(self, price: float) -> tuple[Ints, Ints]:
        first, following = (np.round(edge).astype(np.int64) * DAY for edge in self.spread.bounds(price))
        is_certain = following - first == DAY
        return np.where(is_certain, self.within_day[0], first), np.where(is_certain, self.within_day[1], following - 1)


def choose_starts(
    graph: Graph, pairs: Pairs, anchor: Floats, shift: Floats, clock: Floats, order: Floats | None
) -> Starts:
    """The arguments are the chances of `Scores`."""
    rows = np.arange(len(anchor))[:, None]
    joined = case_reports.with_plain_reading(graph, pairs, anchor[..., None] * shift)
    joined = _keeping_operations(graph, pairs, joined).reshape(len(anchor), -1)
    best = likeliest(joined, _OPTIONS)
    chances, (columns, steps) = joined[rows, best], np.divmod(best, len(scales.SHIFTS))
    places = graph.places[pairs.candidates[rows, columns]]
    first, last = scales.days_of(places)
    edge = np.where(steps > scales.NO_SHIFT, last, first)
    is_on = steps == scales.NO_SHIFT
    days = np.where(is_on, places[..., 0] // DAY, edge + scales.SHIFTS[steps])
    lower = np.where(is_on, first, edge + scales.SHIFT_LOWER[steps])
    upper = np.where(is_on, last, edge + scales.SHIFT_UPPER[steps]) + 1
    tolerances = 0.1 + (last - first) / 2 + _SHIFT_TOLERANCE * np.abs(scales.SHIFTS[steps])

    chosen = (support(days.astype(float), chances, tolerances) * (chances > 0)).argmax(axis=1)[:, None]
    leader = case_reports.leaders(graph, pairs, days[rows, chosen][:, 0])

    def taken(options: Ints) -> Ints:
        return np.asarray(options[leader, chosen[leader, 0]])

    day = taken(days)
    clocks, narrow = _clocks(places, is_on, chances * (days == day[:, None]), clock[rows, columns])
    if order is not None:
        order = case_reports.in_told_order(graph, pairs, order)
        clocks = ordered_clocks(day, clocks, narrow[1] - narrow[0] < HOUR, order)
    return Starts(
        taken(pairs.candidates[rows, columns]),
        day * DAY + clocks,
        Spread(chances, lower * 1.0, upper * 1.0, (taken(lower).astype(float), taken(upper).astype(float))),
        (day * DAY + np.minimum(narrow[0], clocks), day * DAY + np.maximum(narrow[1], clocks)),
    )


def _keeping_operations(graph: Graph, pairs: Pairs, chances: Floats) -> Floats:
    """An operation that `dates` has placed stays on the day that its postoperative days count from."""
    is_own = (graph.kinds[pairs.candidates] == Kind.OPERATION) & (
        graph.anchor_mentions[pairs.candidates] == graph.event_mentions[pairs.events, None]
    )
    first, last = scales.days_of(graph.places[pairs.candidates])
    for row, column in np.argwhere(is_own):
        kept = np.zeros_like(chances[row])
        same_day = (first[row] == first[row, column]) & (last[row] == last[row, column])
        kept[same_day, scales.NO_SHIFT] = chances[row, same_day, scales.NO_SHIFT] + 1e-9
        chances[row] = kept / kept.sum()
    return chances


def _clocks(places: Ints, is_on: np.ndarray, weights: Floats, clock: Floats) -> tuple[Ints, tuple[Ints, Ints]]:
    """Minutes past midnight, and their bounds: near a stated time of day if the event goes by one, else the day."""
    rows = np.arange(len(places))
    hours = np.einsum("eo,eoh->eh", weights, clock[..., : scales.HOURS]) + 1e-30 * (
        np.arange(scales.HOURS) * HOUR == NOON
    )
    median = (hours.cumsum(axis=1) < hours.sum(axis=1, keepdims=True) / 2).sum(axis=1) * HOUR
    relative = (weights * is_on)[..., None] * clock[..., scales.HOURS :]
    stated = relative.sum(axis=2).argmax(axis=1)
    goes_by_it = relative.sum(axis=(1, 2)) > hours.sum(axis=1)
    shares = relative[rows, stated].cumsum(axis=1) / (relative[rows, stated].sum(axis=1, keepdims=True) + 1e-30)
    early, usual, late = (
        scales.CLOCK_SHIFTS[np.minimum((shares < share).sum(axis=1), shares.shape[1] - 1)]
        for share in (0.05, 0.5, 0.95)
    )
    mode, lower, upper = (places[rows, stated] - places[rows, stated, :1] // DAY * DAY).T
    is_sure = relative[rows, stated].sum(axis=1) > 0.8 * weights.sum(axis=1)
    minutes = np.where(goes_by_it, np.clip(mode + usual, 0, DAY - 1), median)
    return minutes, (np.where(is_sure, lower + early, 0), np.where(is_sure, upper + late, DAY - 1))
