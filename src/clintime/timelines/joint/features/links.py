"""What an event's start may be counted from besides a date: an earlier event, and an amount in the text.

In "Two weeks later she had a fever. Cultures were drawn.", the fever is two weeks after some earlier event, and the
cultures are at the same time as the fever. Neither needs a calendar.
"""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.document.note import Timex
from clintime.time.amount import Amount, Unit
from clintime.time.minutes import CENTURY, DAY
from clintime.timelines.joint.features.ages import AGE
from clintime.timelines.joint.features.graph import Graph
from clintime.timelines.joint.features.narrative import stems
from clintime.timelines.joint.features.scales import bucket
from clintime.timelines.joint.features.words import Ints

SAME, STEP, BY_AMOUNT = range(3)
LINK_KINDS = 3
"""An event starts with its base, a guessed step from it, or an amount from it that the text gives."""
REACH = 200
"""How many events back a base may lie."""
AMOUNTS = 4
"""An event chooses among so many amounts, two on each side."""
READINGS = 4
"""An amount counts back or on, and in full or as a day's number: "day 4 of antibiotics" is three days in."""

_EVENTS = (2, 3, 4, 6, 9, 14, 25, 50)
_SENTENCES = (1, 2, 3, 4, 6, 10, 20)
_WORDS = (1, 2, 3, 4, 6, 9, 14, 22)
_COUNTS = (1, 2, 3)
_LENGTHS = (1, 2, 4, 8, 22, 90, 700)
_REFERENCES = (None, "ADMISSION", "DISCHARGE", "OPERATION", "BIRTH", "NOW", "THEN", "EVENT")
_SIGNS = (None, "+", "-", "#")
_RELATIONS = (None, "BEFORE", "EQUAL", "AFTER")
_FORM = re.compile(r"(?P<reference>[A-Z]*)(?P<sign>[+#-])(?P<amount>PT?[\d.]+[A-Z]|[\d.]+)")
_OWN_DATES = 3

LINK_SIZES = (_OWN_DATES + len(_EVENTS) + 1, len(_SENTENCES) + 1, len(_COUNTS) + 1, 4, 3)
AMOUNT_SIZES = (
    *(AMOUNTS, 2 * len(_WORDS) + 1, 3, 2 * len(_COUNTS) + 1),
    *(len(_REFERENCES), len(_SIGNS), len(_RELATIONS), len(_LENGTHS) + 1),
)


@dataclass(frozen=True)
class Links:
    """For a run of events. The bases are the note's own dates, and then the events of `earlier`."""

    earlier: slice
    features: Ints
    """(events, bases, columns)"""
    allowed: NDArray[np.bool_]
    """(events, bases, LINK_KINDS)"""
    amount_mentions: Ints
    """(events, AMOUNTS), as are the next four."""
    amount_features: Ints
    amount_allowed: NDArray[np.bool_]
    slack: Ints
    """The days by which an amount may be out: half of its unit."""
    shifts: Ints
    """The days of each reading."""


