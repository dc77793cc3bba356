"""Score each event's links: to which earlier event it is tied, and by what step or amount."""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from clintime.neural.checkpoints import Tensors
from clintime.neural.device import Batch
from clintime.neural.dropout import ByteDropout
from clintime.timelines.joint.features.links import AMOUNT_SIZES, LINK_KINDS, LINK_SIZES, READINGS, STEP
from clintime.timelines.joint.features.scales import SHIFTS
from clintime.timelines.joint.layers.categories import NEVER, Categories, offsets_of

_KEY = 48
_PRIOR_GAIN = 3.0


class Linker(nn.Module):
    """Each kind of link is a head of attention over the bases. All compete with having no link."""

    def __init__(self, wide: int, width: int, dropout: float) -> None:
        super().__init__()
        self.dropout = ByteDropout(dropout)
        self.as_event, self.as_amount = nn.Linear(wide, 2 * width), nn.Linear(wide, 2 * width)
        self.amount_kinds = Categories(AMOUNT_SIZES, width)
        self.readings = nn.Linear(width, READINGS)
        self.own, self.with_amount = nn.Linear(wide, wide), nn.Linear(width, wide, bias=False)
        self.queries, self.keys = nn.Linear(wide, LINK_KINDS * _KEY), nn.Linear(wide, LINK_KINDS * _KEY)
        self.prior = nn.Parameter(torch.zeros(LINK_KINDS * sum(LINK_SIZES)))
        self.biases = nn.Linear(wide, LINK_KINDS * sum(LINK_SIZES))
        self.unlinked = nn.Linear(wide, 1)
        nn.init.constant_(self.unlinked.bias, 3.0)
        self.as_base = nn.Linear(wide, width)
        self.steps = nn.Sequential(nn.Linear(wide + width, width), nn.ReLU(), nn.Linear(width, len(SHIFTS)))
        self.offsets: Tensor
        self.register_buffer("offsets", offsets_of(LINK_SIZES), persistent=False)

    def forward(self, inputs: Batch) -> Tensors:
        """Log probabilities. `link` has a column for no link, and then for each kind a column for each base."""
        events = self.dropout(inputs["events"][inputs["run"]])
        bases = self.dropout(torch.cat([inputs["anchors"][inputs["own_dates"]], inputs["events"][inputs["bases"]]]))
        readings, amount = self._amounts(events, inputs)
        own = relu(self.own(events) + self.with_amount(amount))
        queries = self.queries(own).reshape(-1, LINK_KINDS, _KEY).transpose(0, 1)
        keys = self.keys(bases).reshape(-1, LINK_KINDS, _KEY).permute(1, 2, 0)
        scores = (queries @ keys).transpose(0, 1).float() * _KEY**-0.5 + self._biases(own, inputs["link_features"])
        scores = scores.masked_fill(~inputs["link_allowed"].transpose(1, 2), NEVER)
        # An amount that fits the event makes a link by amount the likelier. That kind of link is the last.
        gain = readings.logsumexp(-1).clamp(min=-20.0)[:, None, None]
        scores = torch.cat([scores[:, :-1], scores[:, -1:] + gain], dim=1)
        base = scores[:, STEP].softmax(-1) @ self.as_base(bases).float()
        return {
            "link": torch.cat([self.unlinked(own).float(), scores.flatten(1)], dim=-1).log_softmax(-1),
            "step": self.steps(torch.cat([own, base], dim=-1)).float().log_softmax(-1),
            "reading": readings.log_softmax(-1),
        }

    def _amounts(self, events: Tensor, inputs: Batch) -> tuple[Tensor, Tensor]:
        """The score of each reading of each amount, and a vector for the amount that the event leans to."""
        own, own_match = self.as_event(events)[:, None].chunk(2, dim=-1)
        amounts = self.as_amount(self.dropout(inputs["states"]))[inputs["amount_mentions"]]
        other, other_match = amounts.chunk(2, dim=-1)
        hidden = relu(own + other + own_match * other_match + self.amount_kinds(inputs["amount_features"]))
        allowed = inputs["amount_allowed"][..., None]
        readings = self.readings(hidden).float().masked_fill(~allowed, NEVER)
        weights = readings.logsumexp(-1, keepdim=True).softmax(1) * allowed
        return readings.flatten(1), (weights * hidden).sum(1)

    def _biases(self, own: Tensor, features: Tensor) -> Tensor:
        """(events, kinds, bases): each event says how much it cares for nearness, a shared word and so on."""
        table = (self.biases(own).float() + _PRIOR_GAIN * self.prior).reshape(-1, LINK_KINDS, sum(LINK_SIZES))
        columns = (features + self.offsets).transpose(1, 2).flatten(1)[:, None].expand(-1, LINK_KINDS, -1)
        biases: Tensor = table.gather(2, columns).reshape(own.shape[0], LINK_KINDS, len(LINK_SIZES), -1).sum(2)
        return biases
