"""A note's events and anchors as arrays: what each is, and how each event stands to each anchor."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.document.note import Event, Note, Timex
from clintime.time.minutes import DAY, HOUR, MONTH, WEEK
from clintime.timelines.joint.features.anchors import AnchorKind, CandidateAnchor, find_anchors
from clintime.timelines.joint.features.narrative import NarrativePositions
from clintime.timelines.joint.features.scales import bucket
from clintime.timelines.joint.features.words import ASIDE, PHASE_COUNT, STORY, Ints, Words

CANDIDATES = 48
"""Beside the note's own dates, an event chooses among this many anchors. Few notes have more."""
LAGS = 6
"""An event's order is judged against this many events before it."""

# The edges of the classes into which each kind of distance or size is put.
_DAYS = (1, 2, 4, 8, 22, 90, 700)
_RANKS = (1, 2, 3, 4, 6, 10)
_SENTENCES = (1, 2, 3, 4, 6, 10, 20)
_WORDS = (1, 2, 3, 4, 6, 9, 14, 22, 40)
_COUNTS = (1, 2, 3, 5)
_WIDTHS = (HOUR, DAY - 2, DAY, WEEK, 2 * MONTH)
_MODS = ("NA", "APPROX", "START", "MIDDLE", "END", "MORE", "LESS")


def _size(edges: tuple[int, ...]) -> int:
    return 2 * len(edges) + 1


MENTION_SIZES = (
    *(5, PHASE_COUNT, _size(_DAYS) + 1, _size(_DAYS) + 1, _size(_DAYS) + 1, _size(_SENTENCES)),
    *(_size(_DAYS) + 1, _size(_DAYS) + 1, 4),
)
ANCHOR_SIZES = (len(AnchorKind), 2, len(_WIDTHS) + 1, len(_MODS), 3, _size(_DAYS), _size(_DAYS) + 1, len(_DAYS) + 2)
PAIR_SIZES = (
    *(_size(_RANKS), _size(_SENTENCES), _size(_WORDS), _size(_COUNTS), _size(_COUNTS), 4, 2),
    *(_size(_DAYS), _size(_DAYS), _size(_DAYS), 4 * 4, 4, 4),
)
ORDER_SIZES = (LAGS, _size(_SENTENCES), _size(_COUNTS), _size(_WORDS), 3)


@dataclass(frozen=True)
class EventAnchorPairs:
    """A run of events, each with its candidate anchors and the events before it."""

    events: slice
    candidates: Ints
    """(events, candidates): numbers of anchors."""
    features: Ints
    allowed: NDArray[np.bool_]
    earlier: Ints
    """(events, LAGS): numbers of events within the run, or -1."""
    order_features: Ints


