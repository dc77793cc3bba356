"""A labelled note as the network learns from it, and its loss."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import torch
from torch.nn.functional import cross_entropy

from clintime.document.note import Note
from clintime.neural.checkpoints import prefixed, under
from clintime.neural.device import Batch
from clintime.timelines.events import with_events
from clintime.timelines.joint.features.graph import Graph
from clintime.timelines.joint.features.tags import ATTRIBUTES, UNLABELLED, attributes_of, tags_of
from clintime.timelines.joint.features.tensors import Tensors, as_tensors, graph_tensors, pair_tensors
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.network import Network
from clintime.timelines.joint.training.loss import time_loss, time_targets
from clintime.timelines.positions import admission
from clintime.timelines.training import blind

UNFINISHED = "unfinished"
"""The key in `meta` of a note that is still being annotated, where an unmarked word may yet be an event."""
_EVENTS_IN_A_NOTE = 50
"""Losses are summed and divided by this, so that an event in a short note counts no more than any other."""


@dataclass(frozen=True)
class Example:
    words: Words
    tensors: Tensors


def with_gold_dates(gold: Note) -> Note:
    """The events without their times, and the dates as i2b2 has them: values with no offsets."""
    note = blind(gold)
    return replace(note, timexes=tuple(replace(timex, offset=None) for timex in note.timexes)) if note.origin else note


def with_found_dates(gold: Note, dated: Note) -> Note:
    return with_events(dated, blind(gold).events, may_add=False)


def is_comparable(given: Note, gold: Note) -> bool:
    """Times on the calendar and times from an unknown admission cannot be compared."""
    return bool(given.origin) == bool(gold.origin) and admission(given) == admission(gold)


def example(given: Note, gold: Note, words: Words, without: Collection[str]) -> Example:
    graph, labelled = Graph(given, words, without), {event.id: event for event in gold.events}
    events = [labelled[event.id] for event in graph.events]
    tags = tags_of(events, words)
    if UNFINISHED in gold.meta:
        tags[tags == 0] = UNLABELLED
    arrays = {
        "words": words.features(given.timexes),
        "tags": tags,
        "attributes": attributes_of(events),
    }
    tensors = as_tensors(arrays) | graph_tensors(graph)
    if any(event.timing for event in events):
        pairs, timings = (
            graph.pairs(slice(None)),
            [event.timing and event.timing.shifted(gold.zero) for event in events],
        )
        tensors |= prefixed("pairs", pair_tensors(graph, pairs)) | prefixed(
            "times", time_targets(graph, pairs, timings)
        )
    return Example(words, tensors)


def note_loss(network: Network, vectors: torch.Tensor, note: Batch) -> torch.Tensor:
    states = network.read(vectors, note["words"])
    loss = cross_entropy(network.tags(states).float(), note["tags"], reduction="sum")
    mentions = network.pool(states, note["covered"])
    scores = network.attributes(network.dropout(mentions[note["event_mentions"]])).float()
    for own, gold in zip(scores.split([*map(len, ATTRIBUTES.values())], dim=-1), note["attributes"].T, strict=True):
        loss = loss + cross_entropy(own, gold, reduction="sum")
    if pairs := under("pairs", note):
        loss = loss + time_loss(network.score(*network.narrate(mentions, note), pairs), under("times", note))
    return loss / _EVENTS_IN_A_NOTE
