"""A chain of claims about one occurrence: an episode in the making."""

import re
from dataclasses import dataclass, field

from clintime.patients.episodes.boundaries import Boundary
from clintime.patients.evidence.claim import Claim
from clintime.patients.evidence.traits import Nature
from clintime.time.minutes import DAY, midnight

_FLARE = re.compile(r"attack|flare|episode|exacerbation", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Course:
    """How a kind of thing runs."""

    silence: int
    """After so long with no word of it, it is taken to be over."""
    usual: int = 0
    """How long it goes on after it was last heard of, where the model's guess is of no use."""
    is_single: bool = False
    """Whether all mentions are of one episode, as for diabetes or an appendectomy."""
    may_be_long_term: bool = False
    """Whether it goes on until it is stopped, once it is on a list of medicines or prescribed in a clinic."""
    may_linger: bool = False
    """Whether it may pass or may stay, as atrial fibrillation does. Undated mentions are then of one episode."""


SINGLE = Course(0, is_single=True)
ONE_DAY = Course(0)
OPERATION_OR_ATTACK = Course(DAY)
SHORT_TREATMENT = Course(14 * DAY, 3 * DAY)
TREATMENT = Course(14 * DAY, 3 * DAY, may_be_long_term=True)
FINDING = Course(14 * DAY, 7 * DAY)
DISEASE = Course(42 * DAY, 7 * DAY)
LINGERING_DISEASE = Course(42 * DAY, 7 * DAY, may_linger=True)
DISEASES = (DISEASE, LINGERING_DISEASE)


def course_of(claim: Claim, nature: Nature) -> Course:
    traits = claim.traits
    if traits.course == "once":
        return SINGLE
    if nature == "treatment":
        return SHORT_TREATMENT if traits.is_given_briefly else TREATMENT
    if nature != "illness":
        is_known = nature == "procedure" and (traits.is_operation or traits.kind == "procedure")
        return OPERATION_OR_ATTACK if is_known else ONE_DAY
    if traits.course == "chronic" and not _FLARE.search(claim.event.text):
        return SINGLE
    if traits.is_attack or traits.kind == "finding":
        return OPERATION_OR_ATTACK if traits.is_attack else FINDING
    return LINGERING_DISEASE if traits.kind == "disease" and traits.course is None else DISEASE


@dataclass(slots=True, eq=False)
class Chain:
    nature: Nature
    course: Course
    first: int
    """The first minute at which it is known to have been going on; likewise the last."""
    last: int
    previous: "Chain | None"
    following: "Chain | None" = None
    claims: list[Claim] = field(default_factory=list)
    concepts: set[str] = field(default_factory=set)
    starts: list[Boundary] = field(default_factory=list)
    ends: list[Boundary] = field(default_factory=list)
    absence: Claim | None = None
    """The first word that it was over, with no date for the end."""
    planned_end: int | None = None
    is_long_term: bool = False
    ruled_out_by: Claim | None = None

    @property
    def is_closed(self) -> bool:
        return bool(self.ends or self.absence)

    @property
    def closing(self) -> list[Claim]:
        """The claims that ended it."""
        return self.ends[0].claims if self.ends else [self.absence] if self.absence else []

    @property
    def was_called_recurrent(self) -> bool:
        """If so, calling it that again starts nothing."""
        return any(claim.is_again for claim in self.claims[:3])

    def add(self, *claims: Claim) -> None:
        self.claims += claims
        for claim in claims:
            self.concepts.add(claim.concept)
            if claim.is_repeated:
                continue
            if claim.is_fact and claim.says in ("began", "present"):
                self.ruled_out_by = None
            if self.course.may_be_long_term and not self.is_long_term:
                self.is_long_term = _shows_long_term_use(claim)
            if claim.planned_end is not None:
                self.planned_end = claim.planned_end
            elif claim.length:
                self.planned_end = (claim.time.mode if claim.says == "began" else self.first) + claim.length

    def may_last_until(self, minute: int, claim: Claim) -> bool:
        """Whether it may still be going on then, as the claim's note sees it, if nothing has ended it."""
        if self.planned_end is not None and self.planned_end >= self.last:
            return minute <= self.planned_end + max((self.planned_end - self.first) // 2, 3 * DAY)
        is_one_stay = claim.note.admitted is not None and claim.note.since <= self.last
        if self.is_long_term or (is_one_stay and self.course.silence > DAY):
            return True
        return midnight(minute) - midnight(self.last) <= self.course.silence


def _shows_long_term_use(claim: Claim) -> bool:
    """A drug that is only heard of in hospital may have been given for a day."""
    note = claim.note
    if claim.says not in ("began", "present"):
        return False
    in_hospital = note.admitted is not None and not note.is_summary and claim.time.mode >= note.since
    return claim.is_listed or (claim.is_explicit and not in_hospital) or claim.lag > 30 * DAY
