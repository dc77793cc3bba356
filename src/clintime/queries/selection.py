"""Which of a note's events a question is about."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache

from clintime.document.note import EVENT_TYPES, OPERATION, Event, Note
from clintime.problems import InputError

Choice = str | Event
Test = Callable[[Event, Note], bool]

NOT_FACTS = ("negated", "possible", "hypothetical", "planned")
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


def doubts(event: Event) -> list[str]:
    """Each way in which the note does not state the event as a fact."""
    modality = _MODALITIES.get(event.modality or "")
    return ["negated"] * (event.polarity == "NEG") + ([modality] if modality else [])


@dataclass(frozen=True)
class Selector:
    """Alternatives, each of which is an id or a list of tests that must all hold."""

    words: str
    at_end: bool
    """Whether a comparison takes the event's end, and not its start."""
    ids: frozenset[str]
    alternatives: tuple[tuple[Test, ...], ...]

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
                tests = [test for name, value in [("", plain), *fields] if value for test in _tests(name, value)]
                alternatives.append(tuple(tests))
        return cls(words, words.endswith(".end"), frozenset(ids), tuple(alternatives))

    def matches(self, event: Event, note: Note) -> bool:
        return event.id in self.ids or any(all(test(event, note) for test in tests) for tests in self.alternatives)


def _tests(field: str, value: str) -> list[Test]:
    if field == "text":
        pattern = _pattern(value)
        return [lambda event, _: bool(pattern.search(event.text))]
    if not field:
        if value.lower() in ("surgery", "operation"):
            return [_is_an_operation]
        return _tests("type" if value in (*EVENT_TYPES, OPERATION) else "text", value)
    name, _, words = value.partition(" ")
    rest = _tests("", words.strip()) if words else []
    if field == "id":
        return [lambda event, _: event.id == name, *rest]
    if name.upper() == OPERATION:
        return [_is_an_operation, *rest]
    if name.upper() not in EVENT_TYPES:
        raise InputError(f"type:{name}", f"the types are {', '.join(EVENT_TYPES)} and {OPERATION}")
    return [lambda event, _: event.type == name.upper(), *rest]


def _pattern(words: str) -> re.Pattern[str]:
    """Whole words in any case, with a plural ending or none. `*` stands for any letters."""
    if not words.strip("* "):
        return re.compile("")
    parts = (r"\w*".join(map(re.escape, re.split(r"\*+", word))) for word in re.split(r"[\s-]+", words))
    return re.compile(r"(?<!\w)" + r"[\s\u2010-\u2015-]+".join(parts) + r"(?:e?s)?(?!\w)", re.IGNORECASE)


def _is_an_operation(event: Event, note: Note) -> bool:
    """The note counts postoperative days from it, or its words name one."""
    if event.type in (None, "TREATMENT", "OCCURRENCE") and _names_an_operation(event.text):
        return True
    return any(timex.anchor == event.id and (timex.form or "").startswith(OPERATION) for timex in note.timexes)


@lru_cache(maxsize=2**14)
def _names_an_operation(text: str) -> bool:
    from clintime.dates.operations import find_operations
    from clintime.document.layout import Layout

    return any(
        found.kind == "surgery" or (found.kind == "delivery" and _CAESAREAN.search(text))
        for found in find_operations(Layout(text))
    )
