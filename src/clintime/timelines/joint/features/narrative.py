"""Where the order of the text alone would put each event. These are features: the network learns when to trust them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clintime.document.note import Event
from clintime.timelines.joint.features.words import ASIDE, STORY, Ints, Words

_CONTENT_WORD = re.compile(r"[a-z]{3,}")
_FILLERS = frozenset(["the", "and", "his", "her", "was", "with", "for", "left", "right"])
_STEM = 6


@dataclass(frozen=True)
class NarrativePositions:
    """Numbers of anchors, with a value for each event. Anchor 0 is the admission, and -1 is none."""

    carried: Ints
    """The last date before the event's sentence that is in the stay or after it, and is not in a header or a table."""
    nearest: Ints
    """The nearest date in its sentence."""
    first_mention: Ints
    """The `position` of the first other event that ends in the same word, as "the fever" does with "high fever"."""
    last_mention: Ints
    """The `position` of the latest earlier event that shares any word with it."""

    @property
    def position(self) -> Ints:
        """The date in the event's sentence, or else the one carried from before."""
        return np.where(self.nearest < 0, self.carried, self.nearest)

    @classmethod
    def of(
        cls, words: Words, events: Sequence[Event], dates: Ints, covered: Ints, moves_on: np.ndarray
    ) -> "NarrativePositions":
        """`dates` are numbers of anchors in text order, `covered` their words, and `moves_on` those that carry."""
        own = words.covering([event.span for event in events])
        nearest = np.append(dates, -1)[_nearest(words, own, covered)]
        carried = np.append(dates[moves_on], 0)[_carried(words, own[:, 0], covered[moves_on, 0])]
        positions = np.append(np.where(nearest < 0, carried, nearest), -1)
        first, last = _other_mentions([stems(words.folded[slice(*event.span)]) for event in events])
        return cls(carried, nearest, positions[first], positions[last])


def _nearest(words: Words, events: Ints, dates: Ints) -> Ints:
    if not len(dates):
        return np.full(len(events), -1)
    following = np.searchsorted(dates[:, 0], events[:, 0])
    sides = np.clip(following[:, None] + (-1, 0), 0, len(dates) - 1)
    gaps = np.maximum(dates[sides, 0] - events[:, 1:], events[:, :1] - dates[sides, 1])
    gaps = np.where(words.sentence[dates[sides, 0]] == words.sentence[events[:, :1]], gaps, len(words))
    return np.where(gaps.min(axis=1) < len(words), sides[np.arange(len(events)), gaps.argmin(axis=1)], -1)


def _carried(words: Words, events: Ints, dates: Ints) -> Ints:
    """A record starts again in each section. A case report runs on through its headings."""
    if not len(dates):
        return np.full(len(events), -1)
    last = np.searchsorted(words.sentence[dates], words.sentence[events]) - 1
    runs_on = (words.phase[events] == STORY) | (words.section[events] == words.section[dates[last]])
    return np.where(runs_on & (words.phase[events] != ASIDE), last, -1)


def stems(phrase: str) -> list[str]:
    return [word[:_STEM] for word in _CONTENT_WORD.findall(phrase) if word not in _FILLERS][-4:]


def _other_mentions(events: Sequence[Sequence[str]]) -> tuple[list[int], list[int]]:
    firsts: dict[str, list[int]] = {}
    latest: dict[str, int] = {}
    last = []
    for number, own in enumerate(events):
        last.append(max((latest.get(stem, -1) for stem in own), default=-1))
        for stem in dict.fromkeys(own):
            firsts.setdefault(stem, []).append(number)
            latest[stem] = number
    first = [
        next((other for other in firsts[own[-1]][:2] if other != number), -1) if own else -1
        for number, own in enumerate(events)
    ]
    return first, last
