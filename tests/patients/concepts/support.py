import re

from clintime.document.note import Event, Note
from clintime.patients.concepts.vocabulary import load_vocabulary

TYPES = {"P": "PROBLEM", "R": "TREATMENT", "T": "TEST", "O": "OCCURRENCE", None: None}


def marked(markup):
    """A note whose events are in braces, each with an optional type: "She has {AF|P}."""
    text, events = "", []
    for before, words, kind in re.findall(r"([^{]*)(?:\{([^|}]*)(?:\|(\w))?\})?", markup):
        text += before
        if words:
            events.append(Event(f"E{len(events)}", (len(text), len(text) + len(words)), words, TYPES[kind or None]))
            text += words
    return Note("n", text, events=tuple(events))


def concepts(markup, vocabulary=None):
    return [event.concept for event in (vocabulary or load_vocabulary()).with_concepts(marked(markup)).events]


def concept(words, vocabulary=None):
    return concepts(f"{{{words}}}", vocabulary)[0]
