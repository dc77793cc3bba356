"""What the merge needs to know of a concept, looked up once."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from clintime.dates.operations import find_operations
from clintime.document.layout import Layout
from clintime.document.note import Code
from clintime.patients.concepts.vocabulary import Vocabulary

Nature = Literal["treatment", "illness", "procedure", "test"]
"""A treatment lasts until it is stopped. A procedure, or any other happening, is soon over."""

_NATURES: dict[str | None, Nature] = {
    **dict.fromkeys(("drug", "therapy", "device"), "treatment"),
    **dict.fromkeys(("disease", "finding"), "illness"),
    **dict.fromkeys(("procedure", "encounter", "action"), "procedure"),
    "test": "test",
}
_GIVEN_BRIEFLY = ("antibiotic", "anesthetic", "thrombolysis", "vasopressor", "vaccine")
_ATTACK = re.compile(r"(?:seizure|convulsion|fall|syncope|arrest|overdose|attempt|hypoglycemia|anaphylaxis|attack)$")


@dataclass(frozen=True, slots=True)
class Traits:
    kind: str | None
    course: str | None
    family: str
    codes: tuple[Code, ...]
    nature: Nature | None
    """None if the vocabulary does not know it."""
    is_operation: bool
    """Deliveries too, since postpartum days count from them."""
    is_action: bool
    """Whether it only tells of another event, as "stopped" does. A diagnosis is an event in its own right."""
    is_given_briefly: bool
    is_attack: bool
    """Whether two on different days are two, as with seizures."""


@lru_cache(maxsize=2**15)
def traits_of(vocabulary: Vocabulary, concept: str) -> Traits:
    kind, action = vocabulary.kind(concept), vocabulary.action(concept)
    is_operation = kind in ("procedure", None) and any(
        found.kind != "procedure" for found in find_operations(Layout(concept))
    )
    is_given_briefly = kind == "drug" and any(vocabulary.matches(group, concept) for group in _GIVEN_BRIEFLY)
    return Traits(
        kind,
        vocabulary.course(concept),
        vocabulary.family(concept),
        vocabulary.codes(concept),
        _NATURES.get(kind),
        is_operation or (kind == "procedure" and vocabulary.matches("surgery", concept)),
        bool(action and action[0] != "diagnosis"),
        is_given_briefly and not vocabulary.matches("antituberculous drug", concept),
        bool(_ATTACK.search(concept)),
    )
