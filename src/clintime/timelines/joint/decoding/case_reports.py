"""A case report is told in order, with few dates and far from the notes that the network learned from.

So there the plain reading of the story has a say of its own, and the story does not run backwards.
"""

import numpy as np
from numpy.typing import NDArray

from clintime.timelines.joint.decoding.options import Floats
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.graph import Graph, Pairs
from clintime.timelines.joint.features.words import STORY, Ints

_PLAIN_SHARE = 0.2
"""Chosen on `t2s2`. In clinical records any share does harm."""
_LONG_AGO, _SURELY_HISTORY = 90, 0.95
"""An event with this chance of lying so many days back is past history, wherever it is told."""
_LATER, _NOT_EARLIER = np.array([0, 0, 0, 1, 0]), np.array([0, 0, 1, 1, 1])


def in_report(graph: Graph, pairs: Pairs) -> NDArray[np.bool_]:
    return graph.words.phase[graph.event_words[pairs.events, 0]] >= STORY


def with_plain_reading(graph: Graph, pairs: Pairs, chances: Floats) -> Floats:
    """`chances` is (events, candidates, shifts)."""
    is_told = (pairs.candidates == graph.story.told[pairs.events, None]) & in_report(graph, pairs)[:, None]
    days = graph.days[pairs.candidates, None] + scales.SHIFTS
    is_told &= ((chances * (days < graph.days[0] - _LONG_AGO)).sum(axis=(1, 2)) < _SURELY_HISTORY)[:, None]
    mixed: Floats = chances * (1 - _PLAIN_SHARE * is_told.any(axis=1))[:, None, None]
    mixed[..., scales.NO_SHIFT] += _PLAIN_SHARE * is_told
    return mixed


def leaders(graph: Graph, pairs: Pairs, days: Ints) -> Ints:
    """Whose day each event takes: its own, unless that would go back in the stay with no date to say so."""
    in_story = graph.words.phase[graph.event_words[pairs.events, 0]] == STORY
    may_follow = (graph.story.nearest[pairs.events] < 0) & (days >= graph.days[0])
    may_follow &= ~np.isin(graph.event_mentions[pairs.events], graph.anchor_mentions[graph.own :])
    taken, previous = np.arange(len(days)), None
    for event in np.flatnonzero(in_story).tolist():
        if previous is not None and may_follow[event] and days[event] < days[taken[previous]]:
            taken[event] = taken[previous]
        previous = event
    return taken


def in_told_order(graph: Graph, pairs: Pairs, order: Floats) -> Floats:
    """Within a day, an event comes after those of earlier sentences, and not before those of its own."""
    sentences = graph.words.sentence[graph.event_words[pairs.events, 0]]
    told = np.where((sentences[:, None] > sentences[pairs.earlier])[..., None], _LATER, order * _NOT_EARLIER)
    return np.where(in_report(graph, pairs)[:, None, None], told, order)
