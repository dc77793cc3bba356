"""Read `cues.toml`, whose opening comment explains each field, and a user's additions to it."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from clintime.document.note import EVENT_TYPES, MODALITIES, SUBJECTS, Event
from clintime.problems import InputError
from clintime.timelines.assertions.phrases import Phrases, WordLists

Direction = Literal["forward", "backward", "sentence", "terminate", "pseudo"]
Reach = Literal["clause", "item", "adjacent", "phrase"]
Attributes = Mapping[str, Any]

BUILT_IN = Path(__file__).with_name("cues.toml")
_VALUES: dict[str, Sequence[object]] = {
    "subject": SUBJECTS,
    "allergy": (True, False),
    "polarity": ("POS", "NEG"),
    "modality": MODALITIES,
}


@dataclass(frozen=True, kw_only=True)
class Effect:
    """The attributes that a rule or a section gives, and the notes and events that it gives them to."""

    sets: Attributes
    types: Sequence[str] = EVENT_TYPES
    when: Sequence[str] = ()
    unless: Sequence[str] = ()

    def suits(self, traits: frozenset[str]) -> bool:
        return traits.issuperset(self.when) and traits.isdisjoint(self.unless)

    def takes(self, event: Event) -> bool:
        return not event.type or event.type in self.types or self.types is EVENT_TYPES


@dataclass(frozen=True, kw_only=True)
class Rule(Effect):
    phrases: Phrases
    direction: Direction
    reach: Reach = "clause"
    until: Phrases | None = None
    after: Phrases | None = None
    not_after: Phrases | None = None
    only_in_scope: bool = False


@dataclass(frozen=True, kw_only=True)
class SectionRule(Effect):
    titles: Phrases
    continues: Phrases | None = None
    ends: Phrases | None = None


@dataclass(frozen=True)
class Topic:
    """Rules that compete for a sentence's words and end each other's scopes."""

    rules: list[Rule]
    sections: list[SectionRule]


@dataclass(frozen=True)
class Cues:
    topics: dict[str, Topic]
    traits: list[dict[str, Phrases]]
    """Groups of traits that exclude each other, such as `male` and `female`."""
    titles: Phrases
    """Words that make a label the title of some section."""


def load_cues(additions: Path | None = None) -> Cues:
    """The built-in cues. The lists and rules of `additions`, a file of the same form, are appended to them."""
    return _loaded(additions)


@cache
def _loaded(additions: Path | None) -> Cues:
    try:
        data = tomllib.loads(BUILT_IN.read_text("utf-8"))
        if additions:
            data = _merged(data, tomllib.loads(additions.read_text("utf-8-sig")))
        return _parsed(**data)
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise InputError(additions or BUILT_IN, f"not a file of cues: {error}") from None


def _merged(base: Any, more: Any) -> Any:
    if isinstance(base, dict) and isinstance(more, dict):
        return base | {key: _merged(base[key], value) if key in base else value for key, value in more.items()}
    return base + more


def _parsed(words: dict[str, list[str]], traits: dict[str, Any], topic: dict[str, Any]) -> Cues:
    lists = WordLists(words)
    groups = [{name: lists.compile(phrases) for name, phrases in group.items()} for group in traits.values()]
    choices = {
        "direction": get_args(Direction),
        "reach": get_args(Reach),
        "types": EVENT_TYPES,
        **dict.fromkeys(("when", "unless"), [name for group in groups for name in group]),  # noqa: RUF024
    }

    def fields(entry: dict[str, Any]) -> dict[str, Any]:
        for key, value in entry.get("sets", {}).items():
            _check("sets", key, list(_VALUES))
            _check(key, value, _VALUES[key])
        for key in choices.keys() & entry.keys():
            for value in [entry[key]] if key in ("direction", "reach") else entry[key]:
                _check(key, value, choices[key])
        with_phrases = entry.keys() & {"phrases", "titles", "until", "after", "not_after", "continues", "ends"}
        if wrong := [key for key in with_phrases if not isinstance(entry[key], list)]:
            raise ValueError(f"{wrong[0]} is a list of phrases, in square brackets")
        return {"sets": {}} | entry | {key: lists.compile(entry[key]) for key in with_phrases}

    def topic_of(rule: Sequence[dict[str, Any]] = (), section: Sequence[dict[str, Any]] = ()) -> Topic:
        return Topic([Rule(**fields(entry)) for entry in rule], [SectionRule(**fields(entry)) for entry in section])

    return Cues({name: topic_of(**entries) for name, entries in topic.items()}, groups, lists.compile(["{title}"]))


def _check(key: str, value: object, choices: Sequence[object]) -> None:
    if value not in choices:
        raise ValueError(f"{key} is one of {', '.join(map(str, choices))}, not {value!r}")
