"""Find phrases in a sentence. The top of `cues.toml` explains how a phrase is written.

>>> lists = WordLists({"relative": ["mother", "maternal aunt"]})
>>> sentence = Sentence.of("her maternal aunt also had gout", (0, 31))
>>> [sentence.words[start:end] for start, end in lists.compile(["{relative} also? has|had"]).find(sentence)]
[['maternal', 'aunt', 'also', 'had']]
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from clintime.document.folding import BREAK
from clintime.document.note import Span

_WORD = re.compile(rf"[^\W\d_]+|\d+|[^\s{BREAK}]")
_NUMBER, _ANY_WORD, _START, _END = "<number>", "<word>", "<start>", "<end>"
_SYMBOLS = {"#": _NUMBER, "_": _ANY_WORD, "^": _START, "$": _END}
_LONGEST_GAP = 4
_COMMON = frozenset(
    [
        *_SYMBOLS.values(),
        *"a an the of and or with to in on for was is were are had has no his her she he , . : - ( )".split(),
    ]
)


@dataclass(frozen=True)
class Sentence:
    """Lower-case words and punctuation marks, with the place of each in the note."""

    span: Span
    words: list[str]
    spans: list[Span]
    first: int
    """The index of the first word that is no bullet or item number."""
    matched: dict[tuple["Phrases", int], set[int]] = field(default_factory=dict, repr=False)
    """Remembers `Phrases.ends`, as many phrases ask for the same word list at the same word."""

    @classmethod
    def of(cls, folded: str, span: Span) -> "Sentence":
        found = list(_WORD.finditer(folded, *span))
        words = [word[0] for word in found]
        first = next((at for at, word in enumerate(words) if word.isalpha()), 0)
        return cls(span, words, [word.span() for word in found], first)

    def offset(self, index: int) -> int:
        """Where the word at this index starts, or the sentence's end if there is none."""
        return self.spans[index][0] if index < len(self.spans) else self.span[1]

    @cached_property
    def keys(self) -> list[tuple[str, ...]]:
        """For each place, the one past the last word included, everything that a phrase can ask for there."""
        keys: list[tuple[str, ...]] = [
            (word, _NUMBER, _ANY_WORD) if word.isdigit() else (word, _ANY_WORD) if word.isalpha() else (word,)
            for word in self.words
        ]
        keys.append((_END,))
        if self.words[-1:] == ["."]:
            keys[-2] += (_END,)
        for at in range(self.first + 1):
            keys[at] += (_START,)
        return keys

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each key stands."""
        places = defaultdict(list)
        for at, keys in enumerate(self.keys):
            for key in keys:
                places[key].append(at)
        return places

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.places)


class Match(NamedTuple):
    """Word indexes; the end is exclusive."""

    start: int
    end: int


@dataclass
class _Slot:
    choices: "Phrases"
    is_optional: bool


class Phrases:
    """A list of phrases, indexed by the words that can open them so that most words cost one look-up."""

    def __init__(self, phrases: list[list[str | _Slot]]) -> None:
        self._phrases = phrases
        self._by_opening: dict[str, list[int]] = defaultdict(list)
        for number, steps in enumerate(phrases):
            for opening in _edge(steps, at_end=False):
                self._by_opening[opening].append(number)
        self.openings = frozenset(self._by_opening)
        self.closings = frozenset().union(*(_edge(steps[::-1], at_end=True) for steps in phrases))
        self.can_be_empty = any(not any(map(_needs, steps)) for steps in phrases)
        # A sentence that has no last word of some part, such as no relative, need not be searched for the phrase.
        self._needs = [list(filter(None, map(_needs, steps))) for steps in phrases]
        # Most sentences have some phrase's first word, such as "the". Far fewer have the rarest word that it needs.
        rarest = (min(needs, key=lambda words: len(words & _COMMON), default=None) for needs in self._needs)
        self.telltales = frozenset().union(*(words or self.openings for words in rarest))

    def longest(self, sentence: Sentence) -> Iterator[Match]:
        """The longest match from each word at which there is one, in order. They may overlap."""
        ends: dict[int, int] = {}
        for key in () if self.telltales.isdisjoint(sentence.vocabulary) else self.openings & sentence.vocabulary:
            for number in self._by_opening[key]:
                if not any(map(sentence.vocabulary.isdisjoint, self._needs[number])):
                    for start in sentence.places[key]:
                        ends[start] = max([ends.get(start, 0), *_ends(self._phrases[number], sentence, start)])
        return (Match(start, end) for start, end in sorted(ends.items()) if end > start)

    def find(self, sentence: Sentence) -> Iterator[Match]:
        """Matches that do not overlap, the leftmost first."""
        reached = 0
        for match in self.longest(sentence):
            if match.start >= reached:
                reached = match.end
                yield match

    def occur_in(self, sentence: Sentence) -> bool:
        return any(self.longest(sentence))

    def ends(self, sentence: Sentence, start: int) -> set[int]:
        """Where each match that starts at this word ends."""
        known = (self, start)
        if known not in sentence.matched:
            numbers = {number for key in sentence.keys[start] for number in self._by_opening.get(key, ())}
            sentence.matched[known] = {end for at in numbers for end in _ends(self._phrases[at], sentence, start)}
        return sentence.matched[known]


def _edge(steps: Sequence[str | _Slot], at_end: bool) -> set[str]:
    """The words that can open these steps, or close them if they are given in reverse."""
    words: set[str] = set()
    for step in steps:
        words.update([step] if isinstance(step, str) else step.choices.closings if at_end else step.choices.openings)
        if isinstance(step, str) or not step.is_optional:
            break
    return words


def _needs(step: str | _Slot) -> frozenset[str]:
    """A sentence can match this step only if it has one of these words. None are needed if it can match nothing."""
    if isinstance(step, str):
        return frozenset([step])
    return frozenset() if step.is_optional or step.choices.can_be_empty else step.choices.closings


def _ends(steps: Sequence[str | _Slot], sentence: Sentence, start: int) -> set[int]:
    places = {start}
    for step in steps:
        if isinstance(step, _Slot):
            reached = {end for at in places for end in step.choices.ends(sentence, at)}
            places = places | reached if step.is_optional else reached
        else:
            width = step not in (_START, _END)
            places = {at + width for at in places if step in sentence.keys[at]}
        if not places:
            break
    return places


class WordLists:
    """The named lists that a phrase can refer to as `{name}`."""

    def __init__(self, lists: Mapping[str, Sequence[str]]) -> None:
        self._lists = lists
        self._compiled: dict[str, Phrases | None] = {}

    def compile(self, phrases: Iterable[str]) -> Phrases:
        """Raises ValueError if a phrase names a list that is missing or that contains itself."""
        return Phrases([[step for part in phrase.lower().split() for step in self._steps(part)] for phrase in phrases])

    def _steps(self, part: str) -> list[str | _Slot]:
        if part == "...":
            return self._steps("_?") * _LONGEST_GAP
        is_optional = len(part) > 1 and part.endswith("?")
        part = part.removesuffix("?") if is_optional else part
        if "|" in part.strip("|"):
            return [_Slot(self.compile(part.split("|")), is_optional)]
        if part.startswith("{") and part.endswith("}"):
            return [_Slot(self._named(part[1:-1]), is_optional)]
        words: list[str | _Slot] = [_SYMBOLS[part]] if part in _SYMBOLS else _WORD.findall(part)
        return [_Slot(Phrases([words]), True)] if is_optional else words

    def _named(self, name: str) -> Phrases:
        if name not in self._lists:
            raise ValueError(f"there is no word list named {name}")
        if name not in self._compiled:
            self._compiled[name] = None
            self._compiled[name] = self.compile(self._lists[name])
        if (phrases := self._compiled[name]) is None:
            raise ValueError(f"the word list {name} contains itself")
        return phrases
