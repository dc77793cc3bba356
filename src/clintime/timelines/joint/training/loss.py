"""The likelihood of gold times under the network's mixtures. No label says which anchor is meant, so all are summed."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import nll_loss

from clintime.neural.checkpoints import Tensors
from clintime.neural.device import Batch
from clintime.time.minutes import DAY, HOUR
from clintime.time.timing import Timing
from clintime.timelines.joint.decoding.distributions import duration_options
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.features.tags import UNLABELLED
from clintime.timelines.joint.features.tensors import as_tensors
from clintime.timelines.joint.features.words import Ints
from clintime.timelines.joint.network import NEVER, LogProbabilities

# A label is itself uncertain, so it is learned as five points with these weights. Each point lies this share of
# the way from the mode to the lower bound (negative) or the upper one.
_REACH = np.array([0.0, -0.4, 0.4, -0.85, 0.85])
_WEIGHTS = (0.6, 0.13, 0.13, 0.07, 0.07)
_CLOCK_WEIGHT = 0.3


def time_targets(graph: Graph, pairs: EventAnchorPairs, timings: Sequence[Timing | None]) -> Tensors:
    """`timings` are in epoch minutes, one for each of the graph's events."""
    is_timed = np.array([timing is not None for timing in timings])
    rows = [
        [(value.mode, value.lower, value.upper) for value in (timing.start, timing.duration)]
        if timing
        else [(1,) * 3] * 2
        for timing in timings
    ]
    starts, durations = np.array(rows, dtype=np.int64).transpose(1, 0, 2)
    targets = {"is_timed": is_timed, "order": _orders(starts[:, 0], is_timed, pairs.earlier)}
    places = graph.places[pairs.candidates]
    return as_tensors(
        targets | _shifts(places, starts) | _clocks(places, starts) | _durations(graph, pairs, starts, durations)
    )


def _points(values: np.ndarray) -> np.ndarray:
    mode, lower, upper = values.T[:, :, None]
    points: np.ndarray = mode + _REACH * np.where(_REACH < 0, mode - lower, upper - mode)
    return points


def _shifts(places: Ints, starts: Ints) -> dict[str, np.ndarray]:
    # Bounds of a day or less mean that day, though they may cross midnight.
    sure = (starts[:, 2] - starts[:, 1] <= DAY)[:, None]
    days = (np.where(sure, starts[:, :1], _points(starts)) // DAY).astype(np.int64)[:, None]
    first, last = (edge[..., None] for edge in scales.days_of(places))
    steps = scales.shift_step(days - np.clip(days, first, last))
    widths = np.where(steps == scales.NO_SHIFT, last - first, (scales.SHIFT_UPPER - scales.SHIFT_LOWER)[steps]) + 1
    return {"shift": steps, "shift_density": -np.log(widths).astype(np.float32)}


def _clocks(places: Ints, starts: Ints) -> dict[str, np.ndarray]:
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


def _durations(graph: Graph, pairs: EventAnchorPairs, starts: Ints, durations: Ints) -> dict[str, np.ndarray]:
    options = duration_options(graph.places[pairs.candidates], graph.stated[pairs.candidates], starts[:, 0])
    points = _points(np.log(np.maximum(durations, 1)))
    points = np.clip(points, scales.DURATION_EDGES[0], scales.DURATION_EDGES[-1])[:, None]
    lower, upper = options.lower[..., None], options.upper[..., None]
    holds = options.is_possible[..., None] & (lower <= points) & (points <= upper)
    # Without the floor, a far end that a vague label happens to touch would outweigh everything else.
    density = -np.log(np.maximum(upper - lower, scales.STATED_SLACK))
    return {"duration_density": np.where(holds, density, NEVER).astype(np.float32)}


def _orders(starts: Ints, is_timed: np.ndarray, earlier: Ints) -> Ints:
    here, there = starts[:, None], starts[earlier]
    orders = 2 + np.sign(here - there) + np.sign(here // DAY - there // DAY)
    return np.where((earlier >= 0) & is_timed[:, None] & is_timed[earlier], orders, UNLABELLED)


def time_loss(scores: LogProbabilities, targets: Batch) -> Tensor:
    """Summed over the events."""
    weights = scores.anchor.new_tensor(_WEIGHTS)
    on_day = scores.anchor[..., None] + scores.shift.gather(-1, targets["shift"]) + targets["shift_density"]
    start = on_day.logsumexp(1) @ weights
    at_clock = (scores.clock.gather(-1, targets["clock"]) + targets["clock_density"]).logsumexp(-1)
    clock = (on_day[..., 0].log_softmax(1) + at_clock).logsumexp(1) * targets["knows_clock"]
    duration = (scores.duration[..., None] + targets["duration_density"]).logsumexp(1) @ weights
    order = nll_loss(scores.order.flatten(0, 1), targets["order"].flatten(), reduction="sum")
    likelihood = torch.where(targets["is_timed"], start + _CLOCK_WEIGHT * clock + duration, 0).sum()
    return order / scores.order.shape[1] - likelihood
