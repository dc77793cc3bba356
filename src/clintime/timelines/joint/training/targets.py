"""Gold times as the classes and densities that the losses need."""

from collections.abc import Sequence

import numpy as np

from clintime.document.note import Event
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.ends import DurationClasses
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.features.inputs import Arrays
from clintime.timelines.joint.features.tags import UNLABELLED
from clintime.timelines.joint.features.words import Ints
from clintime.timelines.joint.layers.categories import NEVER

# A label is itself uncertain, so it is learned as five points with these weights. Each point lies this share of
# the way from the mode to the lower bound (negative) or the upper one.
_REACH = np.array([0.0, -0.4, 0.4, -0.85, 0.85])
POINT_WEIGHTS = (0.6, 0.13, 0.13, 0.07, 0.07)


def time_targets(graph: Graph, pairs: EventAnchorPairs, events: Sequence[Event], zero: int) -> Arrays:
    """`events` are the gold ones of the run, and `zero` brings their times to the graph's epoch minutes."""
    is_timed = np.array([event.timing is not None for event in events])
    starts = _rows([event.timing.start.shifted(zero) if event.timing else None for event in events])
    durations = _rows([_duration(event) for event in events])
    places, days = graph.places[pairs.candidates], _start_days(starts)
    first, last = (edge[..., None] for edge in scales.days_of(places))
    steps, densities = scales.step_likelihoods(first, last, days[:, None])
    return {
        "is_timed": is_timed,
        "order": _orders(starts[:, 0], is_timed, pairs.earlier),
        **_gold_days(graph, pairs, days[:, 0], is_timed),
        "shift": steps.astype(np.int8),
        "shift_density": densities,
        "duration_density": _durations(DurationClasses(graph, pairs, graph.places), starts[:, 0], durations),
        **_clocks(places, starts),
    }


def _gold_days(graph: Graph, pairs: EventAnchorPairs, starts: Ints, is_timed: np.ndarray) -> Arrays:
    """The note's distinct days: which one each base of a link has, and how each lies to the others and the anchors."""
    of_bases = np.concatenate([graph.days[: graph.own], np.where(is_timed, starts, graph.days[0])])
    days, numbers = np.unique(of_bases, return_inverse=True)
    first, last = (edge[:, None] for edge in scales.days_of(graph.places))
    steps, densities = scales.step_likelihoods(first, last, days)
    return {
        "base_days": numbers,
        "gaps": (days - days[:, None]).astype(np.float32),
        "candidates": pairs.candidates,
        "anchor_steps": steps,
        "anchor_density": densities,
    }


def _start_days(starts: Ints) -> Ints:
    """The day of each start's five points. Bounds of a day or less mean that day, though they may cross midnight."""
    is_sure = (starts[:, 2] - starts[:, 1] <= DAY)[:, None]
    return (np.where(is_sure, starts[:, :1], _points(starts)) // DAY).astype(np.int64)


def _rows(values: Sequence[Bounded | None]) -> Ints:
    return np.array([(one.mode, one.lower, one.upper) if one else (1, 1, 1) for one in values], dtype=np.int64)


def _duration(event: Event) -> Bounded | None:
    """Where the label gave the end, doubt about the start must not make the event end sooner."""
    if event.timing and event.inferred == "duration":
        return event.timing.end.shifted(-event.timing.start.mode)
    return event.timing.duration if event.timing else None


def _points(values: np.ndarray) -> np.ndarray:
    mode, lower, upper = values.T[:, :, None]
    points: np.ndarray = mode + _REACH * np.where(_REACH < 0, mode - lower, upper - mode)
    return points


def _clocks(places: Ints, starts: Ints) -> Arrays:
    gaps = starts[:, :1] - places[..., 0]
    relative = np.searchsorted(scales.CLOCK_EDGES, gaps, "right") - 1
    fits = (relative >= 0) & (relative < len(scales.CLOCK_SHIFTS))
    relative = np.where(fits, relative, 0)
    hour = np.minimum((starts[:, :1] % DAY + HOUR // 2) // HOUR, scales.HOURS - 1)
    density = np.where(fits, np.log(HOUR / np.diff(scales.CLOCK_EDGES))[relative], NEVER)
    return {
        "clock": np.stack([np.broadcast_to(hour, gaps.shape), scales.HOURS + relative], axis=-1),
        "clock_density": np.stack([np.zeros_like(density), density], axis=-1).astype(np.float32),
        "knows_clock": starts[:, 2] - starts[:, 1] <= DAY,
    }


def _durations(classes: DurationClasses, starts: Ints, durations: Ints) -> np.ndarray:
    # A lower bound that reaches the start would stand for a minute, which the label does not mean.
    durations[:, 1] = np.maximum(durations[:, 1], durations[:, 0] // 30)
    options, points = classes.options(starts), _points(np.log(np.maximum(durations, 1)))
    points = np.clip(points, scales.DURATION_EDGES[0], scales.DURATION_EDGES[-1])
    lower, upper = options.lower[..., None] - 1e-6, options.upper[..., None] + 1e-6
    holds = options.is_possible[..., None] & (lower <= points[:, None]) & (points[:, None] <= upper)
    goes_on = classes.reaches_own_date(starts, np.round(np.exp(points)).astype(np.int64))
    steps = len(scales.DURATIONS)
    holds[:, :steps] &= ~(goes_on & holds[:, steps:].any(axis=1))[:, None]
    # Without the floor, a far end that a vague label happens to touch would outweigh everything else.
    density = -np.log(np.maximum(upper - lower, scales.STATED_SLACK))
    return np.where(holds, density, NEVER).astype(np.float16)


def _orders(starts: Ints, is_timed: np.ndarray, earlier: Ints) -> Ints:
    here, there = starts[:, None], starts[earlier]
    orders = 2 + np.sign(here - there) + np.sign(here // DAY - there // DAY)
    return np.where((earlier >= 0) & is_timed[:, None] & is_timed[earlier], orders, UNLABELLED)
