"""The network above the encoder: words to tags, mentions to a narrative, and event-anchor pairs to scores.

Each step takes and gives named tensors, and is exported as one ONNX graph. Layers' names are keys in stored weights.
"""

from collections.abc import Collection

import torch
from torch import Tensor, nn
from torch.nn.functional import relu

from clintime.neural.checkpoints import Tensors
from clintime.neural.device import Batch, Float32Lstm
from clintime.neural.dropout import ByteDropout
from clintime.timelines.joint.features.day_zero import DATE_SIZES
from clintime.timelines.joint.features.graph import ANCHOR_SIZES, MENTION_SIZES, ORDER_SIZES, PAIR_SIZES
from clintime.timelines.joint.features.inputs import CUE_SIZES, NOTE_SIZES
from clintime.timelines.joint.features.scales import CLOCK_SHIFTS, DURATIONS, HOURS, NO_SHIFT, OPEN_ENDS, SHIFTS
from clintime.timelines.joint.features.tags import ATTRIBUTES, I2B2_ATTRIBUTES, NOTE_KINDS, TAGS
from clintime.timelines.joint.features.words import FEATURE_SIZES, PHASE_COLUMN, SPELLINGS
from clintime.timelines.joint.layers.categories import NEVER, Categories
from clintime.timelines.joint.layers.linker import Linker

ORDERS = 5
"""Against an earlier mention, an event starts: on an earlier day, earlier, with it, later, or on a later day."""
_PRIOR_GAIN = 3.0
"""Multiplies the score that an anchor gets from its position alone, which carries over best to other kinds of note."""
_TRUST_IN_CUES = 3.0
"""What the cue rules add to the score of their verdict. With no labels to learn better from, they decide."""
_SPELLING_WIDTH, _HEADING_WIDTH = 24, 32
_MENTION_PHASE_COLUMN = 1
_SIZES = [*map(len, ATTRIBUTES.values())]


