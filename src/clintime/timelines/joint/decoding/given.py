"""Align the events that a user brings with those that the network finds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clintime.document.note import Event, Note, Span
from clintime.timelines.joint.features.words import Words

_SPARE_WORDS = 1


def among_found(note: Note, found: Sequence[Span], words: Words) -> tuple[Event, ...]:
    """The given events, then the found ones that match none of them, which have no id.

    Other annotation schemes mark a head word, or a whole clause such as "was started on heparin". The network
    learned from phrases, so such a span is replaced by the phrase that opens it, as in "discharged from the
    hospital", or else by the longest that was found in it.
    """
    found_words, given_words = words.covering(found), words.covering([event.span for event in note.events])
    firsts, lasts = (
        np.searchsorted(found_words[:, 1], given_words[:, 0]),
        np.searchsorted(found_words[:, 0], given_words[:, 1], "right"),
    )
    events, taken = [], set()
    for event, (first, last), low, high in zip(note.events, given_words, firsts, lasts, strict=True):
        span = event.span
        if low < high:
            shared = np.minimum(found_words[low:high, 1], last) - np.maximum(found_words[low:high, 0], first)
            best = int(low if found_words[low, 0] == first else low + shared.argmax())
            taken.add(best)
            if np.abs(found_words[best] - (first, last)).sum() > _SPARE_WORDS:
                span = found[best]
        events.append(replace(event, span=span))
    return (
        *events,
        *(Event("", span, note.text[slice(*span)]) for number, span in enumerate(found) if number not in taken),
    )
