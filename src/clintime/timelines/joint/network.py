"""The network above the encoder: words to tags, mentions to a narrative, and event-anchor pairs to scores."""

from collections.abc import Collection, Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from clintime.neural.device import Batch, Float32Lstm
from clintime.timelines.joint.features.graph import ANCHOR_SIZES, MENTION_SIZES, ORDER_SIZES, PAIR_SIZES
from clintime.timelines.joint.features.scales import CLOCK_SHIFTS, DURATIONS, HOURS, NO_SHIFT, SHIFTS
from clintime.timelines.joint.features.tags import ATTRIBUTES, TAGS
from clintime.timelines.joint.features.words import FEATURE_SIZES, PHASE_COLUMN, SPELLINGS

ORDERS = 5
"""Against an earlier mention, an event starts: on an earlier day, earlier, with it, later, or on a later day."""
NEVER = -1e4
"""The log probability of what cannot be. It is finite, so that gradients stay finite too."""
_PRIOR_GAIN = 3.0
"""Multiplies the score that an anchor gets from its position alone, which carries over best to other kinds of note."""
_SPELLING_WIDTH = 24
_MENTION_PHASE_COLUMN = 1


class LogProbabilities(NamedTuple):
    """Log probabilities, with a row for each event."""

    anchor: Tensor
    shift: Tensor
    """Given each anchor, as is `clock`."""
    clock: Tensor
    duration: Tensor
    """Over the steps of duration, then each candidate as a stated duration, then each as the end."""
    order: Tensor


