"""The arrays that each step of the network takes, by name. Training and running both get them from here."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clintime.document.document import Document
from clintime.document.note import SUBJECTS, Event, Note, Span
from clintime.time.minutes import DAY, MONTH, YEAR
from clintime.timelines.assertions.marking import cued_attributes
from clintime.timelines.joint.features.ages import Ages
from clintime.timelines.joint.features.graph import EventAnchorPairs, Graph
from clintime.timelines.joint.features.links import Links
from clintime.timelines.joint.features.words import Ints

Arrays = dict[str, NDArray[Any]]

CUE_SIZES = (len(SUBJECTS), 2, 2, 3)
_AGES = (MONTH, YEAR, 5 * YEAR, 18 * YEAR, 40 * YEAR, 65 * YEAR)
_DAYS = (1, 2, 5)
NOTE_SIZES = (len(_AGES) + 2, 8, len(_DAYS) + 1)


def with_ages(note: Note, ages: Ages, without: Collection[str]) -> Note:
    """The note with "at age 12" among its dates, unless the grammar has read those words."""
    found = [] if "ages" in without else ages.as_dates()
    new = [age for age in found if not any(t.span[0] < age.span[1] and age.span[0] < t.span[1] for t in note.timexes)]
    return replace(note, timexes=tuple(sorted((*note.timexes, *new), key=lambda timex: timex.span))) if new else note


def cue_features(spans: Sequence[Span], document: Document) -> Ints:
    """What the cue rules say of each event: its subject, and whether it is an allergen, denied or in doubt."""
    rows = [
        (
            SUBJECTS.index(found["subject"]),
            found["allergy"],
            found.get("polarity") == "NEG",
            ("modality" in found) + (found.get("modality") == "POSSIBLE"),
        )
        for found in cued_attributes([Event("", span, "") for span in spans], document)
    ]
    return np.array(rows, dtype=np.int64).reshape(-1, len(CUE_SIZES))


def narrative_inputs(graph: Graph, note: Note, ages: Ages) -> Arrays:
    age = 0 if ages.minutes is None else 1 + int(np.searchsorted(_AGES, ages.minutes, "right"))
    own_dates = bool(note.admitted) + 2 * bool(note.discharged) + 4 * bool(note.written)
    stay = int(np.searchsorted(_DAYS, graph.last_day - graph.days[0], "right"))
    return {
        "mention_features": graph.mention_features(),
        "anchor_features": graph.anchor_features(),
        "note_features": np.array([[age, own_dates, stay]]),
        "event_mentions": graph.event_mentions,
        "anchor_mentions": graph.anchor_mentions,
        "in_text": np.arange(len(graph.anchors)) >= graph.own,
    }


def pair_inputs(graph: Graph, pairs: EventAnchorPairs) -> Arrays:
    candidates = pairs.candidates
    is_before = graph.anchor_mentions[candidates] < graph.event_mentions[pairs.events, None]
    return {
        "run": np.arange(len(graph.events))[pairs.events],
        "candidates": candidates,
        "features": pairs.features,
        "allowed": pairs.allowed,
        "is_left": is_before & (candidates >= graph.own),
        "is_stated": graph.stated[candidates] > 0,
        "has_clock": (graph.places[:, 2] - graph.places[:, 1] < DAY - 1)[candidates],
        "earlier": pairs.earlier,
        "order_features": pairs.order_features,
    }


def link_inputs(graph: Graph, events: slice, links: Links) -> Arrays:
    numbers = np.arange(len(graph.events))
    return {
        "run": numbers[events],
        "own_dates": np.arange(graph.own),
        "bases": numbers[links.earlier],
        "link_features": links.features,
        "link_allowed": links.allowed,
        "amount_mentions": links.amount_mentions,
        "amount_features": links.amount_features,
        "amount_allowed": links.amount_allowed,
    }
