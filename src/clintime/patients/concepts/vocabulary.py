"""Give events and queries their concepts, and say how two concepts are related."""

import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal, TypeVar

from clintime.document.note import Code, Note

AnyNote = TypeVar("AnyNote", bound=Note)
Kind = Literal["drug", "disease", "finding", "procedure", "therapy", "device", "test", "encounter", "action"]
Course = Literal["chronic", "acute", "once"]
Action = Literal["diagnosis", "start", "stop", "pause", "restart", "change", "resolution", "recurrence"]


class Vocabulary:
    def with_concepts(self, note: AnyNote) -> AnyNote:
        events = (replace(event, concept=event.concept or self.concept_of(event.text) or None) for event in note.events)
        return replace(note, events=tuple(events))

    def concept_of(self, words: str) -> str:
        return " ".join(re.findall(r"\w+", words.lower()))

    def codes(self, concept: str) -> tuple[Code, ...]:
        return ()

    def kind(self, concept: str) -> Kind | None:
        return None

    def course(self, concept: str) -> Course | None:
        return None

    def action(self, concept: str) -> tuple[Action, str | None] | None:
        return None

    def matches(self, asked: str, concept: str) -> bool:
        return concept == asked or concept.endswith(f" {asked}")

    def family(self, concept: str) -> str:
        return concept.rpartition(" ")[2]

    def can_be_same(self, one: str, other: str) -> bool:
        return self.matches(one, other) or self.matches(other, one)


@cache
def load_vocabulary(synonyms: Path | None = None) -> Vocabulary:
    return Vocabulary()
