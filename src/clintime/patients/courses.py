"""How each kind of thing runs: how long it may go unmentioned and still be the same episode."""

import re
from dataclasses import dataclass

from clintime.patients.claims import Claim
from clintime.patients.clauses import Nature
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.reading import names_an_operation
from clintime.time.minutes import DAY

_GIVEN_BRIEFLY = ("antibiotic", "anesthetic", "thrombolysis", "vasopressor", "vaccine")
_FLARE = re.compile(r"attack|flare|episode|exacerbation", re.IGNORECASE)
_ATTACK = re.compile(r"(?:seizure|convulsion|fall|syncope|arrest|overdose|attempt|hypoglycemia|anaphylaxis|attack)$")


@dataclass(frozen=True, slots=True)
class Course:
    silence: int
    """After so long with no word of it, it is taken to be over."""
    usual: int
    """How long it goes on after it was last heard of, where no model has guessed."""
    is_single: bool = False
    """Whether all mentions are of one episode, as for diabetes or an appendectomy."""
    may_be_long_term: bool = False
    """Whether it goes on until it is stopped, once it is on a list of medicines or prescribed in a clinic."""


def course_of(claim: Claim, nature: Nature, vocabulary: Vocabulary) -> Course:
    concept = claim.concept
    known = vocabulary.course(concept)
    if known == "once" or (known == "chronic" and nature == "illness" and not _FLARE.search(claim.event.text)):
        return Course(0, 0, is_single=True)
    if nature == "test":
        return Course(0, 0)
    if nature == "procedure":
        return Course(DAY if names_an_operation(concept) or vocabulary.kind(concept) == "procedure" else 0, 0)
    if nature == "treatment":
        is_brief = any(vocabulary.matches(group, concept) for group in _GIVEN_BRIEFLY)
        return Course(14 * DAY, 3 * DAY, may_be_long_term=not is_brief)
    if _ATTACK.search(concept):
        return Course(DAY, 0)
    return Course(14 * DAY if vocabulary.kind(concept) == "finding" else 42 * DAY, 7 * DAY)
