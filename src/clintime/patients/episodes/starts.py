"""When an episode began: the best date that a note states, or else a guess that fits all of them."""

from bisect import bisect_left
from collections.abc import Sequence

from clintime.patients.episodes.boundaries import Boundary, Conflict, rank, settle
from clintime.patients.episodes.chain import Chain
from clintime.patients.evidence.claim import Claim, is_vague
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, YEAR, midnight

_BEGAN = "when {} began"


def between(first: int, last: int) -> Bounded:
    return Bounded((first + last) // 2, first, last)


def stated_start(chain: Chain, conflicts: list[Conflict]) -> Bounded | None:
    """The earliest date that is told. A later one only says when it was seen, unless it too says that it began."""
    if not chain.starts:
        return None
    first, *later = chain.starts
    if first.recalled and not chain.course.is_single:
        # The note from the time knows better, even by its guess.
        exact = next((start for start in later if start.claims[0].is_firsthand), None)
        return settle(exact.claims, _BEGAN, conflicts) if exact else None
    seen = next((claim for claim in chain.claims if claim.says == "present"), None)
    if seen and first.time.lower > seen.time.upper + DAY:
        return _start_after_it_was_seen(chain, seen, conflicts)
    rivals = [start for start in later if _contradicts(start, first, chain)]
    claims = (
        sorted((claim for start in (first, *rivals) for claim in start.claims), key=rank) if rivals else first.claims
    )
    start = settle(claims, _BEGAN, conflicts)
    if seen and not rivals and is_vague(start) and start.lower < seen.time.upper < start.mode:
        return between(start.lower, seen.time.upper)  # "Started in March" is no later than the list of 5 March.
    return start


def _start_after_it_was_seen(chain: Chain, seen: Claim, conflicts: list[Conflict]) -> Bounded | None:
    """Only a verb makes such a date the start. If an earlier list had the drug, the two notes disagree."""
    told = next((claim for start in chain.starts for claim in start.claims if claim.is_explicit and claim.is_new), None)
    if not told or (chain.nature == "illness" and not chain.course.is_single):
        return None
    if told.note is seen.note or (chain.nature == "treatment" and not seen.is_explicit):
        return told.time
    conflicts.append(Conflict(seen.note.id, told.note.id, _BEGAN))
    guess = seen.guessed_start or seen.time
    mode = min(guess.mode, seen.time.mode)
    return Bounded(mode, min(guess.lower, mode), told.time.upper)


def _contradicts(later: Boundary, first: Boundary, chain: Chain) -> bool:
    if chain.nature == "treatment":
        return all(any(one.is_new and not one.is_again for one in start.claims) for start in (first, later))
    if chain.nature == "illness":
        # "Diabetes since 2010" and "diagnosed in 2015", but not "glucose high today".
        return chain.course.is_single and not later.claims[0].is_firsthand
    return True


def estimated_start(chain: Chain, claims: list[Claim], omissions: Sequence[int]) -> Bounded:
    """The guess of the note that first told of it, kept between what was over before and the first word of it.

    `omissions` are the times, in order, of the full lists of medicines that do not have it.
    """
    facts = [claim for claim in claims if claim.is_fact] or claims
    first = min(facts, key=lambda claim: (claim.note.number, claim.is_listed)) if len(facts) > 1 else facts[0]
    latest = min(first.note.today.upper, chain.ends[0].time.mode) if chain.ends else first.note.today.upper
    if any(claim.says != "mentioned" for claim in facts):
        latest = min(latest, midnight(chain.first) + DAY - 1)
    limits = [first.note.born, _over_by(chain.previous)]
    if omissions and (place := bisect_left(omissions, midnight(latest))):
        limits.append(omissions[place - 1])
    earliest = max((limit for limit in limits if limit is not None and limit < latest), default=None)
    guess = first.guessed_start or Bounded(latest, latest - YEAR, latest)
    if earliest is not None and guess.mode < earliest:
        is_news = chain.previous is not None and earliest < first.note.since <= latest
        return Bounded(first.note.since, earliest, latest) if is_news else between(earliest, latest)
    mode = min(guess.mode, latest)
    lower = guess.lower if mode == guess.mode else min(guess.lower, mode - HOUR)
    return Bounded(mode, lower if earliest is None else max(lower, earliest), min(guess.upper, latest))


def _over_by(chain: Chain | None) -> int | None:
    if chain is None:
        return None
    return chain.ends[0].time.upper if chain.ends else chain.absence.time.mode if chain.absence else chain.last
