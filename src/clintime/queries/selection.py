"""Which of a note's events, or of a patient's episodes, a question is about."""

import re
from collections.abc import Callable, Iterable, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from clintime.document.note import EVENT_TYPES, OPERATION, Event
from clintime.inputs.saved_timelines import Timed, Timeline
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.patient import Episode, Patient
from clintime.problems import InputError
from clintime.queries.asked_words import AskedWords

Choice = str | Timed


class Condition(NamedTuple):
    holds: Callable[[Timed, Set[str | None]], bool]
    """Takes an event, and the ids of those that its note counts postoperative days from."""
    reads_text: bool = False
    asked: AskedWords | None = None
    """Plain words, which pass over an event that has them and is something else."""


NOT_FACTS = {
    "negated": "negated event",
    "possible": "possible event",
    "hypothetical": "hypothetical event",
    "planned": "planned event",
    "others": "event that is someone else's or only talked about",
    "allergies": "allergen",
}
"""What `include` can add, and what such an event is called when it is left out."""
_MODALITIES = {
    "POSSIBLE": "possible",
    "HYPOTHETICAL": "hypothetical",
    "CONDITIONAL": "hypothetical",
    "PROPOSED": "planned",
}
_FIELD = re.compile(r"(?:^|\s)(id|type|text|concept):")
_EVENT_ID = re.compile(r"E\d+")
_EPISODE_ID = re.compile(r"P\d+")
_CAESAREAN = re.compile(r"ca?esar|section|l[st]cs", re.IGNORECASE)


def parse_included(include: str | Iterable[str]) -> frozenset[str]:
    entries = [include] if isinstance(include, str) else include
    names = {name.strip().lower() for entry in entries for name in entry.split(",")}
    if unknown := names - {*NOT_FACTS, "all"}:
        raise InputError("include", f"{min(unknown)!r} is not one of {', '.join(NOT_FACTS)} or all")
    return frozenset(NOT_FACTS if "all" in names else names)


def qualifiers(event: Timed) -> list[str]:
    """Each way in which the event is not a fact about the patient, by its name in `include`. A fact has none."""
    if isinstance(event, Episode):
        return []
    applies = {
        "others": event.subject not in (None, "PATIENT"),
        "allergies": bool(event.allergy),
        "negated": event.polarity not in (None, "POS"),
        _MODALITIES.get(event.modality or "", "possible"): event.modality not in (None, "FACTUAL"),
    }
    return [name for name, is_so in applies.items() if is_so]


@dataclass(frozen=True)
class Selector:
    """Alternatives, each of which is an id or a list of conditions that must all hold."""

    words: str
    at_end: bool
    """Whether a comparison takes the event's end, and not its start."""
    ids: frozenset[str]
    alternatives: tuple[tuple[Condition, ...], ...]

    @classmethod
    def parse(cls, choice: Choice, vocabulary: Vocabulary) -> "Selector":
        if isinstance(choice, Event | Episode):
            return cls(choice.id, False, frozenset([choice.id]), ())
        if not isinstance(choice, str):
            raise InputError(
                repr(choice), "an event is chosen by a string, or is one of a result's events or a patient's episodes"
            )
        words = choice.strip()
        ids, alternatives = set(), []
        for option in map(str.strip, re.sub(r"\.(?:start|end)$", "", words).split("|")):
            plain, *rest = map(str.strip, _FIELD.split(option))
            fields = list(zip(rest[::2], rest[1::2], strict=True))
            if not option or not all(value for _, value in fields):
                raise InputError(repr(choice), "names no event; write words, an id such as E3, or type:PROBLEM")
            if _EVENT_ID.fullmatch(option) or (not plain and [name for name, _ in fields] == ["id"]):
                ids.add(plain or fields[0][1])
            else:
                has_type = any(name == "type" for name, _ in fields)
                named = [(name, value) for name, value in [("", plain), *fields] if value]
                parts = [_conditions(name, value, vocabulary, has_type) for name, value in named]
                alternatives.append(tuple(condition for part in parts for condition in part))
                if _EPISODE_ID.fullmatch(option):  # In a note, P2 is a heart sound or a parity.
                    alternatives.append((_is_the_episode(option),))
        return cls(words, words.endswith(".end"), frozenset(ids), tuple(alternatives))

    @property
    def reads_text(self) -> bool:
        return any(condition.reads_text for conditions in self.alternatives for condition in conditions)

    @property
    def names_one_thing(self) -> bool:
        """Whether words choose every match. A type or `*` chooses events that have nothing to do with each other."""
        return not self.ids and all(any(each.reads_text for each in conditions) for conditions in self.alternatives)

    def matches(self, timeline: Timeline) -> list[Timed]:
        timexes = () if isinstance(timeline, Patient) else timeline.timexes
        operations = {timex.anchor for timex in timexes if (timex.form or "").startswith(OPERATION)}
        return [
            event
            for event in events_of(timeline)
            if event.id in self.ids
            or any(all(each.holds(event, operations) for each in conditions) for conditions in self.alternatives)
        ]

    def has_the_words(self, event: Timed) -> bool:
        all_asked = (each.asked for conditions in self.alternatives for each in conditions)
        return any(asked.is_in_text(event) for asked in all_asked if asked)


