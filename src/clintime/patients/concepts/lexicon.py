"""The terms of `lists/` and of a site, and the splitting of a phrase into them. `lists/README.md` has their form."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from clintime.patients.concepts.synonyms import Synonym
from clintime.patients.concepts.table import look_up
from clintime.patients.concepts.words import key_of, keys_of, respellings, word_key

LISTS = Path(__file__).with_name("lists")
TERM_LISTS = ("drugs.txt", "problems.txt", "procedures.txt", "tests.txt", "qualifiers.txt")
CONCEPT_KINDS = frozenset("drug disease finding procedure therapy device test encounter unknown".split())
"""`unknown` is that of a site's own concept."""
PLACES = frozenset(("side", "site"))
QUALIFIERS = PLACES | {"qualifier"}


@dataclass(slots=True)
class Term:
    name: str
    kind: str
    """One of `CONCEPT_KINDS`, or what the word does in a phrase, such as `site`, `filler` or `preposition`."""
    detail: str | None = None
    """A concept's course, or what a qualifier tells, such as `approach`."""
    parents: tuple[str, ...] | None = None
    """None where the end of its name says what it is a kind of."""
    classes: tuple[str, ...] = ()
    """Further parents, from its section."""
    is_class: bool = False
    """Whether it is too wide for a mention of it to stand for a mention of a member: antibiotic, cancer."""
    code: str | None = None
    synonyms: Sequence[str] = ()


class Segment:
    """A run of words that is one term, or a single word that is none."""

    __slots__ = ("is_concept", "kind", "name", "stands_alone", "term", "words")

    def __init__(self, words: tuple[str, ...], term: Term | None = None, stands_alone: bool = False) -> None:
        self.words, self.term = words, term
        self.name = term.name if term else " ".join(words)
        self.kind = term.kind if term else None
        self.is_concept = self.kind in CONCEPT_KINDS
        self.stands_alone = stands_alone
        """Whether the words mean the term only by themselves: "depression", but not in "ST depression"."""

    @property
    def is_specific(self) -> bool:
        return self.is_concept and not (self.term and self.term.is_class)


class Lexicon:
    """It reads the lists on first use."""

    def __init__(self, synonyms: Sequence[Synonym] = ()) -> None:
        self._synonyms = synonyms

    @cached_property
    def site(self) -> dict[str, Term]:
        """The site's terms and concepts, by key. Each is like the built-in term that it names or renames."""
        site = {}
        for term, concept, _ in self._synonyms:
            like = _built_in()[0].get(key_of(concept)) or _built_in()[0].get(key_of(term))
            is_alike = like and like.kind in CONCEPT_KINDS
            site[key_of(term)] = replace(like, name=concept) if like and is_alike else Term(concept, "unknown")
        return {key_of(term.name): term for term in site.values()} | site

    @cached_property
    def terms(self) -> dict[str, Term]:
        return _built_in()[0] | self.site if self.site else _built_in()[0]

    @cached_property
    def _longest(self) -> dict[str, int]:
        """How many words the longest term has that ends in a word."""
        return {
            key.rpartition(" ")[2]: key.count(" ") + 1 for key in sorted(self.terms, key=lambda key: key.count(" "))
        }

    @cached_property
    def long_words(self) -> frozenset[str]:
        """The words that a slip of the pen may be mended to."""
        names = {term.name for term in self.terms.values() if term.kind in ("drug", "disease", "procedure")}
        return frozenset(word for name in names for word in name.split() if len(word) >= 7)

    def intended(self, word: str) -> frozenset[str]:
        """The listed words that this one may be a slip for."""
        return self.long_words.intersection(respellings(word)) if (word[:2], word[-1]) in self._ends else frozenset()

    @cached_property
    def _ends(self) -> frozenset[tuple[str, str]]:
        """No slip changes the first two letters, and only a swap the last, so these rule most words out at once."""
        return frozenset((word[:2], letter) for word in self.long_words for letter in word[-2:])

    def segments(self, words: Sequence[str]) -> list[Segment]:
        """The longest terms, from the right, where an English phrase has its head."""
        keys, found, end = list(map(word_key, words)), [], len(words)
        while end:
            for start in range(max(0, end - self._longest.get(keys[end - 1], 1)), end):
                if term := self.terms.get(key := " ".join(keys[start:end])):
                    is_alone = key in _built_in()[1] and key not in self.site
                    found.append(Segment(tuple(words[start:end]), term, is_alone))
                    break
            else:
                found.append(Segment((words[start],)))
            end = start
        return found[::-1]

    def with_drugs(self, segments: Sequence[Segment]) -> list[Segment]:
        """Unknown words that the compiled table has as drugs become terms."""
        return [segment if segment.term else self._drug(segment) for segment in segments]

    def _drug(self, segment: Segment) -> Segment:
        entry = look_up(word_key(segment.words[0]))
        if not entry or entry.kind != "drug":
            return segment
        name = entry.name or segment.words[0]
        return Segment(segment.words, self.terms.get(key_of(name)) or Term(name, "drug", parents=()))


BUILT_IN = Lexicon()


def listed_terms() -> Iterator[Term]:
    """A synonym or a name that stands alone still has its `!` in `synonyms`, whose first is the name."""
    for file in TERM_LISTS:
        kind, detail, classes = "", None, _names("")
        for line in (LISTS / file).read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                heading, _, above = line.strip("[]").partition(" < ")
                kind, _, said = heading.partition(" ")
                detail, classes = said or None, _names(above.lower())
            elif line and not line.startswith("#"):
                for entry in line.split("; "):
                    left, _, others = entry.partition(" = ")
                    left, has_parents, parents = left.partition(" <")
                    name, _, code = left.lstrip("*").partition(" [")
                    yield Term(
                        name.rstrip("!").lower(),
                        kind,
                        detail,
                        _names(parents.lower()) if has_parents else None,
                        classes,
                        entry[0] == "*",
                        code.rstrip("]") or None,
                        (name, *_names(others)),
                    )


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.strip().split(", ")) if listed else ()


@cache
def _built_in() -> tuple[dict[str, Term], frozenset[str]]:
    """The terms by the keys of all their synonyms, and the keys that stand alone."""
    pairs = [(synonym, term) for term in listed_terms() for synonym in term.synonyms]
    keyed = list(zip(keys_of(synonym for synonym, _ in pairs), pairs, strict=True))
    return {key: term for key, (_, term) in keyed}, frozenset(key for key, (text, _) in keyed if text[-1] == "!")
