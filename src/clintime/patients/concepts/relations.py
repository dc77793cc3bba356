"""How two concepts are related, from their names alone, since a record stores no more.

A name is read as a head with qualifiers: "left hip fracture" is a fracture that is left and of the hip. It also
has every reading of the head's parents, and of the term that its site and head make up: an infarction of the middle
cerebral artery is one of the brain, and so a stroke.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from clintime.patients.concepts.lexicon import BUILT_IN, CONCEPT_KINDS, QUALIFIERS, Segment, Term
from clintime.patients.concepts.phrases import has_head, parts_of
from clintime.patients.concepts.table import look_up
from clintime.patients.concepts.words import key_of, key_of_words, words_of

Qualifier = tuple[str, str]
"""What it tells (side, site, approach; `type` for any other word), and its key."""
_TYPE = "type"
_DEEPEST = 12
_ENDINGS = [
    (re.compile(r"\w(?:ectomy|otomy|ostomy|plasty|pexy|rrhaphy|odesis)$"), "surgery"),
    (re.compile(r"\w(?:carcinoma|sarcoma|blastoma)$"), "cancer"),
    (re.compile(r"\w(?:cillin|floxacin|penem)$|^cef\w+$"), "antibiotic"),
    (re.compile(r"^level$|\wscopy$|\wgra(?:m|phy)$"), "test"),
    (re.compile(r"\w(?:itis|opathy)$"), "disease"),
]


class Meaning(NamedTuple):
    head: str
    qualifiers: frozenset[Qualifier]
    """With `head`, all that the name says."""
    readings: Mapping[str, frozenset[Qualifier]]
    """Each head that it is a kind of, with all that is known of it as such."""
    family: str
    kind: str | None = None
    course: str | None = None
    is_class: bool = False

    def includes(self, other: "Meaning") -> bool:
        return self.head in other.readings and self.qualifiers <= other.readings[self.head]


@lru_cache(maxsize=2**14)
def meanings(concept: str) -> tuple[Meaning, ...]:
    """One for each of the terms that "and" joins."""
    words = words_of(concept)
    if term := BUILT_IN.terms.get(key_of_words(words)):
        words = words_of(term.name)
    segments = BUILT_IN.segments(words)
    if len(segments) == 1 and segments[0].kind == "drug" and "and" in words:
        return tuple(meaning for part in " ".join(words).split(" and ") for meaning in meanings(part))
    return tuple(_meaning(part, 0) for part in parts_of(BUILT_IN.with_drugs(segments))) if segments else ()


def matches(asked: Sequence[Meaning], found: Sequence[Meaning]) -> bool:
    return bool(asked) and all(any(part.includes(other) for other in found) for part in asked)


def family(parts: Sequence[Meaning]) -> str:
    """Two operations in one mention are filed under the first, and two drugs under both."""
    is_operation = bool(parts) and parts[0].kind == "procedure"
    return parts[0].family if is_operation else " and ".join(sorted(part.family for part in parts))


def can_be_same(ones: Sequence[Meaning], others: Sequence[Meaning]) -> bool:
    if not ones or not others or family(ones) != family(others):
        return False
    fewer, more = sorted((ones, others), key=len)
    return all(any(_can_be_same(part, other) for other in more) for part in fewer)


def _can_be_same(one: Meaning, other: Meaning) -> bool:
    for wide, narrow in ((one, other), (other, one)):
        if wide.includes(narrow):
            # "Surgery" may be the "emergency surgery", but which operation it stands for is not in the words.
            more = {facet for facet, _ in narrow.readings[wide.head] - wide.readings[wide.head]}
            return not wide.is_class or more.isdisjoint((_TYPE, "site", "cause"))
    if one.kind not in ("disease", "procedure"):
        return False
    # Each says something that the other does not: "aspiration pneumonia", "right lower lobe pneumonia".
    heads = {one.head, other.head} & one.readings.keys() & other.readings.keys()
    return any(not _is_class(head) and _agree(one.readings[head], other.readings[head]) for head in heads)


def _is_class(key: str) -> bool:
    term = BUILT_IN.terms.get(key)
    return term is None or term.is_class


def _agree(ones: frozenset[Qualifier], others: frozenset[Qualifier]) -> bool:
    """Whether in no respect each has a qualifier that the other lacks."""
    return {facet for facet, _ in ones - others}.isdisjoint(facet for facet, _ in others - ones)


def _meaning(segments: Sequence[Segment], depth: int) -> Meaning:
    at = next((at for at, segment in enumerate(segments) if at and segment.kind == "preposition"), None)
    if at is not None:  # "infection after surgery" is an infection
        rest = Segment(tuple(word for segment in segments[at:] for word in segment.words))
        return _qualified(_meaning(segments[:at], depth), [rest], depth)
    *before, last = segments
    if not has_head(segments):
        key = key_of_words(word for segment in segments for word in segment.words)
        return Meaning(key, frozenset(), {key: frozenset()}, key)
    head = _of_term(last.term, depth) if last.term and last.is_concept else _of_word(last.words, depth)
    return _qualified(head, before, depth) if before else head


def _of_name(name: str, depth: int) -> Meaning:
    return _meaning(BUILT_IN.segments(words_of(name)), depth + 1)


def _of_word(words: Sequence[str], depth: int) -> Meaning:
    key = key_of_words(words)
    parents = [_of_name(parent, depth) for ending, parent in _ENDINGS if ending.search(words[-1])][:1]
    kind = parents[0].kind if parents else entry.kind if (entry := look_up(key)) else None
    alone = Meaning(key, frozenset(), {key: frozenset()}, key, kind if kind in CONCEPT_KINDS else None)
    # "Difficulty" alone is no "learning difficulty", and nothing tells such a word from a rare illness.
    alone = alone._replace(is_class=not alone.kind)
    return _below(alone, parents)._replace(course=parents[0].course if parents else None)


@lru_cache(maxsize=2**12)
def _split(name: str, parents: tuple[str, ...] | None, kind: str) -> tuple[str | None, tuple[Segment, ...]]:
    """The parent that a listed name ends in, and the words before it."""
    words = words_of(name)
    for at in range(1, len(words)):
        ending = BUILT_IN.terms.get(key_of_words(words[at:]))
        if ending and ending.name != name and ending.kind in CONCEPT_KINDS:
            whole = [*BUILT_IN.segments(words[:at]), *BUILT_IN.segments(words[at:])]
            is_plain = kind != "drug" and has_head(whole) and all(each.kind != "preposition" for each in whole)
            if ending.name in parents if parents is not None else is_plain:
                return ending.name, tuple(whole[:-1])
    return None, ()


def _of_term(term: Term, depth: int) -> Meaning:
    key = key_of(term.name)
    meaning = Meaning(key, frozenset(), {key: frozenset()}, key)
    if depth < _DEEPEST:
        ending, before = _split(term.name, term.parents, term.kind)
        if ending:
            meaning = _qualified(_of_name(ending, depth), before, depth, term)
        parents = [name for name in (*(term.parents or ()), *term.classes) if name not in (ending, term.name)]
        is_filed_by_ending = bool(ending) and (not term.parents or term.parents[0] == ending)
        family_by_ending = meaning.family
        meaning = _below(meaning, [_of_name(name, depth) for name in parents], key)
        if is_filed_by_ending and not (term.classes and not term.parents and _is_class(family_by_ending)):
            meaning = meaning._replace(family=family_by_ending)
    return meaning._replace(kind=term.kind, course=term.detail, is_class=term.is_class)


def _below(meaning: Meaning, parents: Sequence[Meaning], key: str | None = None) -> Meaning:
    """Which kind of its parent it is counts as a qualifier, so that two kinds of one parent disagree."""
    own = frozenset({(_TYPE, key or meaning.head)})
    readings = _merged([meaning.readings, *({h: q | own for h, q in each.readings.items()} for each in parents)])
    readings[meaning.head] = meaning.readings[meaning.head].union(
        *(each.readings.get(meaning.head, ()) for each in parents)
    )
    return meaning._replace(readings=readings, family=parents[0].family if parents else meaning.family)


def _qualified(head: Meaning, before: Sequence[Segment], depth: int, listed: Term | None = None) -> Meaning:
    said = frozenset(_qualifier(each.term, each.words) for each in before if each.name != "and")
    wider = [term for each in before if each.term and each.kind in QUALIFIERS for term in _with_parents(each.term)]
    known = said | {_qualifier(term, ()) for term in wider}
    defined = [] if listed or depth >= _DEEPEST else _defined(head, before, depth)
    if head.head in (key_of("exacerbation"), key_of("recurrence")):  # Whoever has an asthma exacerbation has asthma.
        implied = [_of_term(each.term, depth + 1) for each in before if each.term and each.kind == "disease"]
    else:
        implied = []
    readings = _merged({h: q | known for h, q in each.readings.items()} for each in (head, *defined))
    readings = _merged([readings, *(each.readings for each in implied)])
    like = defined[0] if defined else head
    course = next((each.name for each in before if each.name in ("acute", "chronic")), like.course)
    kind = like.kind
    return Meaning(head.head, head.qualifiers | said, readings, like.family, kind, course if kind else None)


def _defined(head: Meaning, before: Sequence[Segment], depth: int) -> list[Meaning]:
    """The listed terms that a site makes with the head: "sigmoid adenocarcinoma" is a colon cancer."""
    sites: list[Term] = []
    for segment in reversed(before):
        if segment.kind not in QUALIFIERS and segment.name != "and":  # A "colon lesion resection" is no colectomy.
            break
        sites += _with_parents(segment.term) if segment.term and segment.kind == "site" else []
    terms = (BUILT_IN.terms.get(f"{key_of(site.name)} {key}") for key in head.readings for site in sites)
    return [_of_term(term, depth + 1) for term in terms if term and term.kind in CONCEPT_KINDS]


def _with_parents(term: Term) -> list[Term]:
    parents = (BUILT_IN.terms[key_of(name)] for name in (*(term.parents or ()), *term.classes) if name != term.name)
    return [term, *(wider for parent in parents for wider in _with_parents(parent))]


def _qualifier(term: Term | None, words: Sequence[str]) -> Qualifier:
    if not term:
        return _TYPE, key_of_words(words)
    return (term.detail or term.kind if term.kind in QUALIFIERS else _TYPE), key_of(term.name)


def _merged(readings: Iterable[Mapping[str, frozenset[Qualifier]]]) -> dict[str, frozenset[Qualifier]]:
    merged: dict[str, frozenset[Qualifier]] = {}
    for each in readings:
        for head, qualifiers in each.items():
            merged[head] = merged.get(head, frozenset()) | qualifiers
    return merged
