"""The pairs that the TLINK classifier judges, and their labels."""

from typing import NamedTuple

from clintime.document.layout import Layout
from clintime.document.note import ADMISSION, DISCHARGE, Event, Link, Note, Timex
from clintime.evaluation.measures.timelines import merged
from clintime.papers.leeuwenberg.tl2atl.params import Tl2atlParams

SECTION_DATES = (ADMISSION, DISCHARGE)
MentionPair = tuple[str, str]
"""Two ids in text order. A section date comes second, wherever the text states it."""


class LinkLabel(NamedTuple):
    type: str
    is_forward: bool
    """Whether the link runs from the pair's first to its second. Eq. 9 is not symmetric, so this matters."""

    def link(self, pair: MentionPair) -> Link:
        source, target = pair if self.is_forward else pair[::-1]
        return Link(source, target, self.type)

    @property
    def read_forward(self) -> str:
        return self.type if self.is_forward else {"BEFORE": "AFTER", "AFTER": "BEFORE"}.get(self.type, self.type)


LABELS = (None, *(LinkLabel(kind, way) for kind in ("BEFORE", "AFTER", "OVERLAP") for way in (True, False)))
"""None is for a pair with no link."""


def linkable(note: Note) -> list[Event | Timex]:
    """In text order. A mention of the admission or discharge date is left out, since `SECTION_DATES` stands for it."""
    timexes = (timex for timex in note.timexes if timex.role not in SECTION_DATES)
    mentions: list[Event | Timex] = [*note.events, *timexes]
    return sorted(mentions, key=lambda mention: mention.span)


def candidates(note: Note, layout: Layout, params: Tl2atlParams) -> list[MentionPair]:
    mentions = linkable(note)
    sentences = [layout.sentence_number(mention.span[0]) for mention in mentions]
    pairs = [(event.id, role) for event in note.events for role in SECTION_DATES]
    for at, first in enumerate(mentions):
        for later, second in enumerate(mentions[at + 1 : at + 1 + params.max_mentions_apart], at + 1):
            has_event = isinstance(first, Event) or isinstance(second, Event)
            if has_event and sentences[later] - sentences[at] <= params.max_sentences_apart:
                pairs.append((first.id, second.id))
    return pairs


def labelled(note: Note) -> dict[MentionPair, LinkLabel]:
    """The note's links that have an event at one end or both. Of two links between one pair, the first counts."""
    roles = {timex.id: timex.role for timex in note.timexes if timex.role in SECTION_DATES}
    order = {name: at for at, name in enumerate([*(mention.id for mention in linkable(note)), *SECTION_DATES])}
    events = {event.id for event in note.events}
    labels: dict[MentionPair, LinkLabel] = {}
    for link in map(merged, note.links):
        source, target = (roles.get(name) or name for name in (link.source, link.target))
        if source != target and {source, target} <= order.keys() and {source, target} & events:
            is_forward = order[source] < order[target]
            labels.setdefault((source, target) if is_forward else (target, source), LinkLabel(link.type, is_forward))
    return labels
