"""Set the events that a user brings among those that the tagger finds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clintime.document.note import Event, Note, Span
from clintime.timelines.joint.features.words import Words

_SPARE_WORDS = 1


def among_found(note: Note, found: Sequence[Span], words: Words) -> tuple[Event, ...]:
    """The given events, then the found ones that stand for none of them, which have no id.

    Schemes differ: a head word, or a whole clause such as "was started on heparin", is read as the phrase found there.
    """
    ours, theirs = words.covering(found), words.covering([event.span for event in note.events])
    firsts, lasts = np.searchsorted(ours[:, 1], theirs[:, 0]), np.searchsorted(ours[:, 0], theirs[:, 1], "right")
    events, taken = [], set()
    for event, (first, last), low, high in zip(note.events, theirs, firsts, lasts, strict=True):
        span = event.span
        if low < high:
            shared = np.minimum(ours[low:high, 1], last) - np.maximum(ours[low:high, 0], first)
            best = int(low + shared.argmax())
            taken.add(best)
            if np.abs(ours[best] - (first, last)).sum() > _SPARE_WORDS:
                span = found[best]
        events.append(replace(event, span=span))
    return (
        *events,
        *(Event("", span, note.text[slice(*span)]) for number, span in enumerate(found) if number not in taken),
    )
