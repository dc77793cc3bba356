"""What an abbreviation stands for in one note: what the note defines it as, or else what its context suggests."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from clintime.document.note import Event
from clintime.patients.concepts.lexicon import LISTS, Lexicon
from clintime.patients.concepts.words import key_of, words_of

_BRACKETS = re.compile(r"\(\s?([^()\n;,]{2,80})[;,)]")
_SHORT_FORM = re.compile(r"(?=.*[A-Z].*[A-Z\d])[A-Za-z\d][A-Za-z\d&/-]{1,9}")
_TOKEN = re.compile(r"[^\W_]+")
_COMPOUND = re.compile(r"[^\W_]+(?:[&/-][^\W_]+)*")
_KINDS_OF_TYPE = {
    "PROBLEM": ("disease", "finding"),
    "TREATMENT": ("drug", "procedure", "therapy", "device"),
    "TEST": ("test",),
    "OCCURRENCE": ("encounter",),
    "CLINICAL_DEPT": ("encounter", "therapy"),
}
_NEAR = 100
"""Characters on either side of a mention."""
_FOR_TYPE, _FOR_NEAR_CUE, _FOR_FULL_NAME, _FOR_USUAL = 4, 3, 3, 1.5
"""What speaks for a sense. A cue elsewhere in the note counts 1, and at most two cues count."""


class Sense(NamedTuple):
    concept: str
    is_usual: bool
    cues: str
    """The beginnings of words, as the list has them."""
    needs_capitals: bool


@cache
def ambiguous_words() -> dict[str, list[Sense]]:
    senses: dict[str, list[Sense]] = {}
    for line in (LISTS / "ambiguous.txt").read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            word, _, rest = line.partition(" = ")
            for sense in rest.split("; "):
                concept, _, cues = sense.partition(": ")
                found = Sense(concept.lstrip("*"), concept[0] == "*", cues, word[-1] == "!")
                senses.setdefault(word.rstrip("!").lower(), []).append(found)
    return senses


def usual_senses(text: str) -> tuple[tuple[str, str], ...]:
    """For a query, which has no context."""
    return tuple(
        (token.lower(), sense.concept)
        for token in _TOKEN.findall(text)
        for sense in ambiguous_words().get(token.lower(), ())
        if sense.is_usual and (token.isupper() or not sense.needs_capitals)
    )


class Abbreviations:
    """Those of one note."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._text, self._lexicon = text, lexicon
        self._support: dict[Sense, float] = {}
        self._defined: dict[str, str] = {}
        for short, long in definitions(text):
            if key_of(short) not in lexicon.site and not self._is_known_as(short, long):
                self._defined.setdefault(short, long)

    def spelled_out(self, event: Event) -> str:
        """The event's text with the long forms that the note defines."""
        if not self._defined:
            return event.text

        def long_form(found: re.Match[str]) -> str:
            return self._long_form(found[0], event) or _TOKEN.sub(
                lambda part: self._long_form(part[0], event) or part[0], found[0]
            )

        return _COMPOUND.sub(long_form, event.text)

    def senses(self, words: str, event: Event) -> tuple[tuple[str, str], ...]:
        """The sense of each ambiguous word in `words`, where one is ahead of the others."""
        if not _has_ambiguous_word(words):
            return ()
        tokens, chosen = (
            [token.removesuffix("s") if token[:-1].isupper() else token for token in _TOKEN.findall(words)],
            [],
        )
        for token in tokens:
            senses = ambiguous_words().get(token.lower())
            if not senses or key_of(token) in self._lexicon.site:
                continue
            # "ALL" is a leukemia, but not in "ALL MEDICATIONS".
            if senses[0].needs_capitals and not (token.isupper() and (len(tokens) == 1 or not words.isupper())):
                continue
            is_head = token == tokens[-1] or len(token) > 4
            (score, best), *others = sorted(
                ((self._score(each, event, is_head), each) for each in senses), reverse=True
            )
            if (best.is_usual or score >= _FOR_NEAR_CUE) and all(score > other for other, _ in others):
                chosen.append((token.lower(), best.concept))
        return tuple(chosen)

    def _long_form(self, short: str, event: Event) -> str | None:
        long = self._defined.get(short) or self._defined.get(short.removesuffix("s"))
        # A note that defines PE as an embolism may still head its examination "PE".
        is_another = event.type == "TEST" and self._kind(long or "") == "disease" and short.lower() in ambiguous_words()
        return None if is_another else long

    def _is_known_as(self, short: str, long: str) -> bool:
        """Whether the definition is only another wording of ours: "computed tomographic (CT) scan"."""
        term = self._lexicon.terms.get(key_of(short))
        stems = {word[:4] for word in words_of(long)}
        return any({word[:4] for word in words_of(ours)} <= stems for ours in (term.synonyms if term else ()))

    def _score(self, sense: Sense, event: Event, is_head: bool) -> float:
        if sense not in self._support:
            is_named = " " in sense.concept and sense.concept in self._lowered
            elsewhere = _cues_in(self._lowered, sense)
            self._support[sense] = _FOR_USUAL * sense.is_usual + _FOR_FULL_NAME * is_named + elsewhere
        near = _cues_in(self._text[max(0, event.span[0] - _NEAR) : event.span[1] + _NEAR].lower(), sense)
        fits = is_head and self._kind(sense.concept) in _KINDS_OF_TYPE.get(event.type or "", ())
        return self._support[sense] + _FOR_NEAR_CUE * near + _FOR_TYPE * fits

    def _kind(self, concept: str) -> str | None:
        segments = self._lexicon.segments(words_of(concept))
        return segments[-1].kind if segments else None

    @cached_property
    def _lowered(self) -> str:
        return self._text.lower()


