"""Which of a patient's claims can be about the same thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from clintime.patients.claims import Claim
from clintime.patients.concepts.vocabulary import Vocabulary

_TWO_NAMES = re.compile(r"[/+&]|\band\b")


@lru_cache(maxsize=2**16)
def can_be_same(vocabulary: Vocabulary, one: str, other: str) -> bool:
    return one == other or vocabulary.can_be_same(one, other)


@lru_cache(maxsize=2**14)
def _family(vocabulary: Vocabulary, concept: str) -> str:
    return vocabulary.family(concept)


def kindred(claims: Iterable[Claim], vocabulary: Vocabulary) -> list[list[Claim]]:
    """Groups that no episode crosses, each in the order given.

    "Hip fracture" joins the left one and the right one in a group, though they will be two episodes.
    """
    single = list(_one_drug_each(list(claims), vocabulary))
    families: dict[str, list[set[str]]] = defaultdict(list)
    for concept in dict.fromkeys(claim.concept for claim in single):
        groups = families[_family(vocabulary, concept)]
        related = [group for group in groups if any(can_be_same(vocabulary, concept, other) for other in group)]
        groups[:] = [*(group for group in groups if group not in related), {concept}.union(*related)]
    names = {concept: min(group) for groups in families.values() for group in groups for concept in group}
    grouped: dict[str, list[Claim]] = defaultdict(list)
    for claim in single:
        grouped[names[claim.concept]].append(claim)
    return list(grouped.values())


def _one_drug_each(claims: list[Claim], vocabulary: Vocabulary) -> Iterator[Claim]:
    """ "Ceftriaxone/Flagyl" is two drugs if either is also told of without the other. "Pip/taz" never is."""
    concepts = {claim.concept for claim in claims}
    combined = {name: name.split(" and ") for name in concepts if " and " in name and vocabulary.kind(name) == "drug"}
    uses = Counter([*concepts, *(part for parts in combined.values() for part in parts)])
    branded = {
        claim.concept for claim in claims if claim.concept in combined and not _TWO_NAMES.search(claim.event.text)
    }
    apart = {name for name, parts in combined.items() if name not in branded and any(uses[part] > 1 for part in parts)}
    copies: dict[tuple[int, str], Claim] = {}
    for claim in claims:
        if claim.concept not in apart:
            yield claim
            continue
        for part in combined[claim.concept]:
            copies[id(claim), part] = replace(claim, concept=part, original=copies.get((id(claim.original), part)))
            yield copies[id(claim), part]
