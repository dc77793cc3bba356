"""Derive TLINKs from labelled times, as sparsely as i2b2 has them.

Each event is linked to its section's date. Other links join neighbours in a sentence, and the
first events of neighbouring sentences. Nobody judged these links: they restate the labels.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from clintime.document.layout import Layout, Phase
from clintime.document.note import ADMISSION, DISCHARGE, Event, Link, Note, Timex
from clintime.time.comparison import Interval
from clintime.time.minutes import HOUR

_BEFORE_THE_STAY = (Phase.OPENING, Phase.BACKGROUND, Phase.HISTORY)
_NEAR = 40
"""Characters between two mentions that an annotator would still link."""


def derive_links(note: Note) -> tuple[Link, ...]:
    layout = Layout(note.text)
    intervals = _intervals(note)
    pairs = dict.fromkeys([*_section_pairs(note, layout), *_neighbour_pairs(note, layout)])
    return tuple(
        Link(source, target, relation(intervals[source], intervals[target]))
        for source, target in pairs
        if source in intervals and target in intervals
    )


def relation(source: Interval, target: Interval) -> str:
    """The one of i2b2's eight types that says most."""
    if source == target:
        return "SIMULTANEOUS"
    if source[1] <= target[0]:
        return "BEFORE"
    if source[0] >= target[1]:
        return "AFTER"
    if source[0] >= target[0]:
        return "DURING" if source[1] <= target[1] else "BEGUN_BY"
    if target[0] - source[0] <= HOUR:
        return "OVERLAP"
    return "ENDED_BY" if source[1] <= target[1] else "BEFORE_OVERLAP"


def _intervals(note: Note) -> dict[str, Interval]:
    moments = {timex.id: timex.moment for timex in note.timexes} | {
        role: note.date_of(role) for role in (ADMISSION, DISCHARGE)
    }
    # In an undated note, events and the odd year that the text names share no clock.
    intervals = {name: moment.interval for name, moment in moments.items() if moment and note.origin}
    return intervals | {
        event.id: (note.zero + event.start.mode, note.zero + event.end.mode)
        for event in note.events
        if event.start and event.end
    }


def _section_pairs(note: Note, layout: Layout) -> Iterator[tuple[str, str]]:
    mentions = {timex.role: timex.id for timex in note.timexes}
    for event in note.events:
        role = ADMISSION if layout.section(event.span[0]).phase in _BEFORE_THE_STAY else DISCHARGE
        yield event.id, mentions.get(role, role)


def _neighbour_pairs(note: Note, layout: Layout) -> Iterator[tuple[str, str]]:
    sentences: dict[int, list[Event | Timex]] = defaultdict(list)
    mentions: list[Event | Timex] = [*note.events, *(timex for timex in note.timexes if timex.is_point)]
    for mention in sorted(mentions, key=lambda mention: mention.span):
        sentences[layout.sentence_number(mention.span[0])].append(mention)
    for sentence in sentences.values():
        for first, second in pairwise(sentence):
            source, target = (first, second) if isinstance(first, Event) else (second, first)
            if isinstance(source, Event) and second.span[0] - first.span[1] <= _NEAR:
                yield source.id, target.id
    leads = {
        number: found[0]
        for number, sentence in sentences.items()
        if (found := [m for m in sentence if isinstance(m, Event)])
    }
    for number, lead in leads.items():
        following = leads.get(number + 1)
        if following and layout.paragraph_number(lead.span[0]) == layout.paragraph_number(following.span[0]):
            yield following.id, lead.id
