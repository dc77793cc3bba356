"""Sort the claims about one thing into episodes, by going through them in the order of time.

A start opens a chain, word that it goes on extends it, and an end closes it. Undated mentions join last.
"""

from bisect import bisect_right
from collections.abc import Iterable
from itertools import pairwise

from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.episodes import sameness
from clintime.patients.episodes.boundaries import Boundary, distance, find_boundaries, find_recalled
from clintime.patients.episodes.chain import Chain, course_of
from clintime.patients.episodes.related import can_be_same
from clintime.patients.evidence.claim import Claim
from clintime.patients.evidence.claiming import RECENT
from clintime.patients.evidence.traits import Nature
from clintime.time.minutes import DAY, midnight

_LOOK_BACK = 12
"""How many earlier chains a claim is compared with, which keeps a long history linear."""


def find_chains(claims: list[Claim], nature: Nature, vocabulary: Vocabulary) -> list[Chain]:
    """`claims` are in the order in which they were written. The chains are in the order of time."""
    chainer = _Chainer(nature, vocabulary)
    fresh = [claim for claim in claims if not claim.original]
    if nature == "treatment":
        _pass_over_changes_of_dose(fresh)
    for step in _steps(fresh, nature, vocabulary):
        chainer.take(step)
    for claim in fresh:
        if claim.says == "mentioned":
            chainer.attach(claim)
    for claim in fresh:
        if claim.says == "ruled out":
            chainer.rule_out(claim)
    if len(fresh) < len(claims):
        chain_of = {claim: chain for chain in chainer.chains for claim in chain.claims}
        for claim in claims:
            if claim.original and (chain := chain_of.get(claim.original)):
                chain.claims.append(claim)
    return [chain for chain in chainer.chains if any(claim.is_fact for claim in chain.claims)]


def _pass_over_changes_of_dose(claims: list[Claim]) -> None:
    """The words "stop lisinopril 10 mg and start lisinopril 20 mg" interrupt nothing."""
    for stop, start in pairwise(claims):
        is_a_pair = stop.note is start.note and (stop.says, start.says) == ("ended", "began")
        if is_a_pair and not start.is_again and stop.event is not start.event and not distance(stop.time, start.time):
            stop.says = start.says = "present"
            start.is_new = False


def _steps(claims: list[Claim], nature: Nature, vocabulary: Vocabulary) -> list[Boundary]:
    steps = [Boundary([claim]) for claim in claims if claim.says in ("present", "absent", "not found")]
    # What a summary tells of its own stay may be ended or continued by a later note, so it cannot wait.
    steps += [Boundary([claim]) for claim in claims if claim.says == "mentioned" and _is_of_its_stay(claim)]
    if began := [claim for claim in claims if claim.says == "began"]:
        steps += (starts := find_boundaries(began, vocabulary))
        if nature != "treatment" and len(began) < len(claims):
            find_recalled(starts, claims, vocabulary)
    if ended := [claim for claim in claims if claim.says == "ended"]:
        steps += find_boundaries(ended, vocabulary)
    return sorted(steps, key=_order) if len(steps) > 1 else steps


def _is_of_its_stay(claim: Claim) -> bool:
    guess, is_lasting = claim.guessed_start, claim.nature in ("treatment", "illness")
    return is_lasting and not claim.is_reference and guess is not None and guess.mode >= claim.note.since - RECENT


def _order(step: Boundary) -> tuple[int, int, int]:
    """By day. On one day a start comes first and an end last, but for a restart, which follows that."""
    claim, time = step.claims[0], step.time
    if step.recalled:
        return midnight(step.recalled.time.mode), 2, 0
    if claim.says == "began":
        return midnight(time.mode), 3 if claim.nature == "treatment" and step.is_again else 0, time.mode
    if claim.says == "ended":
        # "Stopped in March" may follow the list of 20 March.
        return midnight(min(time.upper, max(claim.note.until, time.mode))), 2, time.mode
    if claim.says == "mentioned":
        return midnight(time.mode), 4, time.mode
    # In "held, and later resumed", both are as of the note's day, and the text has their order.
    return midnight(time.mode), 2 if claim.says != "present" and not claim.note.is_summary else 1, time.mode


