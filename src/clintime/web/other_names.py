"""The other names of a page's concepts, so that its search finds "Lasix" by "furosemide" and by "diuretic"."""

from collections.abc import Iterable
from functools import lru_cache

from clintime.patients.concepts.lexicon import Lexicon, Term
from clintime.patients.concepts.vocabulary import load_vocabulary
from clintime.patients.concepts.words import key_of


def other_names(concepts: Iterable[str | None]) -> list[tuple[str, tuple[str, ...]]]:
    """Pairs and not a mapping, since a concept is a note's words and may be "constructor" to JavaScript."""
    return [(concept, _names(concept)) for concept in dict.fromkeys(concepts) if concept]


@lru_cache(maxsize=2**14)
def _names(concept: str) -> tuple[str, ...]:
    """Its own synonyms, and those of all that it is a kind of."""
    terms, vocabulary = Lexicon().terms, load_vocabulary()
    found: dict[str, Term] = {}
    waiting = [concept]
    for name in waiting:  # The list grows as parents are found.
        words = name.split()
        # "Left hip fracture" is not listed, but "hip fracture" and "fracture" are.
        for term in filter(None, (terms.get(key_of(" ".join(words[at:]))) for at in range(len(words)))):
            if term.name not in found and vocabulary.matches(term.name, concept):
                found[term.name] = term
                waiting += [term.name, *(term.parents or ()), *term.classes]
    return tuple(dict.fromkeys(name for term in found.values() for name in (term.name, *term.synonyms)))
