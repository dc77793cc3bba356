"""Give events and queries their concepts, and say how two concepts are related.

>>> vocabulary = load_vocabulary()
>>> vocabulary.concept_of("A-fib"), vocabulary.concept_of("Coumadin 5 mg daily")
('atrial fibrillation', 'warfarin')
>>> vocabulary.matches("stroke", vocabulary.concept_of("left MCA infarct"))
True
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Literal, TypeVar, cast

from clintime.document.note import Code, Event, Note
from clintime.patients.concepts import relations
from clintime.patients.concepts.abbreviations import Abbreviations, usual_senses
from clintime.patients.concepts.actions import Action, action_in, objects_of, split_action
from clintime.patients.concepts.codes import built_in_codes, first_by_system
from clintime.patients.concepts.lexicon import BUILT_IN, CONCEPT_KINDS, Lexicon
from clintime.patients.concepts.naming import Namer, Reading
from clintime.patients.concepts.synonyms import Synonym, read_synonyms
from clintime.patients.concepts.table import look_up
from clintime.patients.concepts.words import key_of

__all__ = ["Action", "Course", "Kind", "Vocabulary", "load_vocabulary"]

AnyNote = TypeVar("AnyNote", bound=Note)
Kind = Literal["drug", "disease", "finding", "procedure", "therapy", "device", "test", "encounter", "action"]
Course = Literal["chronic", "acute", "once"]

_REMEMBERED = 2**14
# An event's span may stop short of the word that makes it another thing: [DVT] prophylaxis, [lithium] level.
_CHANGES_THE_THING = re.compile(
    r" (?:prophylaxis|ppx|prevention|precautions|toxicity|overdose|levels?|trough|screening|vaccin(?:e|ation))\b", re.I
)
# As tests, these are levels in the blood: "lithium 0.8". Any other drug with that type is a model's mistake.
_MEASURED_DRUGS = frozenset(
    """acetaminophen amikacin carbamazepine clozapine cyclosporine digoxin gentamicin insulin lithium phenobarbital
    phenytoin sirolimus tacrolimus testosterone theophylline tobramycin valproate vancomycin""".split()
)
_RESULT = re.compile(r" ?(?:was|is|of|[:=])? ?[<>]?\d[\d.]*+(?! ?(?:mg|mcg|g|units?)\b(?!/d?l))", re.I)
_SIDE = re.compile(r"^(?:left|right|bilateral) ")


def load_vocabulary(synonyms: Path | None = None) -> "Vocabulary":
    """The built-in names, after those of a site's `synonyms` file. Raises InputError if that is faulty."""
    return _vocabulary(read_synonyms(synonyms) if synonyms else ())


@lru_cache(maxsize=4)
def _vocabulary(synonyms: tuple[Synonym, ...]) -> "Vocabulary":
    return Vocabulary(synonyms)