class Network(nn.Module):
    def __init__(self, encoder_width: int, width: int, dropout: float = 0.0, without: Collection[str] = ()) -> None:
        super().__init__()
        self.without, self.dropout = frozenset(without), ByteDropout(dropout)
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
        self.attributes = nn.Linear(wide, sum(_SIZES[:I2B2_ATTRIBUTES]))
        self.mention_kinds = Categories(MENTION_SIZES, wide)
        self.narrative = Float32Lstm(wide, wide // 2, bidirectional=True)
        # This projects the narrative LSTM's output.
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

        if "headings" not in without:
            self.as_heading = nn.Linear(wide, _HEADING_WIDTH)
            self.headings = nn.Linear(2 * _HEADING_WIDTH, wide, bias=False)
        if "facts" not in without:
            self.cue_kinds = Categories(CUE_SIZES, wide)
            self.facts = nn.Linear(wide, sum(_SIZES[I2B2_ATTRIBUTES:]))
            nn.init.zeros_(self.facts.weight)
        if "day_zero" not in without:
            self.date_kinds = Categories(DATE_SIZES, wide)
            self.day_zeros = nn.Sequential(nn.Linear(wide, width), nn.ReLU(), nn.Linear(width, len(SHIFTS)))
            self.note_kinds = Categories(NOTE_SIZES, wide)
            self.kind, self.as_kind = nn.Linear(2 * wide, len(NOTE_KINDS)), nn.Linear(len(NOTE_KINDS), wide)
            self.index, self.around_index = nn.Linear(wide, 1), nn.Linear(3, wide, bias=False)
        if "open_ends" not in without:
            self.open_ends = nn.Linear(width, 2 * len(OPEN_ENDS))
        if "links" not in without:
            self.linker = Linker(wide, width, dropout)

    def read(self, inputs: Batch) -> Tensors:
        """Each word's state, which is what it is and the text on either side of it; and the scores of its tags."""
        kinds, spellings = inputs["words"][:, : len(FEATURE_SIZES)], inputs["words"][:, len(FEATURE_SIZES) :]
        words = self.word_kinds(self._hiding_phase(kinds, PHASE_COLUMN))
        if "encoder" not in self.without:
            words = words + self.vectors(inputs["vectors"])
        if "spelling" not in self.without:
            words = words + self.spelled(self.dropout(self.spellings(spellings)).flatten(-2))
        if "headings" not in self.without:
            headings = self.as_heading(words).tanh()
            headings = torch.cat([torch.zeros_like(headings[:1]), headings])
            words = words + self.headings(headings[inputs["headings"]].flatten(-2))
        context = self.sentences.states(self.dropout(words))
        states: Tensor = self.dropout(torch.cat([context, words.to(context.dtype)], dim=-1))
        return {"word_states": states, "tags": self.tags(states).float().log_softmax(-1)}

    def pool(self, inputs: Batch) -> Tensors:
        """A vector for each mention, from its first and last word."""
        states = inputs["word_states"].float()
        context, words = states[:, : 2 * self._width], states[:, 2 * self._width :]
        first, last = inputs["covered"].unbind(-1)
        sums = torch.cat([torch.zeros_like(words[:1]), words.cumsum(0)])
        mean = (sums[last + 1] - sums[first]) / (last + 1 - first)[:, None]
        return {"mentions": relu(self.mention(torch.cat([context[first], context[last], mean], dim=-1)))}

    def describe(self, inputs: Batch) -> Tensors:
        """The log probabilities of each event's attributes, by name."""
        events = self.dropout(inputs["events"])
        if "facts" in self.without:
            scores = self.attributes(events)
        else:
            events = events + self.cue_kinds(inputs["cues"])
            scores = torch.cat([self.attributes(events), self.facts(events)], dim=-1)
        sizes = _SIZES[: I2B2_ATTRIBUTES if "facts" in self.without else None]
        named = dict(zip(ATTRIBUTES, scores.float().split(sizes, dim=-1), strict=False))
        for column, name in enumerate(("subject", "allergy") if "facts" not in self.without else ()):
            verdicts = torch.arange(len(ATTRIBUTES[name]), device=events.device) == inputs["cues"][:, column, None]
            named[name] = named[name] + _TRUST_IN_CUES * verdicts
        return {name: own.log_softmax(-1) for name, own in named.items()}

    def date(self, inputs: Batch) -> Tensors:
        """Log probabilities over all calendar dates and all shifts from them, that day 0 lies there."""
        scores = self.day_zeros(self.dropout(inputs["dates"]) + self.date_kinds(inputs["date_features"]))
        return {"day_zero": scores.float().flatten().log_softmax(0).reshape(-1, len(SHIFTS))}

    def narrate(self, inputs: Batch) -> Tensors:
        """The mentions, the events and the anchors, each knowing the mentions before and after it."""
        mentions, found = inputs["mentions"], {}
        states = mentions + self.mention_kinds(self._hiding_phase(inputs["mention_features"], _MENTION_PHASE_COLUMN))
        if "day_zero" not in self.without:
            note = self.note_kinds(inputs["note_features"])
            summary = torch.cat([states.mean(0, keepdim=True) + note, inputs["opening"]], dim=-1)
            found["kind"] = self.kind(self.dropout(summary)).float().log_softmax(-1)
            states = states + note + self.as_kind(found["kind"].exp())
        if "narrative" not in self.without:
            states = states + self.told(self.dropout(self.narrative.states(self.dropout(states))))
        anchors = states[inputs["anchor_mentions"]] * inputs["in_text"][:, None]
        events = states[inputs["event_mentions"]]
        if "day_zero" not in self.without:
            # The last class is for a note that does not mention the encounter that it is about.
            scores = self.index(self.dropout(events))[:, 0].float()
            found["index"] = torch.cat([scores, torch.zeros_like(scores[:1])]).log_softmax(0)
            here = found["index"][:-1].exp()
            passed = here.cumsum(0)
            events = events + self.around_index(torch.stack([here, passed - here, here.sum() - passed], dim=-1))
        anchors = anchors + self.anchor_kinds(inputs["anchor_features"])
        return found | {"states": states, "events": events, "anchors": anchors}

    def score(self, inputs: Batch) -> Tensors:
        """Log probabilities for a run of events.

        `shift` and `clock` are given each anchor. `duration` is over the steps of duration, then each candidate as a
        stated duration, then each as the end, then the open ends from day 0 and from the note's last date.
        """
        events, allowed = self.dropout(inputs["events"][inputs["run"]]), inputs["allowed"]
        own, own_if_left, own_match = self.as_event(events)[:, None].chunk(3, dim=-1)
        others = self.as_anchor(self.dropout(inputs["anchors"]))[inputs["candidates"]]
        other, other_if_left, other_match = others.chunk(3, dim=-1)
        hidden = relu(own + other + own_match * other_match + self.pair_kinds(inputs["features"]))
        # What matters in the words around an event depends on which side its date is.
        hidden = hidden + relu(self.pair(hidden) + (own_if_left + other_if_left) * inputs["is_left"][..., None])
        anchor, stated, end, shift, clock = self.pair_scores(hidden).float().split(self._outputs, dim=-1)
        anchor = anchor + _PRIOR_GAIN * self.pair_prior(inputs["features"])
        lasting = self.durations[:-1](events)
        durations = [
            self.durations[-1](lasting).float(),
            stated[..., 0].masked_fill(~(allowed & inputs["is_stated"]), NEVER),
            end[..., 0].masked_fill(~allowed, NEVER) + NEVER * ("end_anchors" in self.without),
            *([] if "open_ends" in self.without else [self.open_ends(lasting).float()]),
        ]
        relative = clock[..., HOURS:].masked_fill(~inputs["has_clock"][..., None], NEVER)
        return {
            "anchor": anchor[..., 0].masked_fill(~allowed, NEVER).log_softmax(-1),
            "shift": shift.log_softmax(-1),
            "clock": torch.cat([clock[..., :HOURS], relative], dim=-1).log_softmax(-1),
            "duration": torch.cat(durations, dim=-1).log_softmax(-1),
            "order": self._order(events, inputs),
        }

    def link(self, inputs: Batch) -> Tensors:
        return self.linker.forward(inputs)

    def _order(self, events: Tensor, inputs: Batch) -> Tensor:
        own, own_match = self.as_later(events)[:, None].chunk(2, dim=-1)
        other, other_match = self.as_earlier(events)[inputs["earlier"]].chunk(2, dim=-1)
        hidden = relu(own + other + own_match * other_match + self.order_kinds(inputs["order_features"]))
        scores: Tensor = self.orders(hidden).float().log_softmax(-1)
        return scores

    def _hiding_phase(self, features: Tensor, column: int) -> Tensor:
        if "sections" not in self.without:
            return features
        return features * (torch.arange(features.shape[-1], device=features.device) != column)