class Graph:
    """Events, anchors and mentions are each numbered in text order, and the arrays hold those numbers."""

    def __init__(self, note: Note, words: Words, without: Collection[str] = ()) -> None:
        self.words, self.without = words, without
        self.events = sorted(note.events, key=lambda event: event.span)
        self.anchors = find_anchors(note, without)
        self.own = sum(anchor.span is None for anchor in self.anchors)
        """How many of the anchors are the note's own dates."""
        self.places: Ints = np.array([(a.place.mode, a.place.lower, a.place.upper) for a in self.anchors])
        """(anchors, 3): the mode, lower bound and upper bound of each, in epoch minutes."""
        self.stated: Ints = np.array([a.stated * (a.kind is not AnchorKind.AFTER_DATE) for a in self.anchors])
        self.kinds: Ints = np.array([anchor.kind for anchor in self.anchors])
        self.days = self.places[:, 0] // DAY
        self._last_day = self.days[1] if self.own > 1 else None
        self.last_day = int(self.days[: self.own].max())
        """The latest of the note's own dates."""

        mentions: list[Event | Timex] = [*self.events, *(t for t in note.timexes if t.type != "FREQUENCY")]
        order = sorted(range(len(mentions)), key=lambda number: mentions[number].span)
        self.mentions = [mentions[number] for number in order]
        self.event_mentions: Ints = np.argsort(np.array(order, dtype=np.int64))[: len(self.events)]
        by_span = {(mention.span, isinstance(mention, Event)): place for place, mention in enumerate(self.mentions)}
        self.anchor_mentions: Ints = np.array(
            [by_span[a.span, a.kind is AnchorKind.OPERATION] if a.span else 0 for a in self.anchors], dtype=np.int64
        )
        self.covered = words.covering([mention.span for mention in self.mentions])
        self.event_words = self.covered[self.event_mentions]
        self._anchor_words = words.covering([anchor.span or (0, 0) for anchor in self.anchors])
        self._dates = np.flatnonzero(self.kinds == AnchorKind.DATE)
        self._date_words = self._anchor_words[self._dates, 0]
        self._commas = np.cumsum(words.is_comma)
        self._previous = np.concatenate([self.days[:1], self.days[self._dates]])
        roles = {
            timex.id
            for timex in note.timexes
            if timex.role and words.phase[words.covering([timex.span])[0, 0]] != STORY
        }
        moves_on = (self.days[self._dates] >= self.days[0]) & (words.phase[self._date_words] != ASIDE)
        moves_on &= np.array([self.anchors[number].name not in roles for number in self._dates], dtype=bool)
        self.narrative = NarrativePositions.of(
            words, self.events, self._dates, self._anchor_words[self._dates], moves_on
        )

    def mention_features(self) -> Ints:
        first = self.covered[:, 0]
        types = [0 if isinstance(m, Event) else 1 if m.is_point else 2 for m in self.mentions]
        table = np.zeros((len(self.mentions), len(MENTION_SIZES)), dtype=np.int64)
        table[:, 0], table[:, 1] = types, self.words.phase[first]
        placed = np.flatnonzero((self.kinds == AnchorKind.DATE) | (self.kinds == AnchorKind.OPERATION))
        rows, days = self.anchor_mentions[placed], self.days[placed]
        table[rows, 0] = self.kinds[placed]
        table[rows, 2] = 1 + bucket(days - self.days[0], _DAYS)
        table[rows, 3] = self._from_last_day(days)
        table[rows, 4] = 1 + bucket(np.diff(days, prepend=self.days[0]), _DAYS)
        table[:, 5] = bucket(np.diff(self.words.sentence[first], prepend=0), _SENTENCES)
        narrative, rows = self.narrative, self.event_mentions
        table[rows, 6] = 1 + bucket(self.days[narrative.carried] - self.days[0], _DAYS)
        table[rows, 7] = (narrative.nearest >= 0) * (
            1 + bucket(self.days[narrative.nearest] - self.days[narrative.carried], _DAYS)
        )
        table[rows, 8] = (narrative.first_mention >= 0) + 2 * (narrative.last_mention >= 0)
        return table

    def anchor_features(self) -> Ints:
        timexes = [self._timex(anchor, row) for anchor, row in zip(self.anchors, self.anchor_mentions, strict=True)]
        lengths = np.array([anchor.stated for anchor in self.anchors])
        return np.column_stack(
            [
                self.kinds,
                [anchor.is_guess for anchor in self.anchors],
                np.searchsorted(_WIDTHS, self.places[:, 2] - self.places[:, 1]),
                [_MODS.index(timex.mod) if timex and timex.mod in _MODS else 0 for timex in timexes],
                [0 if not timex else 1 if timex.role else 2 for timex in timexes],
                bucket(self.days - self.days[0], _DAYS),
                self._from_last_day(self.days),
                (lengths > 0) + np.searchsorted(_DAYS, lengths // DAY, "right"),
            ]
        )

    def pairs(self, events: slice) -> EventAnchorPairs:
        first, last = self.event_words[events].T
        count = min(CANDIDATES, len(self.anchors) - self.own)
        nearest = np.searchsorted(self._anchor_words[self.own :, 0], first)
        window = np.clip(nearest - count * 2 // 3, 0, len(self.anchors) - self.own - count)[:, None] + np.arange(count)
        candidates = np.hstack([np.tile(np.arange(self.own), (len(first), 1)), self.own + window])
        features, rank = self._pair_features(events, candidates)
        allowed = np.abs(rank) <= 1 if "far_anchors" in self.without else np.ones(candidates.shape, dtype=bool)
        earlier = np.maximum(np.arange(len(first))[:, None] - np.arange(1, LAGS + 1), -1)
        here, there = first[:, None], np.minimum(last[earlier], first[:, None])
        order_features = [
            np.broadcast_to(np.arange(LAGS), earlier.shape),
            bucket(self.words.sentence[here] - self.words.sentence[there], _SENTENCES),
            bucket(np.searchsorted(self._date_words, here) - np.searchsorted(self._date_words, there), _COUNTS),
            bucket(here - there, _WORDS),
            self.shared_parts(here, there),
        ]
        return EventAnchorPairs(events, candidates, features, allowed, earlier, np.stack(order_features, axis=-1))

    def _pair_features(self, events: slice, candidates: Ints) -> tuple[Ints, Ints]:
        """The features, and each anchor's rank: -1 for the nearest date on the left, 1 on the right."""
        first, last = self.event_words[events].T[:, :, None]
        start, end = self._anchor_words[candidates].transpose(2, 0, 1)
        in_text = candidates >= self.own
        side = np.where(end < first, -1, np.where(start > last, 1, 0)) * in_text
        # The words between the two are those after `near` and before `far`.
        near, far = np.where(side < 0, end, last), np.where(side < 0, first, start)

        def between(marks: Ints) -> Ints:
            count: Ints = np.searchsorted(marks, far) - np.searchsorted(marks, near, "right")
            return count.clip(min=0)

        def agreement(choices: Ints) -> Ints:
            """0 where `choices` has no anchor; else 1 for a candidate on another day, 2 on its day, 3 for itself."""
            chosen = choices[events, None]
            agrees: Ints = (chosen >= 0) * (1 + (days == self.days[chosen]) + (candidates == chosen))
            return agrees

        narrative = self.narrative
        rank, sentence, days = side * (1 + between(self._date_words)), self.words.sentence, self.days[candidates]
        dates_before = np.searchsorted(self._date_words, first)
        columns = [
            bucket(rank, _RANKS),
            bucket((sentence[start] - sentence[first]) * in_text, _SENTENCES),
            bucket(side * (far - near), _WORDS),
            bucket(side * (1 + between(self.event_words[:, 0])), _COUNTS),
            bucket(side * (1 + self._commas[far] - self._commas[near]), _COUNTS),
            (1 + self.shared_parts(first, start)) * in_text,
            in_text & (side == 0),
            bucket(days - self._previous[dates_before], _DAYS),
            bucket(days - self._previous[np.minimum(dates_before + 1, len(self._dates))], _DAYS),
            bucket(days - self.days[narrative.carried[events, None]], _DAYS),
            4 * agreement(narrative.nearest) + agreement(narrative.carried),
            agreement(narrative.first_mention),
            agreement(narrative.last_mention),
        ]
        return np.stack(columns, axis=-1), rank

    def shared_parts(self, one: Ints, other: Ints) -> Ints:
        same_section = self.words.section[one] == self.words.section[other]
        shared: Ints = same_section * (1 + (self.words.paragraph[one] == self.words.paragraph[other]))
        return shared

    def _from_last_day(self, days: Ints) -> Ints:
        return np.zeros_like(days) if self._last_day is None else 1 + bucket(days - self._last_day, _DAYS)

    def _timex(self, anchor: CandidateAnchor, row: int) -> Timex | None:
        mention = self.mentions[row] if anchor.span else None
        return mention if isinstance(mention, Timex) else None
