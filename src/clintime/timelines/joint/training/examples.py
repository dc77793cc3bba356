"""A labelled note as the network learns from it, and its loss."""

from collections.abc import Collection

import numpy as np
import torch
from torch.nn.functional import nll_loss

from clintime.document.gold import INDEX_EVENT, UNFINISHED
from clintime.neural.checkpoints import Tensors, prefixed, under
from clintime.neural.device import Batch
from clintime.timelines.joint.features import inputs, scales
from clintime.timelines.joint.features.ages import Ages
from clintime.timelines.joint.features.day_zero import CalendarDates
from clintime.timelines.joint.features.graph import Graph
from clintime.timelines.joint.features.links import LinkFinder
from clintime.timelines.joint.features.tags import ATTRIBUTES, NOTE_KINDS, UNLABELLED, attributes_of, tags_of
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.layers.network import Network
from clintime.timelines.joint.layers.trained import as_tensors
from clintime.timelines.joint.training.labelled import LabelledDocument, View
from clintime.timelines.joint.training.loss import time_loss
from clintime.timelines.joint.training.targets import time_targets

_EVENTS_IN_A_NOTE = 50
"""Losses are summed and divided by this, so that an event in a short note counts no more than any other."""
_TAG_WEIGHT = 0.7
_ATTRIBUTE_WEIGHTS = {"type": 0.5, "polarity": 3.0, "modality": 3.0, "subject": 2.0, "allergy": 2.0, "stated": 1.0}
"""A false fact costs more than a wrong type, and the times' far larger loss must not drown it."""
_DAY_ZERO_WEIGHT = 3.0
"""A note has one day 0, and all of its events depend on it."""


def example(labelled: LabelledDocument, view: View, words: Words, without: Collection[str]) -> Tensors:
    gold, ages = labelled.gold, Ages(view.given, words.folded)
    given = inputs.with_ages(view.given, ages, without)
    graph, by_id = Graph(given, words, without), {event.id: event for event in gold.events}
    events = [by_id[event.id] for event in graph.events]
    tags = tags_of(events, words)
    if UNFINISHED in gold.meta:
        tags[tags == 0] = UNLABELLED
    arrays = {
        "words": words.features(given.timexes),
        "headings": words.headings(slice(None)),
        "covered": np.vstack([graph.covered, [[0, 0]]]),
        "cues": inputs.cue_features([event.span for event in events], labelled.document),
        "event_mentions": graph.event_mentions,
        "tags": tags,
        "attributes": attributes_of(events),
    }
    tensors = as_tensors(arrays)
    if any(event.timing for event in events):
        pairs = graph.pairs(slice(None))
        times = time_targets(graph, pairs, events, view.gold_zero)
        tensors |= as_tensors(inputs.narrative_inputs(graph, view.given, ages) | _day_zero(labelled, view, graph))
        tensors |= prefixed("pairs", as_tensors(inputs.pair_inputs(graph, pairs)))
        if "links" not in without:
            links = LinkFinder(graph, times["is_timed"]).links(slice(None))
            taken = inputs.link_inputs(graph, slice(None), links)
            tensors |= prefixed("links", as_tensors(taken | {"link_features": links.features.astype(np.int8)}))
            times["amount_allowed"] = links.amount_allowed
            times |= {"slack": links.slack.astype(np.float32), "shifts": links.shifts.astype(np.float32)}
        tensors |= prefixed("times", as_tensors(times))
    return tensors


def _day_zero(labelled: LabelledDocument, view: View, graph: Graph) -> inputs.Arrays:
    """The note's kind, the event that is day 0, and the shift to day 0 from each calendar date."""
    meta, ids = labelled.gold.meta, [event.id for event in graph.events]
    kind = next((number for number, kinds in enumerate(NOTE_KINDS) if meta.get("kind") in kinds), UNLABELLED)
    is_flagged = any(event.stated is not None for event in labelled.gold.events)
    index = ids.index(meta[INDEX_EVENT]) if INDEX_EVENT in meta else len(ids) if is_flagged else UNLABELLED
    targets = {"kind": np.array([kind]), "index": np.array([index])}
    day, dates = labelled.calendar_day_zero, CalendarDates(view.given, graph.words, labelled.dated.origin)
    if day is None or not dates or "day_zero" in graph.without:
        return targets
    rows = {mention.span: row for row, mention in enumerate(graph.mentions)}
    steps, densities = scales.step_likelihoods(dates.days[:, 1], dates.days[:, 2], np.array(day))
    mentions = np.array([rows.get(timex.span, 0) for timex in dates.timexes])
    return targets | {"dates": mentions, "date_features": dates.features(), "day_zero": steps, "density": densities}


def note_loss(network: Network, vectors: torch.Tensor, note: Batch) -> torch.Tensor:
    read = network.read({**note, "vectors": vectors})
    loss = _TAG_WEIGHT * nll_loss(read["tags"], note["tags"], reduction="sum")
    pooled = network.pool({**note, **read})["mentions"]
    mentions, events = pooled[:-1], note["event_mentions"]
    described = network.describe({"events": mentions[events], "cues": note["cues"]})
    for name, gold in zip(ATTRIBUTES, note["attributes"].T, strict=True):
        if name in described:
            loss = loss + _ATTRIBUTE_WEIGHTS[name] * nll_loss(described[name], gold, reduction="sum")
    if pairs := under("pairs", note):
        story = network.narrate({**note, "mentions": mentions, "opening": pooled[-1:]})
        scores = network.score(story | pairs)
        if links := under("links", note):
            scores |= network.link(story | links | {"link_features": links["link_features"].long()})
        loss = loss + time_loss(scores, under("times", note))
        if "index" in story:
            loss = loss + nll_loss(story["kind"], note["kind"], reduction="sum")
            loss = loss + _DAY_ZERO_WEIGHT * nll_loss(story["index"][None], note["index"], reduction="sum")
    if "dates" in note:
        shifts = network.date({**note, "dates": mentions[note["dates"]]})["day_zero"]
        loss = loss - _DAY_ZERO_WEIGHT * (
            shifts.gather(1, note["day_zero"][:, None])[:, 0] + note["density"]
        ).logsumexp(0)
    return loss / _EVENTS_IN_A_NOTE