class LinkFinder:
    """`may_be_base` is false for the events that are not the patient's."""

    def __init__(self, graph: Graph, may_be_base: NDArray[np.bool_]) -> None:
        self._graph, self._may_be_base = graph, may_be_base
        timexes = [(row, mention) for row, mention in enumerate(graph.mentions) if isinstance(mention, Timex)]
        self._timex_words = graph.covered[[row for row, _ in timexes], 0]
        # The last row stands for no amount.
        rows = [(row, *read) for row, timex in timexes if (read := _amount_of(timex))]
        self._amounts = np.array([*rows, (0,) * 6], dtype=np.int64)
        self._stems = [stems(graph.words.folded[slice(*event.span)]) for event in graph.events]

    def links(self, events: slice) -> Links:
        graph, words = self._graph, self._graph.words
        first, following, _ = events.indices(len(graph.events))
        earlier = slice(max(first - REACH, 0), following)
        lags = np.arange(first, following)[:, None] - np.arange(earlier.start, following)
        here, there = graph.event_words[events, :1], graph.event_words[earlier, 0]
        timexes = np.searchsorted(self._timex_words, here) - np.searchsorted(self._timex_words, there)
        features = np.zeros((len(lags), graph.own + lags.shape[1], len(LINK_SIZES)), dtype=np.int64)
        features[:, : graph.own, 0] = graph.kinds[: graph.own]
        for column, values in enumerate(
            [
                _OWN_DATES + _size(lags, _EVENTS),
                _size(words.sentence[here] - words.sentence[there], _SENTENCES),
                _size(timexes, _COUNTS),
                self._likeness(events, earlier),
                graph.shared_parts(here, there),
            ]
        ):
            features[:, graph.own :, column] = values
        amounts = self._near_amounts(events)
        allowed = np.zeros((*features.shape[:2], LINK_KINDS), dtype=bool)
        allowed[:, graph.own :] = ((lags > 0) & (lags <= REACH) & self._may_be_base[earlier])[..., None]
        allowed[:, : graph.own, BY_AMOUNT] = True
        allowed[..., BY_AMOUNT] &= amounts[2].any(axis=1, keepdims=True)
        return Links(earlier, features, allowed, *amounts)

    def _likeness(self, events: slice, earlier: slice) -> Ints:
        """1 if two events share a word, 2 if they end in the same one, and 3 if they share all."""
        phrases = self._stems[earlier]
        numbers = {stem: number for number, stem in enumerate({stem: None for own in phrases for stem in own})}
        has = np.zeros((len(phrases), len(numbers)), dtype=np.float32)
        for row, own in enumerate(phrases):
            for stem in own:
                has[row, numbers[stem]] = 1
        heads = np.array([numbers[own[-1]] if own else -1 for own in phrases])
        run = slice(len(phrases) - len(self._stems[events]), None)
        shared, sizes = has[run] @ has.T, has.sum(axis=1)
        is_whole = shared == np.maximum(sizes[run, None], sizes)
        likeness: Ints = (shared > 0) * (1 + np.maximum(heads[run, None] == heads, 2 * is_whole))
        return likeness

    def _near_amounts(self, events: slice) -> tuple[Ints, Ints, NDArray[np.bool_], Ints, Ints]:
        graph, count = self._graph, len(self._amounts) - 1
        first, last = graph.event_words[events].T[:, :, None]
        numbers = np.searchsorted(graph.covered[self._amounts[:-1, 0], 0], first) + np.arange(AMOUNTS) - AMOUNTS // 2
        exists = (numbers >= 0) & (numbers < count)
        mentions, days, slack, *kinds = np.moveaxis(self._amounts[np.where(exists, numbers, -1)], -1, 0)
        start, end = np.moveaxis(graph.covered[mentions], -1, 0)
        sentences = graph.words.sentence[start] - graph.words.sentence[first]
        features = [
            np.broadcast_to(np.arange(AMOUNTS), numbers.shape),
            bucket(np.where(end < first, end - first, np.maximum(start - last, 0)), _WORDS),
            1 + np.sign(sentences),
            bucket(mentions - graph.event_mentions[events, None], _COUNTS),
            *kinds,
            _size(days, _LENGTHS),
        ]
        shifts = np.stack([-days, days, 1 - days, days - 1], axis=-1)
        return mentions, np.stack(features, axis=-1), exists & (np.abs(sentences) <= 1), slack, shifts


def _size(values: Ints, edges: tuple[int, ...]) -> Ints:
    """The class of a size, where anything under the first edge is class 0. A table is quicker than a search."""
    table = np.searchsorted(edges, np.arange(edges[-1] + 1), "right")
    return table.take(values, mode="clip")


def _amount_of(timex: Timex) -> tuple[int, ...] | None:
    """Its days and slack, and the classes of its reference, sign and relation."""
    form = _FORM.match(timex.form or "")
    if form:
        amount = Amount(float(form["amount"]), Unit.DAY) if form["sign"] == "#" else Amount.parse(form["amount"])
    else:
        amount = Amount.parse(timex.value if timex.type == "DURATION" else timex.offset)
    if not amount or not amount.number or amount.minutes > CENTURY or timex.form == AGE:
        return None
    reference, sign = (form["reference"], form["sign"]) if form else (None, None)
    return (
        round(amount.minutes / DAY),
        int(amount.unit.value / DAY / 2),
        _REFERENCES.index(reference) if reference in _REFERENCES else 0,
        _SIGNS.index(sign),
        _RELATIONS.index(timex.relation),
    )