def events_of(timeline: Timeline) -> Sequence[Timed]:
    return timeline.episodes if isinstance(timeline, Patient) else timeline.events


def _conditions(field: str, value: str, vocabulary: Vocabulary, has_type: bool) -> list[Condition]:
    if not field and value.lower() in ("surgery", "operation"):
        return [Condition(_is_an_operation, reads_text=True)]
    if not field and value in (*EVENT_TYPES, OPERATION):
        field = "type"
    if field not in ("id", "type"):
        return [_by_words(field, AskedWords.of(value, vocabulary), has_type)]
    name, _, words = value.partition(" ")
    rest = _conditions("", words.strip(), vocabulary, has_type) if words else []
    if field == "id":
        return [Condition(lambda event, _: event.id == name), *rest]
    if name.upper() == OPERATION:
        return [Condition(_is_an_operation, reads_text=True), *rest]
    if name.upper() not in EVENT_TYPES:
        raise InputError(f"type:{name}", f"the types are {', '.join(EVENT_TYPES)} and {OPERATION}")
    return [Condition(lambda event, _: event.type == name.upper()), *rest]


def _by_words(field: str, asked: AskedWords, has_type: bool) -> Condition:
    if not asked.pattern.pattern:
        return Condition(lambda event, _: True)
    if field == "concept":
        return Condition(lambda event, _: asked.is_the_concept(event), reads_text=True)
    if field == "text" or not asked.concept:
        return Condition(lambda event, _: asked.is_in_text(event), reads_text=True)
    if has_type:  # "type:TEST lithium" asks for the lithium level.
        return Condition(lambda event, _: asked.is_either(event), reads_text=True)
    return Condition(lambda event, _: asked.names(event), reads_text=True, asked=asked)


def _is_the_episode(name: str) -> Condition:
    return Condition(lambda event, _: isinstance(event, Episode) and event.id == name)


def _is_an_operation(event: Timed, operations: Set[str | None]) -> bool:
    """The note counts postoperative days from it, or its words name one."""
    if isinstance(event, Episode) and event.operation:
        return True
    if event.type in (None, "TREATMENT", "OCCURRENCE") and _names_an_operation(event.text):
        return True
    return event.id in operations


@lru_cache(maxsize=2**14)
def _names_an_operation(text: str) -> bool:
    # The grammar is slow to import, and most questions do not need it.
    from clintime.dates.operations import find_operations
    from clintime.document.layout import Layout

    return any(
        found.kind == "surgery" or (found.kind == "delivery" and _CAESAREAN.search(text))
        for found in find_operations(Layout(text))
    )
