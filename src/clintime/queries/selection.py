"""Which of a note's events a question is about."""

import re
from collections.abc import Callable, Iterable, Set
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from clintime.document.note import EVENT_TYPES, OPERATION, Event, Note
from clintime.problems import InputError

Choice = str | Event


class Condition(NamedTuple):
    holds: Callable[[Event, Set[str | None]], bool]
    """Takes an event, and the ids of those that its note counts postoperative days from."""
    reads_text: bool = False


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
_FIELD = re.compile(r"(?:^|\s)(id|type|text):")
_EVENT_ID = re.compile(r"E\d+")
_CAESAREAN = re.compile(r"ca?esar|section|l[st]cs", re.IGNORECASE)


def parse_included(include: str | Iterable[str]) -> frozenset[str]:
    entries = [include] if isinstance(include, str) else include
    names = {name.strip().lower() for entry in entries for name in entry.split(",")}
    if unknown := names - {*NOT_FACTS, "all"}:
        raise InputError("include", f"{min(unknown)!r} is not one of {', '.join(NOT_FACTS)} or all")
    return frozenset(NOT_FACTS if "all" in names else names)


def qualifiers(event: Event) -> list[str]:
    """Each way in which the event is not a fact about the patient, by its name in `include`. A fact has none."""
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
    def parse(cls, choice: Choice) -> "Selector":
        if isinstance(choice, Event):
            return cls(choice.id, False, frozenset([choice.id]), ())
        if not isinstance(choice, str):
            raise InputError(repr(choice), "an event is chosen by a string, or is one of a result's events")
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
                parts = [_conditions(name, value) for name, value in [("", plain), *fields] if value]
                alternatives.append(tuple(condition for part in parts for condition in part))
        return cls(words, words.endswith(".end"), frozenset(ids), tuple(alternatives))

    @property
    def reads_text(self) -> bool:
        return any(condition.reads_text for conditions in self.alternatives for condition in conditions)

    def matches(self, note: Note) -> list[Event]:
        operations = {timex.anchor for timex in note.timexes if (timex.form or "").startswith(OPERATION)}
        return [
            event
            for event in note.events
            if event.id in self.ids
            or any(all(holds(event, operations) for holds, _ in conditions) for conditions in self.alternatives)
        ]


def _conditions(field: str, value: str) -> list[Condition]:
    if field == "text":
        pattern = _pattern(value)
        return [Condition(lambda event, _: bool(pattern.search(event.text)), reads_text=bool(pattern.pattern))]
    if not field:
        if value.lower() in ("surgery", "operation"):
            return [Condition(_is_an_operation, reads_text=True)]
        return _conditions("type" if value in (*EVENT_TYPES, OPERATION) else "text", value)
    name, _, words = value.partition(" ")
    rest = _conditions("", words.strip()) if words else []
    if field == "id":
        return [Condition(lambda event, _: event.id == name), *rest]
    if name.upper() == OPERATION:
        return [Condition(_is_an_operation, reads_text=True), *rest]
    if name.upper() not in EVENT_TYPES:
        raise InputError(f"type:{name}", f"the types are {', '.join(EVENT_TYPES)} and {OPERATION}")
    return [Condition(lambda event, _: event.type == name.upper()), *rest]


def _pattern(words: str) -> re.Pattern[str]:
    """Whole words in any case, with a plural ending or none. `*` stands for any letters."""
    if not words.strip("* "):
        return re.compile("")
    parts = (r"\w*".join(map(re.escape, re.split(r"\*+", word))) for word in re.split(r"[\s-]+", words))
    return re.compile(r"(?<!\w)" + r"[\s\u2010-\u2015-]+".join(parts) + r"(?:e?s)?(?!\w)", re.IGNORECASE)


def _is_an_operation(event: Event, operations: Set[str | None]) -> bool:
    """The note counts postoperative days from it, or its words name one."""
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
