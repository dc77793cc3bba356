"""Which of a patient's claims can be about the same thing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.evidence.claim import Claim
from clintime.patients.evidence.traits import traits_of

_TWO_NAMES = re.compile(r"[/+&]|\band\b")


def can_be_same(vocabulary: Vocabulary, one: str, other: str) -> bool:
    return one == other or _can_be_same(vocabulary, one, other)


@lru_cache(maxsize=2**16)
def _can_be_same(vocabulary: Vocabulary, one: str, other: str) -> bool:
    return vocabulary.can_be_same(one, other)


def related_claims(claims: list[Claim], vocabulary: Vocabulary) -> list[list[Claim]]:
    """Groups that no episode crosses, each in the order given. Those with no fact are left out.

    "Hip fracture" joins the left one and the right one in a group, though they will be two episodes.
    """
    claims = list(_one_drug_each(claims, vocabulary))
    families: dict[str, list[set[str]]] = defaultdict(list)
    for concept, family in {claim.concept: claim.traits.family for claim in claims}.items():
        groups = families[family]
        related = [group for group in groups if any(_can_be_same(vocabulary, concept, other) for other in group)]
        groups[:] = [*(group for group in groups if group not in related), {concept}.union(*related)]
    numbers = {
        concept: number
        for number, group in enumerate(group for groups in families.values() for group in groups)
        for concept in group
    }
    grouped: dict[int, list[Claim]] = defaultdict(list)
    for claim in claims:
        grouped[numbers[claim.concept]].append(claim)
    return [group for group in grouped.values() if any(claim.is_fact for claim in group)]


def _one_drug_each(claims: list[Claim], vocabulary: Vocabulary) -> Iterator[Claim]:
    """The words "ceftriaxone/Flagyl" are two drugs if either is also told of without the other, as "pip/taz" is not."""
    combined = [claim for claim in claims if claim.traits.kind == "drug" and " and " in claim.concept]
    parts = {claim.concept: claim.concept.split(" and ") for claim in combined}
    uses = Counter([*{claim.concept for claim in claims}, *(part for each in parts.values() for part in each)])
    branded = {claim.concept for claim in combined if not _TWO_NAMES.search(claim.event.text)}
    apart = {name for name, each in parts.items() if name not in branded and any(uses[part] > 1 for part in each)}
    singles: dict[tuple[Claim | None, str], Claim] = {}
    for claim in claims:
        if claim.concept not in apart:
            yield claim
            continue
        for part in parts[claim.concept]:
            original, traits = singles.get((claim.original, part)), traits_of(vocabulary, part)
            singles[claim, part] = replace(claim, concept=part, traits=traits, original=original)
            yield singles[claim, part]
