"""A graph as the network takes it."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from clintime.neural.checkpoints import Tensors
from clintime.time.minutes import DAY
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph


def as_tensors(arrays: Mapping[str, NDArray[Any]]) -> Tensors:
    return {name: torch.from_numpy(np.ascontiguousarray(array)) for name, array in arrays.items()}


def graph_tensors(graph: Graph) -> Tensors:
    return as_tensors(
        {
            "covered": graph.covered,
            "mention_features": graph.mention_features(),
            "anchor_features": graph.anchor_features(),
            "event_mentions": graph.event_mentions,
            "anchor_mentions": graph.anchor_mentions,
            "in_text": np.arange(len(graph.anchors)) >= graph.own,
        }
    )


def pair_tensors(graph: Graph, pairs: EventAnchorPairs) -> Tensors:
    candidates = pairs.candidates
    is_before = graph.anchor_mentions[candidates] < graph.event_mentions[pairs.events, None]
    return as_tensors(
        {
            "candidates": candidates,
            "features": pairs.features,
            "allowed": pairs.allowed,
            "is_left": is_before & (candidates >= graph.own),
            "is_stated": graph.stated[candidates] > 0,
            "has_clock": (graph.places[:, 2] - graph.places[:, 1] < DAY - 1)[candidates],
            "earlier": pairs.earlier,
            "order_features": pairs.order_features,
        }
    )
