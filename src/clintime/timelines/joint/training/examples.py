"""A labelled note as the network learns from it, and its loss."""

from collections.abc import Collection
from dataclasses import dataclass

import torch
from torch.nn.functional import cross_entropy

from clintime.document.note import Note
from clintime.neural.checkpoints import Tensors, prefixed, under
from clintime.neural.device import Batch
from clintime.timelines.joint.features.graph import Graph
from clintime.timelines.joint.features.tags import ATTRIBUTES, UNLABELLED, attributes_of, tags_of
from clintime.timelines.joint.features.tensors import as_tensors, graph_tensors, pair_tensors
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.network import Network
from clintime.timelines.joint.training.labelled import UNFINISHED
from clintime.timelines.joint.training.loss import time_loss, time_targets

_EVENTS_IN_A_NOTE = 50
"""Losses are summed and divided by this, so that an event in a short note counts no more than any other."""


@dataclass(frozen=True)
class NoteExample:
    words: Words
    tensors: Tensors


def example(given: Note, gold: Note, words: Words, without: Collection[str]) -> NoteExample:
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
    return NoteExample(words, tensors)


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
