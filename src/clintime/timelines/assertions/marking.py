"""Give each event its `subject` and `allergy`, and mark a doubt that is worded like a denial as possible.

>>> from clintime.document.note import Event, Note
>>> document = Document(Note("a", "Her sister has asthma."))
>>> note = replace(document.note, events=(Event("E0", (15, 21), "asthma"),))
>>> with_assertions(note, document).events[0].subject
'OTHER'
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from clintime.document.document import Document
from clintime.document.note import Event, Note, Span
from clintime.timelines.assertions.cues import Attributes, Cues, Effect, Topic, load_cues
from clintime.timelines.assertions.phrases import Phrases, Sentence
from clintime.timelines.assertions.scopes import scopes_in
from clintime.timelines.assertions.sections import find_sections, sentences_of

_ATTRIBUTES = ("subject", "allergy", "polarity", "modality")


def with_assertions(
    note: Note, document: Document, given: Sequence[Event] | None = None, cues: Cues | None = None
) -> Note:
    """`note` has the document's text. What a user set on the `given` events, before any model saw them, is kept."""
    brought = {(event.id, event.span): event for event in given or ()}
    events = (
        _marked(event, attributes, brought.get((event.id, event.span)))
        for event, attributes in zip(note.events, cued_attributes(note.events, document, cues), strict=True)
    )
    return replace(note, events=tuple(events))


def cued_attributes(events: Sequence[Event], document: Document, cues: Cues | None = None) -> list[dict[str, Any]]:
    """What the cues say of each event."""
    if not events:
        return []
    cues = cues or load_cues()
    sentences = sentences_of(document.layout)
    traits = _traits(sentences, cues.traits) - (set() if document.outline else {"article"})
    found: list[dict[str, Any]] = [{"subject": "PATIENT", "allergy": False} for _ in events]
    for name, topic in cues.topics.items():
        sections: list[tuple[Span, Effect]] = [
            (span, rule)
            for rule in topic.sections
            if rule.suits(traits)
            for span in find_sections(document.note.text, sentences, rule, cues.titles)
        ]
        if name == "others" and document.outline and (second := document.outline.second_case) is not None:
            # A report of several cases is about its first patient.
            sections.append(((second, len(document.note.text)), Effect(sets={"subject": "OTHER"})))
        if name == "general" and "article" in traits:
            sections += [(span, Effect(sets={"subject": "GENERAL"})) for span in _outside_the_story(document)]
        for attributes, more in zip(found, _read(events, sentences, sections, topic, traits), strict=True):
            attributes.update(more)
    return found


def with_added_cues(note: Note, document: Document, given: Sequence[Event] | None, cues: Cues | None) -> Note:
    """For a model that has weighed the built-in cues itself: only what a user's additions change overrides it."""
    brought, events = {(event.id, event.span): event for event in given or ()}, []
    without, added = (cued_attributes(note.events, document, own) for own in (None, cues))
    for event, old, new in zip(note.events, without, added, strict=True):
        own = brought.get((event.id, event.span))
        changes = {name: value for name, value in new.items() if value != old.get(name)}
        events.append(replace(event, **{name: changes[name] for name in changes if getattr(own, name, None) is None}))
    return replace(note, events=tuple(events))


def _traits(sentences: Sequence[Sentence], groups: Iterable[dict[str, Phrases]]) -> frozenset[str]:
    """Of each group, the trait that the note shows first, since a note introduces its patient before anyone else."""
    traits = set()
    for group in groups:
        for sentence in sentences:
            shown = [(match.start, name) for name, phrases in group.items() for match in phrases.longest(sentence)]
            if shown:
                traits.add(min(shown, key=lambda found: found[0])[1])
                break
    return frozenset(traits)


def _outside_the_story(document: Document) -> list[Span]:
    """A case report's introduction and discussion."""
    parts = document.outline.parts if document.outline else []
    edges = [0, *(edge for part in parts for edge in part), len(document.note.text)]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _read(
    events: Sequence[Event],
    sentences: Sequence[Sentence],
    sections: Sequence[tuple[Span, Effect]],
    topic: Topic,
    traits: frozenset[str],
) -> list[Attributes]:
    """What one topic says of each event: its section's attributes, unless a trigger in its sentence has others."""
    found: list[Attributes] = [
        next((rule.sets for (start, end), rule in sections if start < event.span[1] <= end and rule.takes(event)), {})
        for event in events
    ]
    starts = [sentence.span[0] for sentence in sentences]
    by_sentence = defaultdict(list)
    for at, event in enumerate(events):
        by_sentence[bisect_right(starts, event.span[1] - 1) - 1].append(at)
    by_sentence.pop(-1, None)
    rules = [rule for rule in topic.rules if rule.suits(traits)]
    for number, indexes in by_sentence.items():
        for scope in scopes_in(sentences[number], sentences[number - 1] if number else None, rules):
            for at in indexes:
                if scope.covers(events[at]) and (found[at] or not scope.cue.rule.only_in_scope):
                    found[at] = scope.cue.rule.sets
    return found


def _marked(event: Event, found: dict[str, Any], brought: Event | None) -> Event:
    kept = {name: value for name in _ATTRIBUTES if brought and (value := getattr(brought, name)) is not None}
    kept |= {name: value for name in ("subject", "allergy") if (value := getattr(event, name)) is not None}
    if kept.get("subject", found["subject"]) != "PATIENT":
        found["allergy"] = False  # `allergy` is the patient's own, and "her son is allergic to nuts" is not.
    return replace(event, **(found | kept))
