"""From the words of a mention to its concept's name: drop what does not change the thing, and put the rest in order.

>>> namer = Namer(Lexicon())
>>> [namer.name(words) for words in ("Lasix 40 mg IV bid", "a second fx of the L hip", "lithium toxicity")]
['furosemide', 'left hip fracture', 'lithium toxicity']
"""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from clintime.patients.concepts.lexicon import CONCEPT_KINDS, QUALIFIERS, Lexicon, Segment
from clintime.patients.concepts.phrases import arranged, has_head, parts_of
from clintime.patients.concepts.table import look_up
from clintime.patients.concepts.trimming import without_fillers, without_forms
from clintime.patients.concepts.words import key_of, key_of_words, singular, word_key, words_of, words_of_name

_NUMBER = r"(?:\d++(?:[.,]\d++)?|\.\d++)"
_UNIT = r"(?:mgs?|mcg|[uµμ]g|gm?|grams?|(?:milli|micro)grams?|kg|ml|cc|lit(?:er|re)s?|units?|i?u|meq|mmol|gy|[cm]m|%)"
_DOSE = re.compile(
    rf"(?<![\w.]){_NUMBER}(?:\s?[-/x×]\s?{_NUMBER}){{0,3}}[\s-]?(?:{_UNIT}|l(?!\s+[a-z]{{3}})|puffs?|tab(?:let)?s?)"
    r"(?:\s?/\s?(?:\d+\s?)?(?:kg|m2|m²|ml|dl|l|day|d|h|hr|hour|min|dose|week)\b){0,3}(?!\w)"  # 5 mg/kg/day
    r"|\bq\.?\s?\d+(?:-\d+)?\s?(?:h|hrs?|hours?|d|days?|w|weeks?)\b"  # q4-6h
    r"|(?<!\w)[x×]\s?\d+(?:\s?(?:d|days?|wks?|weeks?|months?|doses?))?\b"  # x3, x 7 days
    r"|\b\d+(?:-\d+)?[\s-]?(?:hour|day|week|month|year)s?\b(?!\s+urin)|\b\d+/(?:7|10|12|52)\b",  # 7-day, 8/10
    re.IGNORECASE,
)
_STAGE = re.compile(
    r"\b(?:stage|grade|nyha(?: class)?)\s?(?:[0-5]|iv|i{1,3})[a-c]?\b|(?<=\bckd)\s?g?[1-5][ab]?\b", re.I
)
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_MARKUP = re.compile(r"</?[a-z]+\s?/?>|&nbsp;", re.IGNORECASE)
_DENIAL = re.compile(r"^\s*(?:no|not|without|denie[sd]|negative for)\s+(?=\w)", re.IGNORECASE)
_HAS_AMOUNT = re.compile(r"[\d(\[<&]|stage|grade|nyha", re.IGNORECASE).search
_LONGEST_PHRASE = 24
_ROUNDS = 5
_MODIFIERS = ("filler", "count", "form", "measure", "severity", "preposition")


class Reading(NamedTuple):
    """What is known of a mention beside its words."""

    senses: tuple[tuple[str, str], ...] = ()
    """What its ambiguous words stand for here."""
    is_treatment: bool = False
    is_negated: bool = False
    keeps_detail: bool = False
    """A query for "severe aortic stenosis" must not find the mild ones, so it keeps what a mention loses."""


_PLAIN = Reading()