class _Chainer:
    def __init__(self, nature: Nature, vocabulary: Vocabulary) -> None:
        self.chains: list[Chain] = []
        self._nature, self._vocabulary = nature, vocabulary
        self._placed: set[Claim] = set()
        self._over: set[Claim] = set()
        self._begun: dict[tuple[int, str], Chain] = {}

    def take(self, step: Boundary) -> None:
        claim = step.claims[0]
        chain = self._latest(claim, len(self.chains))
        if claim.says == "began":
            self._begin(step, chain)
        elif claim.says == "present":
            self._go_on(claim, chain)
        elif claim.says == "ended":
            self._end(step, chain)
        elif claim.says == "mentioned":
            self.attach(claim)
        elif claim.says == "not found" and chain and sameness.was_a_first_impression(chain, claim):
            chain.ruled_out_by = claim
        else:
            # In "had it in February, since resolved", that episode is over, whatever has begun since.
            self._be_over(claim, self._begun.get((claim.note.number, claim.event.id), chain))

    def _begin(self, step: Boundary, chain: Chain | None) -> None:
        minute = (step.recalled or step).time.mode
        if not chain or not sameness.is_its_start(step, chain):
            chain = self._open(step.claims[0], minute, chain)
        chain.starts.append(step)
        self._begun |= {(claim.note.number, claim.event.id): chain for claim in step.claims}
        chain.last = max(chain.last, minute)
        chain.add(*step.claims)

    def _go_on(self, claim: Claim, chain: Chain | None) -> None:
        minute = claim.time.mode
        if chain and sameness.is_prophylaxis(claim, chain):
            chain.is_long_term = True
        if chain and sameness.continues(claim, chain):
            # A list that was copied forward does not outlast the course's planned end.
            if not (claim.is_repeated and chain.planned_end is not None and minute > chain.planned_end):
                chain.last = max(chain.last, minute)
            chain.absence = None
        elif not chain or sameness.opens_another(claim, chain):
            chain = self._open(claim, minute, chain)
        else:
            claim.says = "mentioned"
            self._placed.add(claim)
        chain.add(claim)

    def _end(self, step: Boundary, chain: Chain | None) -> None:
        if not chain or not sameness.is_its_end(step, chain):
            if not any(claim.is_fact for claim in step.claims):
                return
            chain = self._open(step.claims[0], step.time.mode, chain)
        chain.absence = None
        chain.ends.append(step)
        chain.add(*step.claims)

    def _be_over(self, claim: Claim, chain: Chain | None) -> None:
        if claim.is_fact and (not chain or sameness.is_of_a_later_course(claim, chain)):
            claim.says = "mentioned"  # "Pneumonia, resolved" is the first word of it.
            self._over.add(claim)
        elif chain and sameness.closes(claim, chain):
            chain.absence = claim
            chain.add(claim)
        elif chain and claim.is_fact:
            chain.add(claim)

    def attach(self, claim: Claim) -> None:
        """A mention with no time is of the latest episode, unless it is news of its own stay or day."""
        if claim in self._placed:
            return
        self._placed.add(claim)
        place = bisect_right(self.chains, claim.note.until + DAY, key=_first)
        chain = self._latest(claim, place)
        following = None if chain else self._fitting(claim, self.chains[place : place + _LOOK_BACK])
        if following and sameness.precedes(claim, following):
            chain = following
        elif not chain or sameness.is_news(claim, chain):
            guess = claim.guessed_start
            chain = self._open(claim, min(guess.mode, claim.note.until) if guess else claim.time.mode, chain)
        if claim in self._over and not chain.is_closed and chain.last <= claim.time.mode:
            chain.absence = claim
        chain.add(claim)

    def rule_out(self, claim: Claim) -> None:
        chain = self._latest(claim, bisect_right(self.chains, claim.note.until, key=_first))
        if chain and sameness.takes_back(claim, chain):
            chain.ruled_out_by = claim

    def _latest(self, claim: Claim, count: int) -> Chain | None:
        """The last of the first `count` chains that the claim can be about."""
        return self._fitting(claim, reversed(self.chains[max(count - _LOOK_BACK, 0) : count]))

    def _fitting(self, claim: Claim, chains: Iterable[Chain]) -> Chain | None:
        for chain in chains:
            if all(can_be_same(self._vocabulary, claim.concept, concept) for concept in chain.concepts):
                return chain
        return None

    def _open(self, claim: Claim, minute: int, previous: Chain | None) -> Chain:
        chain = Chain(self._nature, course_of(claim, self._nature), minute, minute, previous)
        if previous and not previous.following:
            previous.following = chain
        self.chains.insert(bisect_right(self.chains, minute, key=_first), chain)
        return chain


def _first(chain: Chain) -> int:
    return chain.first
