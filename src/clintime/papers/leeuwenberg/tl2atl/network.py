"""An LSTM reads a note once, and a small network judges each pair of its mentions from those states."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import torch
from torch import nn

from clintime.document.layout import Layout, Phase
from clintime.document.note import TIMEX_TYPES, Event, Note
from clintime.neural.device import Float32Lstm
from clintime.papers.leeuwenberg.embeddings.tokens import TokenizedText
from clintime.papers.leeuwenberg.tl2atl.pairs import LABELS, SECTION_DATES, MentionPair, linkable
from clintime.papers.leeuwenberg.tl2atl.params import Tl2atlParams

_KINDS = ("word", "event", "other time", *TIMEX_TYPES)
_PHASES = tuple(Phase)
_FARTHEST = 10
# Mentions apart, or which section date; sentences apart; whether each mention opens its sentence; the same paragraph.
_FACT_SIZES = (_FARTHEST + 1 + len(SECTION_DATES), _FARTHEST + 1, 2, 2, 2)
_FACT_OFFSETS = tuple(accumulate(_FACT_SIZES[:-1], initial=0))


class LinkInput(NamedTuple):
    """One note with some of its pairs, as tensors."""

    vectors: torch.Tensor
    """(words, width)"""
    marks: torch.Tensor
    """(words, 2): what kind of mention each word is in, and what kind of section."""
    spans: torch.Tensor
    """(pairs, 3, 2): the words of the first mention, of the second, and between them."""
    facts: torch.Tensor
    """(pairs, 5): the features that `_FACT_SIZES` lists."""


def link_input(note: Note, layout: Layout, vectors: torch.Tensor, pairs: Sequence[MentionPair]) -> LinkInput:
    words, mentions = TokenizedText(note.text), linkable(note)
    marks = [[0, len(_KINDS) + _PHASES.index(layout.section(start).phase)] for start, _ in words.spans]
    for mention in note.mentions:
        kind = "event" if isinstance(mention, Event) else mention.type if mention.type in TIMEX_TYPES else "other time"
        for word in words.covering(mention.span):
            marks[word][0] = _KINDS.index(kind)
    places = {mention.id: at for at, mention in enumerate(mentions)}
    covered = [words.covering(mention.span) for mention in mentions]
    sentences = [layout.sentence_number(mention.span[0]) for mention in mentions]
    paragraphs = [layout.paragraph_number(mention.span[0]) for mention in mentions]
    opens = [at == 0 or sentences[at - 1] != number for at, number in enumerate(sentences)]
    spans, facts = [], []
    for first, second in pairs:
        one = places[first]
        if second in SECTION_DATES:
            runs = [covered[one], range(0), range(0)]
            facts.append([_FARTHEST + 1 + SECTION_DATES.index(second), 0, opens[one], False, False])
        else:
            two = places[second]
            runs = [covered[one], covered[two], range(covered[one].stop, max(covered[one].stop, covered[two].start))]
            apart = [min(gap, _FARTHEST) for gap in (two - one, sentences[two] - sentences[one])]
            facts.append([*apart, opens[one], opens[two], paragraphs[one] == paragraphs[two]])
        spans.append([(run.start, run.stop) for run in runs])
    return LinkInput(
        vectors, torch.tensor(marks), torch.tensor(spans), torch.tensor(facts) + torch.tensor(_FACT_OFFSETS)
    )


class LinkNetwork(nn.Module):
    def __init__(self, width: int, params: Tl2atlParams) -> None:
        super().__init__()
        size = 2 * params.size
        self.dropout = nn.Dropout(params.dropout)
        self.project = nn.Sequential(
            nn.LayerNorm(width, elementwise_affine=False), self.dropout, nn.Linear(width, size)
        )
        self.marks = nn.Embedding(len(_KINDS) + len(_PHASES), size)
        self.lstm = Float32Lstm(size, params.size, bidirectional=True)
        self.facts = nn.Embedding(sum(_FACT_SIZES), size)
        self.pair = nn.Linear(4 * size, size)
        self.judge = nn.Sequential(nn.ReLU(), self.dropout, nn.Linear(size, len(LABELS)))
        for table in (self.marks, self.facts):
            nn.init.normal_(table.weight, std=0.3)

    def forward(self, inputs: LinkInput) -> torch.Tensor:
        """(pairs, labels) logits."""
        states = self.lstm.states(self.project(inputs.vectors) + self.marks(inputs.marks).sum(1))
        # The mean over a run of words is the difference of two running sums. They are looked up with `embedding`,
        # whose gradient is added in a fixed order, where that of indexing would make training unrepeatable.
        sums = nn.functional.embedding(inputs.spans, nn.functional.pad(states.cumsum(0), (0, 0, 1, 0)))
        lengths = inputs.spans.diff(dim=2).clamp(min=1)
        first, second, between = ((sums[:, :, 1] - sums[:, :, 0]) / lengths).unbind(1)
        joined = self.pair(torch.cat([first, second, between, first * second], 1))
        logits: torch.Tensor = self.judge(joined + self.facts(inputs.facts).sum(1))
        return logits
