"""The chance that any pair of a patient's episodes is in a given order.

Pairs that share an episode are not independent, so there is no product to take. The episodes' times are drawn
together instead, by Latin hypercube sampling with a fixed seed, which is within about 0.01 and the same on every run.
"""

import numpy as np

from clintime.queries.difference import select
from clintime.queries.likeliest_pair import Indexes, Order
from clintime.queries.long_tailed import LongTailed

_DRAWS = 4096
_DRAWS_AT_ONCE = 2**20
_STRIDE = 2**44
"""More minutes than any record has. Each draw's times are moved this far on, so that one search serves all draws."""
_NEIGHBOURS = np.arange(-8, 4)
_PAIRS_AT_ONCE = 2**11


def likeliest_episodes(
    order: Order, events: LongTailed, others: LongTailed, same: Indexes
) -> tuple[float, int, int] | None:
    """As `likeliest_pair`. Each later episode is tried with those next to it in time, and with the earliest."""
    later, earlier = (others, events) if order.is_before else (events, others)
    by_time = earlier.mode.argsort(kind="stable")
    places = np.searchsorted(earlier.mode[by_time], later.mode)[:, None] + _NEIGHBOURS
    partners = by_time[np.column_stack([np.zeros(len(places), np.int64), places.clip(0, len(by_time) - 1)])]
    pairs = np.stack(np.broadcast_arrays(np.arange(len(places))[:, None], partners), axis=-1).reshape(-1, 2)
    pairs = np.unique(pairs[:, ::-1] if order.is_before else pairs, axis=0)
    if not len(pairs := pairs[same[pairs[:, 0]] != pairs[:, 1]]):
        return None
    blocks = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
    chances = np.concatenate([order.chances(select(events, each[:, 0]), select(others, each[:, 1])) for each in blocks])
    row, column = pairs[chances.argmax()].tolist()
    return float(chances.max()), row, column


def any_pair(order: Order, events: LongTailed, others: LongTailed, same: Indexes) -> float:
    """`same` has each event's own index among the others, or -1. Such a one is drawn once, and is no pair."""
    numbers = np.where(same >= 0, same, len(others.mode) + np.arange(len(same)))
    later, earlier = (events, numbers), (others, np.arange(len(others.mode)))
    if order.is_before:
        later, earlier = earlier, later
    generator, width = np.random.default_rng(0), len(same) + len(others.mode)
    batch = max(1, min(_DRAWS, _DRAWS_AT_ONCE // width))
    hits = []
    for _ in range(_DRAWS // batch):
        ranks = generator.permuted(np.tile(np.arange(batch)[:, None], width), axis=0)
        shares = (ranks + generator.random(ranks.shape)) / batch
        later_times, earlier_times = (
            times.quantile(shares[:, of]).clip(-_STRIDE // 8, _STRIDE // 8).round().astype(np.int64)
            for times, of in (later, earlier)
        )
        hits.append(_has_a_pair(later_times, later[1], earlier_times, earlier[1], order.within))
    return float(np.concatenate(hits).mean())


def _has_a_pair(
    later: Indexes, numbers: Indexes, earlier: Indexes, other_numbers: Indexes, within: int | None
) -> Indexes:
    """For each draw, whether some later time has another episode's earlier one at most `within` before it."""
    reach = _STRIDE // 2 if within is None else within
    shift = _STRIDE * np.arange(len(later))[:, None]
    ordered = (np.sort(earlier, axis=1) + shift).ravel()
    pairs = (np.searchsorted(ordered, later + shift) - np.searchsorted(ordered, later + shift - reach)).sum(axis=1)
    _, own, other = np.intersect1d(numbers, other_numbers, return_indices=True)
    gaps = later[:, own] - earlier[:, other]
    has_one: Indexes = np.minimum(pairs - ((gaps > 0) & (gaps <= reach)).sum(axis=1), 1)
    return has_one
