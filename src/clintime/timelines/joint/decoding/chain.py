"""Follow the links between events, so that doubt about one start passes to all that count from it.

Many timelines are drawn from the network's probabilities. An event's options are quantiles of its starts in them.
The draws are fixed in advance, so a note always gives the same result.
"""

from functools import cache

import numpy as np

from clintime.timelines.joint.decoding.options import Options
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.graph import Graph
from clintime.timelines.joint.features.inputs import Arrays
from clintime.timelines.joint.features.links import BY_AMOUNT, READINGS, SAME, STEP, Links
from clintime.timelines.joint.features.words import Ints

_DRAWS, _QUANTILES, _PATTERNS = 96, 32, 257
_FIELDS = len(Options._fields) - 1
"""Every field of an option but its probability adds up along a chain."""
_STEPS = np.stack([scales.SHIFTS, scales.SHIFT_LOWER, scales.SHIFT_UPPER, 0 * scales.SHIFTS, scales.SHIFTS], axis=1)


class Chain:
    """Takes a note's runs of events in order, since an event may count from one of an earlier run."""

    def __init__(self, graph: Graph, widening: Ints) -> None:
        first, last = scales.days_of(graph.places[: graph.own]) + widening[: graph.own].T
        self._own = np.stack([graph.days[: graph.own], first, last, 0 * first, 0 * first], axis=1)
        self._starts = np.zeros((len(graph.events), _DRAWS, _FIELDS), dtype=np.int32)

    def options(self, run: slice, direct: Options, links: Links, scores: Arrays, is_fixed: np.ndarray) -> Options:
        numbers, own = np.arange(len(self._starts))[run], len(self._own)
        rows = np.arange(len(numbers))[:, None]
        which, where = (_shuffles()[(2 * numbers + offset) % _PATTERNS] for offset in (0, 1))
        weights = np.exp(scores["link"]).astype(np.float64)
        weights[:, 1:] *= ~is_fixed[:, None]
        weights[:, 0] += 1e-9
        kinds, bases = np.divmod(_drawn(weights, which) - 1, links.allowed.shape[1])

        # An event's moves: each direct option, staying with its base, each step, and each reading of each amount.
        shifts, slack = links.shifts.reshape(len(rows), -1), links.slack.repeat(READINGS, axis=1)
        moves = [
            np.stack(direct[:_FIELDS], axis=-1),
            np.zeros((len(rows), 1, _FIELDS), dtype=np.int64),
            np.broadcast_to(_STEPS, (len(rows), *_STEPS.shape)),
            np.stack([shifts, shifts - slack, shifts + slack, slack, 0 * slack], axis=-1),
        ]
        firsts = np.cumsum([own.shape[1] for own in moves])
        chosen = np.select(
            [kinds == SAME, kinds == STEP, kinds == BY_AMOUNT],
            [
                firsts[0],
                firsts[1] + _drawn(np.exp(scores["step"]), where),
                firsts[2] + _drawn(np.exp(scores["reading"]), where),
            ],
            _drawn(direct.probabilities, where),
        )
        starts = (
            np.concatenate(moves, axis=1, dtype=np.int32).reshape(-1, _FIELDS).take(rows * firsts[-1] + chosen, axis=0)
        )
        from_own_date = (kinds >= 0) & (bases < own)
        starts[from_own_date] += self._own[bases[from_own_date]]
        parents = np.where((kinds >= 0) & (bases >= own), bases - own + links.earlier.start, -1)
        self._starts[run] = starts = self._summed(starts, parents, numbers[0])

        share = _DRAWS // _QUANTILES
        order = np.argsort(starts[..., 0], axis=1, kind="stable")[:, share // 2 :: share]
        fields = np.moveaxis(starts[rows, order], -1, 0).astype(np.int64, order="C")
        return Options(*fields, np.full(order.shape, 1 / _QUANTILES))  # type: ignore[call-arg]

    def _summed(self, moves: np.ndarray, parents: Ints, first: int) -> np.ndarray:
        """Add up the moves along each chain. Every pass halves what is left of all chains."""
        events, draws = np.nonzero((parents >= 0) & (parents < first))
        moves[events, draws] += self._starts[parents[events, draws], draws]
        flat = moves.reshape(-1, _FIELDS)
        above = np.where(parents >= first, (parents - first) * _DRAWS + np.arange(_DRAWS), -1).ravel()
        waiting = np.flatnonzero(above >= 0)
        while len(waiting):
            flat[waiting] = flat.take(waiting, axis=0) + flat.take(above[waiting], axis=0)
            above[waiting] = above[above[waiting]]
            waiting = waiting[above[waiting] >= 0]
        return flat.reshape(moves.shape)


@cache
def _shuffles() -> Ints:
    """Each row numbers the draws in another order. `RandomState` gives the same ones in every NumPy."""
    return np.random.RandomState(0).rand(_PATTERNS, _DRAWS).argsort(axis=1)


def _drawn(weights: np.ndarray, shuffles: Ints) -> Ints:
    """For each row, a column for each draw. A column gets its weight's share of the draws, as nearly as can be."""
    rows, totals = np.arange(len(weights))[:, None], weights.cumsum(axis=1, dtype=np.float64)
    counts = np.diff(np.floor(totals / totals[:, -1:] * _DRAWS + 0.5).astype(np.int64), axis=1, prepend=0).ravel()
    taken = np.flatnonzero(counts)
    in_order = np.repeat(taken % weights.shape[1], counts[taken])
    columns: Ints = in_order.take(rows * _DRAWS + shuffles)
    return columns
