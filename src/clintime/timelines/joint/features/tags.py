"""What the network says of words, events and notes, as classes."""

from collections.abc import Sequence

import numpy as np

from clintime.document.note import EVENT_TYPES, MODALITIES, POLARITIES, SUBJECTS, Event
from clintime.timelines.joint.features.words import Ints, Words

TAGS = ("O", *(f"{edge}-{kind}" for kind in EVENT_TYPES for edge in "BI"))
ATTRIBUTES: dict[str, Sequence[object]] = {
    "type": EVENT_TYPES,
    "polarity": POLARITIES,
    "modality": MODALITIES,
    "subject": SUBJECTS,
    "allergy": (False, True),
    "stated": (False, True),
}
I2B2_ATTRIBUTES = 3
"""The first so many are i2b2's, and a model without the part `facts` has no others."""
NOTE_KINDS = (
    ("case-report",),
    ("discharge",),
    ("admission", "consult", "emergency"),
    ("clinic", "telephone"),
    ("progress", "nursing"),
    ("operative", "radiology"),
)
"""The markup's kinds of note, in groups that tell time alike."""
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