def _has_ambiguous_word(words: str) -> bool:
    return not _spellings().isdisjoint(_TOKEN.findall(words.lower()))


@cache
def _spellings() -> frozenset[str]:
    return frozenset(word + ending for word in ambiguous_words() for ending in ("", "s"))


def _cues_in(text: str, sense: Sense) -> int:
    return min(2, len(set(_cue_pattern(sense.cues).findall(text)))) if sense.cues else 0


@cache
def _cue_pattern(cues: str) -> re.Pattern[str]:
    patterns = (re.escape(cue).replace(r"\$", r"\b") for cue in cues.split(", "))
    return re.compile(rf"(?<![a-z])(?:{'|'.join(patterns)})")


def definitions(text: str) -> Iterator[tuple[str, str]]:
    """Short and long forms, from "atrial fibrillation (AF)" and from "AF (atrial fibrillation)"."""
    for found in _BRACKETS.finditer(text):
        inside, before = found[1].strip(), text[max(0, found.start() - 120) : found.start()]
        if _SHORT_FORM.fullmatch(inside):
            short, clause = inside.removesuffix("s"), re.split(r"[.;:,()\[\]]|\n\s*\n", before)[-1]
            long = _long_form(short, clause.split()[-min(len(short) + 5, 2 * len(short)) :])
        elif " " in inside and _SHORT_FORM.fullmatch(short := "".join(before.split()[-1:])):
            long = _long_form(short, inside.split())
            long = long if long == inside else None
        else:
            continue
        if long and len(long) > len(short) + 2 and short not in long:
            yield short, long


def _long_form(short: str, words: list[str]) -> str | None:
    """The last words, if they have the short form's letters in order and begin with its first.

    Schwartz and Hearst (2003), figure 1. Initials are tried first, since it would take "aortic dissection" for AAD.
    """
    letters, text = [letter for letter in short.lower() if letter.isalnum()], " ".join(words)
    last = list(_TOKEN.finditer(text))[-len(letters) :]
    if [word[0][0].lower() for word in last] == letters:
        return text[last[0].start() :]
    at = len(text)
    for number, letter in reversed(list(enumerate(letters))):
        at -= 1
        while at >= 0 and (text[at].lower() != letter or (not number and at and text[at - 1].isalnum())):
            at -= 1
        if at < 0:
            return None
    return text[text.rfind(" ", 0, at) + 1 :]
