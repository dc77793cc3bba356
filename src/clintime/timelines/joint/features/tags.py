"""Events as a tag on each word, and back."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from clintime.document.note import EVENT_TYPES, Event
from clintime.timelines.joint.features.words import Ints, Words

TAGS = ("O", *(f"{edge}-{kind}" for kind in EVENT_TYPES for edge in "BI"))
ATTRIBUTES = {
    "type": EVENT_TYPES,
    "polarity": ("POS", "NEG"),
    "modality": ("FACTUAL", "POSSIBLE", "CONDITIONAL", "HYPOTHETICAL", "PROPOSED"),
}
UNLABELLED = -100
"""The class that torch's cross-entropy passes over."""


def tags_of(events: Sequence[Event], words: Words) -> Ints:
    tags = np.zeros(len(words), dtype=np.int64)
    for event, (first, last) in zip(events, words.covering([event.span for event in events]), strict=True):
        begin = TAGS.index(f"B-{event.type if event.type in EVENT_TYPES else 'OCCURRENCE'}")
        tags[first : last + 1], tags[first] = begin + 1, begin
    return tags


def attributes_of(events: Sequence[Event]) -> Ints:
    rows = [
        [
            values.index(own) if (own := getattr(event, name)) in values else UNLABELLED
            for name, values in ATTRIBUTES.items()
        ]
        for event in events
    ]
    return np.array(rows, dtype=np.int64).reshape(-1, len(ATTRIBUTES))


def tagged_runs(probabilities: NDArray[np.float32], sentence: Ints) -> list[tuple[int, int]]:
    """The first and last word of each event. Types are summed over, so doubt about one loses no event."""
    begins, continues = probabilities[:, 1::2].sum(axis=1), probabilities[:, 2::2].sum(axis=1)
    inside = begins + continues > probabilities[:, 0]
    joins = inside & (continues > begins) & np.roll(inside, 1) & (np.diff(sentence, prepend=-1) == 0)
    firsts, lasts = np.flatnonzero(inside & ~joins), np.flatnonzero(inside & ~np.roll(joins, -1))
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))