class Categories(nn.Module):
    """The sum of one learned vector for each column's value."""

    def __init__(self, sizes: Sequence[int], width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(sum(sizes), width) * 0.1)
        self.offsets: Tensor
        self.register_buffer("offsets", torch.tensor([0, *accumulate(sizes[:-1])]), persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        # A one-hot matrix product, since the gradient of `nn.Embedding` is slow on a CPU and not repeatable on a GPU.
        chosen = self.table.new_zeros(*values.shape[:-1], len(self.table)).scatter_(-1, values + self.offsets, 1.0)
        return chosen @ self.table


class Network(nn.Module):
    def __init__(self, encoder_width: int, width: int, dropout: float = 0.0, without: Collection[str] = ()) -> None:
        super().__init__()
        self.without, self.dropout = frozenset(without), nn.Dropout(dropout)
        self.layout = {"encoder_width": encoder_width, "width": width, "without": sorted(without)}
        wide = width * 3 // 2
        self.vectors = nn.Sequential(nn.LayerNorm(encoder_width), self.dropout, nn.Linear(encoder_width, wide))
        self.word_kinds = Categories(FEATURE_SIZES, wide)
        self.spellings = nn.Embedding(SPELLINGS, _SPELLING_WIDTH)
        nn.init.normal_(self.spellings.weight, std=0.1)
        self.spelled = nn.Linear(2 * _SPELLING_WIDTH, wide, bias=False)
        self.sentences = Float32Lstm(wide, width, bidirectional=True)
        state = 2 * width + wide
        self.tags = nn.Sequential(nn.Linear(state, width), nn.ReLU(), nn.Linear(width, len(TAGS)))

        self.mention = nn.Linear(4 * width + wide, wide)
        self.attributes = nn.Linear(wide, sum(map(len, ATTRIBUTES.values())))
        self.mention_kinds = Categories(MENTION_SIZES, wide)
        self.narrative = Float32Lstm(wide, wide // 2, bidirectional=True)
        # This projects the narrative LSTM's output. Like every layer's, its name is a key in stored weights.
        self.told = nn.Linear(wide // 2 * 2, wide)

        self.anchor_kinds = Categories(ANCHOR_SIZES, wide)
        self.as_event, self.as_anchor = nn.Linear(wide, 3 * width), nn.Linear(wide, 3 * width)
        self.pair_kinds = Categories(PAIR_SIZES, width)
        self.pair = nn.Linear(width, width)
        self._outputs = (1, 1, 1, len(SHIFTS), HOURS + len(CLOCK_SHIFTS))
        self.pair_scores = nn.Linear(width, sum(self._outputs))
        self.pair_prior = Categories(PAIR_SIZES, 1)
        # Most events lie on their anchor's own day. Starting with that belief teaches the network to pick such anchors.
        nn.init.constant_(self.pair_scores.bias[3 + NO_SHIFT], 3.0)
        self.durations = nn.Sequential(nn.Linear(wide, width), nn.ReLU(), nn.Linear(width, len(DURATIONS)))
        self.as_later, self.as_earlier = nn.Linear(wide, 2 * width), nn.Linear(wide, 2 * width)
        self.order_kinds = Categories(ORDER_SIZES, width)
        self.orders = nn.Linear(width, ORDERS)
        self._width = width

    def read(self, vectors: Tensor, features: Tensor) -> Tensor:
        """Each word's state: what it is, and the text on either side of it."""
        kinds, spellings = features.tensor_split([len(FEATURE_SIZES)], dim=-1)
        words = self.word_kinds(self._hiding_phase(kinds, PHASE_COLUMN))
        if "encoder" not in self.without:
            words = words + self.vectors(vectors)
        if "spelling" not in self.without:
            words = words + self.spelled(self.dropout(self.spellings(spellings)).flatten(-2))
        context = self.sentences.states(self.dropout(words))
        states: Tensor = self.dropout(torch.cat([context, words.to(context.dtype)], dim=-1))
        return states

    def pool(self, states: Tensor, covered: Tensor) -> Tensor:
        """A vector for each mention, from its first and last word."""
        context, words = states.float().tensor_split([2 * self._width], dim=-1)
        first, last = covered.unbind(-1)
        sums = torch.cat([words.new_zeros(1, words.shape[-1]), words.cumsum(0)])
        mean = (sums[last + 1] - sums[first]) / (last + 1 - first)[:, None]
        return relu(self.mention(torch.cat([context[first], context[last], mean], dim=-1)))

    def narrate(self, mentions: Tensor, graph: Batch) -> tuple[Tensor, Tensor]:
        """The events and the anchors, each knowing the mentions before and after it."""
        states = mentions + self.mention_kinds(self._hiding_phase(graph["mention_features"], _MENTION_PHASE_COLUMN))
        if "narrative" not in self.without:
            states = states + self.told(self.dropout(self.narrative.states(self.dropout(states))))
        anchors = states[graph["anchor_mentions"]] * graph["in_text"][:, None]
        return states[graph["event_mentions"]], anchors + self.anchor_kinds(graph["anchor_features"])

    def score(self, events: Tensor, anchors: Tensor, pairs: Batch) -> LogProbabilities:
        events = self.dropout(events)
        own, own_if_left, own_match = self.as_event(events)[:, None].chunk(3, dim=-1)
        other, other_if_left, other_match = self.as_anchor(self.dropout(anchors))[pairs["candidates"]].chunk(3, dim=-1)
        kinds = self.pair_kinds(pairs["features"])
        hidden = relu(own + other + own_match * other_match + kinds)
        # What matters in the words around an event depends on which side its date is.
        hidden = hidden + relu(self.pair(hidden) + (own_if_left + other_if_left) * pairs["is_left"][..., None])
        anchor, stated, end, shift, clock = self.pair_scores(hidden).float().split(self._outputs, dim=-1)
        anchor, allowed = anchor + _PRIOR_GAIN * self.pair_prior(pairs["features"]), pairs["allowed"]
        durations = [
            self.durations(events).float(),
            stated[..., 0].masked_fill(~(allowed & pairs["is_stated"]), NEVER),
            end[..., 0].masked_fill(~allowed | ("end_anchors" in self.without), NEVER),
        ]
        hours, relative = clock.tensor_split([HOURS], dim=-1)
        clock = torch.cat([hours, relative.masked_fill(~pairs["has_clock"][..., None], NEVER)], dim=-1)
        return LogProbabilities(
            anchor[..., 0].masked_fill(~allowed, NEVER).log_softmax(-1),
            shift.log_softmax(-1),
            clock.log_softmax(-1),
            torch.cat(durations, dim=-1).log_softmax(-1),
            self._order(events, pairs),
        )

    def _order(self, events: Tensor, pairs: Batch) -> Tensor:
        own, own_match = self.as_later(events)[:, None].chunk(2, dim=-1)
        other, other_match = self.as_earlier(events)[pairs["earlier"]].chunk(2, dim=-1)
        hidden = relu(own + other + own_match * other_match + self.order_kinds(pairs["order_features"]))
        scores: Tensor = self.orders(hidden).float().log_softmax(-1)
        return scores

    def _hiding_phase(self, features: Tensor, column: int) -> Tensor:
        if "sections" not in self.without:
            return features
        return features.index_fill(-1, features.new_tensor([column]), 0)