class Vocabulary:
    """It reads the lists on first use, and is pickled as its synonyms alone."""

    def __init__(self, synonyms: Sequence[Synonym] = ()) -> None:
        self.synonyms = tuple(synonyms)
        self._lexicon = Lexicon(self.synonyms) if synonyms else BUILT_IN
        self._name = lru_cache(_REMEMBERED)(Namer(self._lexicon).name)
        self._codes = lru_cache(_REMEMBERED)(self._coded)
        self._matches = lru_cache(_REMEMBERED)(self._matched)

    def __reduce__(self) -> tuple[object, ...]:
        return _vocabulary, (self.synonyms,)

    def with_concepts(self, note: AnyNote) -> AnyNote:
        """Every event with its concept and codes. A stored concept stays, unless the site's synonyms rename it."""
        if not self.synonyms and all(event.concept or not event.text for event in note.events):
            return note
        names = self._names_in(note)
        if self.synonyms and any(event.concept for event in note.events):
            built_in = _vocabulary(())._names_in(note)
            stored = (self._renamed(event.concept) for event in note.events)
            names = [
                old if old and new == plain else new for old, new, plain in zip(stored, names, built_in, strict=True)
            ]
        else:
            names = [event.concept or name for event, name in zip(note.events, names, strict=True)]
        return replace(note, events=tuple(map(self._with_concept, note.events, names)))

    def concept_of(self, words: str) -> str:
        """The concept that a query's words ask for. It is empty if they have no letter or digit."""
        senses = tuple(sense for sense in usual_senses(words) if key_of(sense[0]) not in self._lexicon.site)
        reading = Reading(senses, keeps_detail=True)
        return self._action_named(words, reading) or self._name(words, reading)

    def matches(self, asked: str, concept: str) -> bool:
        """Whether `concept` is the concept `asked`, or a kind of it."""
        return bool(asked) and (asked == concept or self._matches(asked, concept))

    def can_be_same(self, one: str, other: str) -> bool:
        """Whether two mentions can be one occurrence, told in more and in less detail. This is not transitive."""
        first, second = split_action(one), split_action(other)
        if first and second and first[1] and second[1]:
            return first[0] == second[0] and self.can_be_same(first[1], second[1])
        if one == other or first or second:
            return one == other
        return relations.can_be_same(self._meanings(one), self._meanings(other))

    def family(self, concept: str) -> str:
        """A key that any two concepts share if they `can_be_same`."""
        action = split_action(concept)
        return action[0] if action else relations.family(self._meanings(concept))

    def codes(self, concept: str) -> tuple[Code, ...]:
        """The site's, then the built-in ones in other systems."""
        return self._codes(concept)

    def kind(self, concept: str) -> Kind | None:
        if split_action(concept):
            return "action"
        kinds = [meaning.kind for meaning in self._meanings(concept)[:1] if meaning.kind]
        kinds += [entry.kind for entry in [look_up(key_of(_SIDE.sub("", concept)))] if entry and entry.kind]
        return cast(Kind, kinds[0]) if kinds else None

    def course(self, concept: str) -> Course | None:
        """Whether it stays (`chronic`), ends and may come again (`acute`), or cannot happen twice (`once`)."""
        courses = set() if split_action(concept) else {meaning.course for meaning in self._meanings(concept)}
        return cast(Course | None, courses.pop()) if len(courses) == 1 else None

    def action(self, concept: str) -> tuple[Action, str | None] | None:
        """`stop of warfarin` gives ("stop", "warfarin")."""
        return split_action(concept)

    @cached_property
    def _built_in_names(self) -> dict[str, str]:
        """For a site's concept that renames a built-in one, that name. The concept keeps its kind and relatives."""
        terms = ((BUILT_IN.terms.get(key_of(term)), key_of(term), concept) for term, concept, _ in self.synonyms)
        return {
            concept: term.name
            for term, key, concept in terms
            if term and key_of(term.name) == key and key_of(concept) not in BUILT_IN.terms
        }

    @cached_property
    def _site_codes(self) -> dict[str, list[Code]]:
        codes: dict[str, list[Code]] = {}
        for _, concept, code in self.synonyms:
            codes.setdefault(concept, []).extend([code] if code else [])
        return codes

    def _meanings(self, concept: str) -> tuple[relations.Meaning, ...]:
        return relations.meanings(self._built_in_names.get(concept, concept))

    def _renamed(self, concept: str | None) -> str | None:
        term = self._lexicon.site.get(key_of(concept or ""))
        return term.name if term else concept

    def _with_concept(self, event: Event, concept: str | None) -> Event:
        if not concept:
            return event
        codes = self.codes(concept)
        if concept == event.concept:  # It may have codes from the synonyms of the run that stored it.
            codes = first_by_system(self._site_codes.get(concept, ()), event.codes, codes)
        return replace(event, concept=concept, codes=codes)

    def _names_in(self, note: Note) -> list[str | None]:
        abbreviations = Abbreviations(note.text, self._lexicon)
        events = sorted(note.events, key=lambda event: event.span)
        names = {id(event): self._name_of(event, note, abbreviations) for event in events}
        for at, event in enumerate(events):
            if event.type in (None, "OCCURRENCE") and (found := action_in(event.text)):
                action, words = found
                if key_of(event.text) in self._lexicon.site:
                    continue
                if words:
                    reading = Reading(abbreviations.senses(words, event))
                    names[id(event)] = self._action_named(event.text, reading) or names[id(event)]
                elif things := [names[id(thing)] for thing in objects_of(action, note, events, at) if names[id(thing)]]:
                    names[id(event)] = f"{action} of {' and '.join(things)}"
                elif action != "change":  # A rise and a fall of a test's value are not one concept.
                    names[id(event)] = action
        return [names[id(event)] or None for event in note.events]

    def _name_of(self, event: Event, note: Note, abbreviations: Abbreviations) -> str:
        words = abbreviations.spelled_out(event)
        if words and (further := _CHANGES_THE_THING.match(note.text, event.span[1])):
            words += further[0]
        senses = abbreviations.senses(words, event)
        name = self._name(words, Reading(senses, event.type == "TREATMENT", event.polarity == "NEG"))
        if event.type != "TEST" or not (term := BUILT_IN.terms.get(key_of(name))) or term.kind != "drug":
            return name
        is_measured = name in _MEASURED_DRUGS and _RESULT.match(note.text, event.span[1])
        return f"{name} level" if is_measured or self.matches("supplement", name) else name

    def _action_named(self, words: str, reading: Reading) -> str | None:
        """For words that hold an action, alone or with a known object: "colon cancer diagnosis"."""
        term = self._lexicon.terms.get(key_of(words))
        found = None if term and term.kind in CONCEPT_KINDS and not term.is_class else action_in(words)
        if not found or not found[1]:
            return found[0] if found and found[0] != "change" else None
        action, thing = found[0], self._name(found[1], reading)
        kinds = ("drug", "therapy") if action in ("change", "pause") else ("drug", "therapy", "disease", "finding")
        return f"{action} of {thing}" if self.kind(thing) in kinds or f"{action} of " in words.lower() else None

    def _matched(self, asked: str, concept: str) -> bool:
        wanted, found = split_action(asked), split_action(concept)
        if wanted and found:
            is_same_action = wanted[0] == found[0] or (wanted[0], found[0]) == ("start", "restart")
            return is_same_action and (not wanted[1] or self.matches(wanted[1], found[1] or ""))
        if wanted and wanted[0] == "recurrence" and wanted[1]:  # It may be written as a problem too.
            asked = f"{wanted[1]} recurrence"
        return not found and relations.matches(self._meanings(asked), self._meanings(concept))

    def _coded(self, concept: str) -> tuple[Code, ...]:
        name = self._built_in_names.get(concept, concept)
        return first_by_system(self._site_codes.get(concept, ()), built_in_codes(name))
