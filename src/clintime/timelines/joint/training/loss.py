"""The likelihood of gold times under the network's mixtures. No label says which anchor is meant, so all are summed."""

import torch
from torch import Tensor
from torch.nn.functional import nll_loss, one_hot

from clintime.neural.device import Batch
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.links import BY_AMOUNT, LINK_KINDS, READINGS, SAME, STEP
from clintime.timelines.joint.training.targets import POINT_WEIGHTS

_CLOCK_WEIGHT = 0.3
_DURATION_WEIGHT = 0.6
_LINKED_SHARE = 0.7
"""The anchors must explain every start alone too, since they give it its time of day and the spread of its label."""
_LEAST = 1e-12


def time_loss(scores: Batch, targets: Batch) -> Tensor:
    """Summed over a run's events."""
    weights = scores["anchor"].new_tensor(POINT_WEIGHTS)
    by_anchor = scores["shift"].gather(-1, targets["shift"].long()) + targets["shift_density"]
    on_day = scores["anchor"][..., None] + by_anchor
    start = on_day.logsumexp(1) @ weights
    if "link" in scores:
        start = (1 - _LINKED_SHARE) * start + _LINKED_SHARE * _linked(scores, targets)
    at_clock = (scores["clock"].gather(-1, targets["clock"]) + targets["clock_density"]).logsumexp(-1)
    clock = (on_day[..., 0].log_softmax(1) + at_clock).logsumexp(1) * targets["knows_clock"]
    duration = (scores["duration"][..., None] + targets["duration_density"].float()).logsumexp(1) @ weights
    order = nll_loss(scores["order"].flatten(0, 1), targets["order"].flatten(), reduction="sum")
    likelihood = torch.where(targets["is_timed"], start + _CLOCK_WEIGHT * clock + _DURATION_WEIGHT * duration, 0).sum()
    return order / scores["order"].shape[1] - likelihood


def _linked(scores: Batch, targets: Batch) -> Tensor:
    """The log probability of each gold start's day, over all chains of links.

    A step or an amount counts from its base's gold day. A link of the kind "at the same time" passes on whatever the
    base predicts, right or wrong, so that the network learns how far it can rely on it. With S the matrix of those
    links and P the probabilities of the note's gold days without them, the result is (I - S)^-1 P.
    """
    link = scores["link"].exp()
    bases = link[:, 1:].reshape(len(link), LINK_KINDS, -1)
    candidates, gaps = targets["candidates"], targets["gaps"]
    by_anchor = scores["shift"].gather(-1, targets["anchor_steps"][candidates]) + targets["anchor_density"][candidates]
    total = link[:, :1] * (scores["anchor"][..., None] + by_anchor).exp().sum(1)

    # Bases on one day are pooled. `gaps` has a row for each such day, and a column for each gold day.
    pooled = bases @ one_hot(targets["base_days"], len(gaps)).float()
    steps = torch.bucketize(gaps, gaps.new_tensor(scales.SHIFT_UPPER[:-1]))
    by_day = scores["step"].exp() / gaps.new_tensor(scales.SHIFT_UPPER - scales.SHIFT_LOWER + 1)
    total = total + (pooled[:, STEP, :, None] * by_day[:, steps] * (gaps != 0)).sum(1)

    rows, amounts = targets["amount_allowed"].nonzero(as_tuple=True)
    slack = targets["slack"][rows, amounts, None, None, None]
    fits = ((gaps[:, None] - targets["shifts"][rows, amounts, None, :, None]).abs() <= slack) / (2 * slack + 1)
    readings = scores["reading"].exp().reshape(len(link), -1, READINGS)[rows, amounts]
    by_amount = torch.einsum("ab,ar,abrd->ad", pooled[rows, BY_AMOUNT], readings, fits * (gaps != 0)[:, None])
    same = torch.eye(len(link), device=link.device) - bases[:, SAME, -len(link) :]
    chained: Tensor = torch.linalg.solve_triangular(same, total.index_add(0, rows, by_amount), upper=False)
    return (chained.gather(1, targets["base_days"][-len(link) :, None])[:, 0] + _LEAST).log()
