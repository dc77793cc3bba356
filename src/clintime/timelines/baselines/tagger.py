"""Run a stored `tagger`, which release 0.1.0 trained to find events for the models that cannot."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from clintime.document.document import Document
from clintime.document.layout import Layout
from clintime.document.note import Event, Note, Span
from clintime.formats.model_files import read_arrays, read_description
from clintime.timelines.baselines.perceptron import Perceptron
from clintime.timelines.events import with_events

_ATTRIBUTES = ("type", "polarity", "modality")
_DIGITS = re.compile(r"\d+")
_SHAPES = ((re.compile("[A-Z]+"), "A"), (re.compile("[a-z]+"), "a"), (_DIGITS, "0"))
_CLAUSE = re.compile(r".*(?:[;:]|\bbut\b|\bhowever\b)", re.DOTALL)
_WORD = re.compile(r"[a-z]+(?:/[a-z]*)?|[^\w\s]")


@dataclass(frozen=True)
class Tagger:
    name: ClassVar[str] = "tagger"
    reads_cues: ClassVar[bool] = False

    heads: dict[str, Perceptron]
    """One for spans, and one for each attribute."""

    def described(self, note: Note, document: Document, finds_events: bool) -> Note:
        if finds_events:
            note = with_events(note, self.predict(note, document).events, may_add=True)
        return self._with_attributes(note, document)

    def predict(self, note: Note, document: Document) -> Note:
        """Replace the note's events with those found."""
        layout = document.layout
        found = [
            (span, kind)
            for tokens in _sentences(layout)
            for span, kind in _spans(tokens, self.heads["spans"].predict(_token_features(layout, tokens)))
        ]
        events = (Event(f"E{number}", span, note.text[slice(*span)], kind) for number, (span, kind) in enumerate(found))
        return self._with_attributes(replace(note, events=tuple(events)), document)

    def _with_attributes(self, note: Note, document: Document) -> Note:
        """Fill in the attributes that the note's events lack."""
        events = []
        for event in note.events:
            features = [_span_features(document.layout, event.span)]
            kind, polarity, modality = (
                getattr(event, name) or self.heads[name].predict(features)[0] for name in _ATTRIBUTES
            )
            events.append(replace(event, type=kind, polarity=polarity, modality=modality))
        return replace(note, events=tuple(events))

    @classmethod
    def load(cls, folder: Path) -> Self:
        heads, arrays = read_description(folder, cls.name)["heads"], read_arrays(folder)
        return cls({head: Perceptron.from_arrays(arrays, head) for head in heads})


def _sentences(layout: Layout) -> list[list[Span]]:
    return [tokens for sentence in layout.sentences if (tokens := layout.tokens(sentence))]


def _spans(tokens: Sequence[Span], tags: Sequence[str]) -> Iterator[tuple[Span, str]]:
    position = 0
    while position < len(tags):
        first, kind = position, tags[position][2:]
        position += 1
        while kind and position < len(tags) and tags[position] == f"I-{kind}":
            position += 1
        if kind:
            yield (tokens[first][0], tokens[position - 1][1]), kind


def _shape(word: str) -> str:
    for pattern, letter in _SHAPES:
        word = pattern.sub(letter, word)
    return word[:5]


def _token_features(layout: Layout, tokens: Sequence[Span]) -> list[list[str]]:
    words = ["<s>", "<s>", *(_DIGITS.sub("0", layout.folded[start:end]) for start, end in tokens), "</s>", "</s>"]
    shapes = ["", "", *(_shape(layout.text[start:end]) for start, end in tokens), "", ""]
    phase = layout.section(tokens[0][0]).phase.value
    return [
        [
            "bias",
            f"phase={phase}",
            f"phase+shape={phase} {shapes[at]} {shapes[at + 1]}",
            *(f"word{step}={words[at + step]}" for step in range(-2, 3)),
            *(f"shape{step}={shapes[at + step]}" for step in (-1, 0, 1)),
            *(f"suffix={words[at][-size:]}" for size in (2, 3, 4)),
            *(f"prefix={words[at][:size]}" for size in (3, 5)),
            *(f"suffix{step}={words[at + step][-3:]}" for step in (-1, 1)),
            f"left={words[at - 1]} {words[at]}",
            f"right={words[at]} {words[at + 1]}",
            f"before={words[at - 2]} {words[at - 1]}",
            f"after={words[at + 1]} {words[at + 2]}",
        ]
        for at in range(2, len(words) - 2)
    ]


def _span_features(layout: Layout, span: Span) -> list[str]:
    inside = _WORD.findall(layout.folded[slice(*span)])[-8:] or ["0"]
    before = ["<s>", "<s>", *_WORD.findall(_CLAUSE.sub("", layout.words_before(span[0])[-200:]))]
    after = [*_WORD.findall(layout.words_after(span[1])[:60]), "</s>", "</s>"]
    return [
        "bias",
        f"phase={layout.section(span[0]).phase.value}",
        f"head={inside[-1]}",
        *(f"suffix={inside[-1][-size:]}" for size in (2, 3, 4)),
        *(f"inside={word}" for word in dict.fromkeys(inside)),
        f"left={before[-1]}",
        f"left2={before[-2]} {before[-1]}",
        f"right={after[0]}",
        *(f"near={word}" for word in dict.fromkeys(before[-4:])),
        *(f"clause={word}" for word in dict.fromkeys(before[-14:])),
        *(f"after={word}" for word in dict.fromkeys(after[:3])),
    ]