class Namer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def name(self, text: str, reading: Reading = _PLAIN) -> str:
        words = words_of(text)
        term = self._lexicon.terms.get(key := key_of_words(words))
        if term and (key in self._lexicon.site or (term.kind in CONCEPT_KINDS and not reading.senses)):
            return self._of_site(term.name)
        if len(words) > _LONGEST_PHRASE:
            return " ".join(words)
        kept = (self._without_amounts(text, reading) if reading.is_negated or _HAS_AMOUNT(text) else words) or words
        if not (segments := self._settled(kept, reading)):
            return " ".join(words)
        return self._of_site(self._from_table(segments) or self._respelled(segments) or _joined(segments))

    def _of_site(self, name: str) -> str:
        """A site that renames "atrial fibrillation" means "A-fib" too."""
        return term.name if self._lexicon.site and (term := self._lexicon.site.get(key_of(name))) else name

    def _without_amounts(self, text: str, reading: Reading) -> list[str]:
        text = _BRACKETS.sub(self._bracketed, _MARKUP.sub(" ", text))
        text = _DENIAL.sub("", text) if reading.is_negated else text
        return words_of(_DOSE.sub(" ", text if reading.keeps_detail else _STAGE.sub(" ", text)))

    def _bracketed(self, found: re.Match[str]) -> str:
        """Brackets mostly repeat or remark, but "hip fracture (left)" needs them."""
        is_needed = all(segment.kind in QUALIFIERS for segment in self._lexicon.segments(words_of(found[1])))
        return f" {found[1]} " if is_needed else " "

    def _settled(self, words: list[str], reading: Reading) -> list[Segment]:
        """Each change may bring a longer term to light: "ca of the colon", "colon cancer"."""
        senses, segments = dict(reading.senses), []
        for _ in range(_ROUNDS if words else 0):
            segments = self._segments(words)
            if senses:
                segments, senses = self._with_senses(segments, senses), {}
            if len(segments) == 1 and segments[0].is_concept:
                break
            segments = self._lexicon.with_drugs(segments)
            kept = without_fillers(segments, reading.is_treatment, reading.keeps_detail)
            if len(kept) == 1 and kept[0].is_concept:
                return kept
            if len(kept) == len(segments):
                kept = without_forms(arranged(segments, reading.keeps_detail), reading.is_treatment)
            segments = self._with_checked_terms(kept)
            # An abbreviation may hold the word that follows it: "CMV infection".
            spelled_out = (word for segment in segments for word in self._words_of(segment))
            before, words = words, [word for word, _ in groupby(spelled_out)]
            if words == before or not words:
                break
        return segments

    def _segments(self, words: Sequence[str]) -> list[Segment]:
        """From the right, "congestive heart failure exacerbation" would leave "congestive" over."""
        segments = self._lexicon.segments(words)
        if len(segments) > 1 and not segments[-2].term and len(segments[-1].words) > 1:
            before, last = self._lexicon.segments(words[:-1]), self._lexicon.segments(words[-1:])
            if before[-1].is_concept and len(before[-1].words) >= len(segments[-1].words):
                return [*before, *last]
        return segments

    def _with_senses(self, segments: Sequence[Segment], senses: Mapping[str, str]) -> list[Segment]:
        words = [word for each in segments for word in self._sense_of(each, senses, segments)]
        return self._lexicon.segments(words)

    @staticmethod
    def _sense_of(segment: Segment, senses: Mapping[str, str], phrase: Sequence[Segment]) -> Sequence[str]:
        """A whole word such as "discharge" needs a sense only where no other word says which it has."""
        word = segment.words[0]
        is_alone = all(other is segment or other.kind in _MODIFIERS or other.name.isdigit() for other in phrase)
        if segment.kind == "form" and any(other.kind == "drug" for other in phrase):  # nifedipine MR
            return segment.words
        is_open = len(segment.words) == 1 and word in senses and (len(word) <= 4 or is_alone)
        return words_of(senses[word]) if is_open else segment.words

    @staticmethod
    def _words_of(segment: Segment) -> Sequence[str]:
        return words_of_name(segment.term.name) if segment.term else segment.words

    @staticmethod
    def _with_checked_terms(segments: Sequence[Segment]) -> list[Segment]:
        """Words that are no term in this phrase go back to being words."""
        checked, is_known = [], bool(segments) and segments[-1].term is not None
        for at, segment in enumerate(segments):
            following = segments[at + 1] if at + 1 < len(segments) else None
            if segment.kind == "side" and len(segment.words[0]) == 1:  # "L hip", but "R wave" and "L-carnitine"
                is_term = following.kind not in (None, "drug") if following else at > 0
            elif segment.stands_alone:
                is_term = any(part[-1] is segment and has_head(part) for part in parts_of(segments))
            elif segment.is_concept and following and following.name != "and":
                # A "pulse oximeter" or a "tumor marker" reads better in its own words, and means the same.
                is_plain_word = len(segment.words) == 1 and len(segment.words[0]) > 3
                is_named = segment.kind == "drug" or (
                    segment.kind == "disease" and not following.is_specific and following.is_concept
                )
                is_term = not is_plain_word or segment.kind == "unknown" or (segment.is_specific and is_named)
            elif segment.kind in QUALIFIERS and len(segments) == 1 and segment.kind != "site":
                is_term = False
            elif segment.kind == "site":  # An unknown term stays as it was written.
                is_term = is_known or key_of_words(segment.words) != key_of(segment.name)
            else:
                is_term = segment.kind not in _MODIFIERS
            checked.append(segment if is_term else Segment(segment.words))
        return checked

    def _from_table(self, segments: Sequence[Segment]) -> str | None:
        """The preferred name of a synonym that only a public vocabulary knows."""
        sides = [segment.name for segment in segments[:1] if segment.kind == "side"]
        rest = segments[len(sides) :]
        if not rest or (len(rest) == 1 and rest[0].term):
            return None
        entry = look_up(key_of(_joined(rest)))
        if not entry or not entry.name or not (preferred := self._settled(words_of(entry.name), _PLAIN)):
            return None
        # "Skin cancer" is no mere neoplasm: where our lists know the head, another head would lose what they know.
        head = rest[-1].term if rest[-1].is_concept else None
        if head and entry.kind != "drug" and preferred[-1].term is not head:
            return None
        # Our lists alone say what means one of their terms. HPO has "hypomanic" as an exact synonym of mania.
        if entry.kind != "drug" and len(preferred) == 1 and preferred[0].term:
            return None
        return " ".join([*sides, _joined(preferred)])

    def _respelled(self, segments: Sequence[Segment]) -> str | None:
        """A slip is mended only where the result is, or ends in, one of our drugs, diseases or procedures."""
        unknown = [at for at, segment in enumerate(segments) if not segment.term]
        if len(unknown) != 1 or look_up(word_key(segments[unknown[0]].name)):
            return None
        at, found = unknown[0], set()
        for word in self._lexicon.intended(segments[at].name):
            phrase = [*segments[:at], Segment((word,)), *segments[at + 1 :]]
            mended = self._lexicon.segments([word for segment in phrase for word in self._words_of(segment)])
            if mended[-1].kind in ("drug", "disease", "procedure") and word in mended[-1].words and has_head(mended):
                found.add(_joined(mended))
        return found.pop() if len(found) == 1 else None


def _joined(segments: Sequence[Segment]) -> str:
    *first, last = segments
    return " ".join([*(segment.name for segment in first), last.name if last.term else singular(last.name)])
