"""The chance that any pair of a patient's episodes is in a given order.

Pairs that share an episode are not independent, so there is no product to take. The episodes' times are drawn
together instead, by Latin hypercube sampling with a fixed seed, which is within about 0.01 and the same on every run.
"""

from collections.abc import Sequence

import numpy as np

from clintime.queries.likeliest_pair import Indexes, Order
from clintime.time.two_piece import TwoPieceNormal

_DRAWS = 4096
_DRAWS_AT_ONCE = 2**20
_STRIDE = 2**44
"""More minutes than any record has. Each draw's times are moved this far on, so that one search serves all draws."""


def any_pair(
    order: Order, events: TwoPieceNormal, others: TwoPieceNormal, groups: Sequence[int], other_groups: Sequence[int]
) -> float:
    """An episode that is on both sides has the same group there: it is drawn once, and not paired with itself."""
    later, earlier = (events, np.array(groups)), (others, np.array(other_groups))
    if order.is_before:
        later, earlier = earlier, later
    generator = np.random.default_rng(0)
    width = max(*groups, *other_groups) + 1
    batch = max(1, min(_DRAWS, _DRAWS_AT_ONCE // width))
    hits = []
    for _ in range(_DRAWS // batch):
        ranks = generator.permuted(np.tile(np.arange(batch)[:, None], width), axis=0)
        shares = (ranks + generator.random(ranks.shape)) / batch
        later_times, earlier_times = (
            times.quantile(shares[:, of]).round().astype(np.int64) for times, of in (later, earlier)
        )
        hits.append(_has_a_pair(later_times, later[1], earlier_times, earlier[1], order.within))
    return float(np.concatenate(hits).mean())


def _has_a_pair(
    later: Indexes, groups: Indexes, earlier: Indexes, other_groups: Indexes, within: int | None
) -> Indexes:
    """For each draw, whether some later time has an earlier one of another group at most `within` before it."""
    reach = _STRIDE // 2 if within is None else within
    shift = _STRIDE * np.arange(len(later))[:, None]
    ordered = (np.sort(earlier, axis=1) + shift).ravel()
    pairs = (np.searchsorted(ordered, later + shift) - np.searchsorted(ordered, later + shift - reach)).sum(axis=1)
    for group in np.intersect1d(groups, other_groups):
        gaps = later[:, groups == group, None] - earlier[:, None, other_groups == group]
        pairs -= ((gaps > 0) & (gaps <= reach)).sum(axis=(1, 2))
    has_one: Indexes = np.minimum(pairs, 1)
    return has_one
