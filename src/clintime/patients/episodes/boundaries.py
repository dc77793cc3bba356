"""Gather the claims that date one start, or one end, and settle on its time."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.episodes.related import can_be_same
from clintime.patients.evidence.claim import Claim, is_vague
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, midnight

_NEIGHBOURS = 4
"""How many boundaries on each side a claim is compared with, which keeps a long history linear."""
_FORGETTING = 0.15
"""A recollection may be off by this share of the time since."""
_MOST_FORGOTTEN = 45 * DAY
_A_FORTNIGHT = 14 * DAY


@dataclass(slots=True, eq=False)
class Boundary:
    """A start or an end. The first of its claims is the best."""

    claims: list[Claim]
    recalled: Claim | None = None
    """For a vague start, the undated mention from that time which it recalls."""

    @property
    def time(self) -> Bounded:
        return self.claims[0].time

    @property
    def is_again(self) -> bool:
        return any(claim.is_again for claim in self.claims)


class Conflict(NamedTuple):
    """Two notes that contradict each other. The first is believed."""

    believed: str
    doubted: str
    about: str
    """What follows "disagree on", with `{}` for the episode."""


def rank(claim: Claim) -> tuple[bool, int, bool, int, int, int]:
    """Best first: a note from the time beats a recollection, a precise date a vague one, and a verb a bare date."""
    width = claim.time.width
    return not claim.is_firsthand, width // DAY, not claim.is_explicit, claim.lag // DAY, width, claim.note.number


def distance(one: Bounded, other: Bounded) -> int:
    """From the last day of the earlier to the first day of the later; 0 if they share a day."""
    return max(midnight(one.lower) - midnight(other.upper), midnight(other.lower) - midnight(one.upper), 0)


def find_boundaries(claims: list[Claim], vocabulary: Vocabulary) -> list[Boundary]:
    """In the order of time. Each claim joins the nearest boundary that it may be a retelling of."""
    if len(claims) == 1:
        return [Boundary([claims[0]])]
    boundaries: list[Boundary] = []
    for claim in sorted(claims, key=rank):
        time = claim.time
        place = bisect_left(boundaries, time.mode, key=_mode)
        near = boundaries[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
        if fitting := [boundary for boundary in near if _retells(claim, boundary, vocabulary)]:
            min(fitting, key=lambda one: (distance(one.time, time), abs(_mode(one) - time.mode))).claims.append(claim)
        else:
            insort(boundaries, Boundary([claim]), key=_mode)
    return boundaries


def _mode(told: Boundary | Claim) -> int:
    return told.time.mode


def _retells(claim: Claim, boundary: Boundary, vocabulary: Vocabulary) -> bool:
    best, apart = boundary.claims[0], distance(claim.time, boundary.time)
    if claim.time.lower <= claim.note.until < best.time.lower:
        return False  # It cannot recall what had not happened yet.
    if apart:
        is_the_same_note = any(other.note is claim.note for other in (best, *boundary.claims[-_NEIGHBOURS:]))
        if claim.is_again or claim.nature == "test" or is_the_same_note:
            return False
        # An operation that two notes date within a fortnight, with no word of a second, was one.
        is_one_operation = claim.traits.is_operation and claim.lag > 0 and not best.is_again and apart <= _A_FORTNIGHT
        if not is_one_operation and (claim.is_firsthand or apart > _slack(claim)):
            return False
    return all(can_be_same(vocabulary, claim.concept, other.concept) for other in boundary.claims[:_NEIGHBOURS])


def _slack(claim: Claim) -> int:
    """How far a recollection may be off."""
    return max(min(int(_FORGETTING * claim.lag), _MOST_FORGOTTEN), min(claim.time.width, claim.lag) // 2, DAY)


def find_recalled(starts: Iterable[Boundary], claims: Iterable[Claim], vocabulary: Vocabulary) -> None:
    """A later "pneumonia in 2019" recalls the one that a note of February 2019 tells of, though with no date."""
    vague = [start for start in starts if is_vague(start.time) and not start.is_again]
    current = sorted(filter(_is_current, claims), key=_mode) if vague else []
    for start in vague:
        told, slack = start.claims[0], _slack(start.claims[0])
        places = (bisect_left(current, told.time.lower - margin, key=_mode) for margin in (0, slack))
        for claim in (claim for place in places for claim in current[place : place + _NEIGHBOURS]):
            is_earlier = claim.note.until < told.note.since and claim.time.mode <= told.time.upper + slack
            if is_earlier and can_be_same(vocabulary, claim.concept, told.concept):
                start.recalled = claim
                break


def _is_current(claim: Claim) -> bool:
    guess = claim.guessed_start
    is_undated = claim.says in ("present", "mentioned") and not claim.is_reference
    return is_undated and guess is not None and guess.mode >= claim.note.since - _A_FORTNIGHT


def settle(claims: list[Claim], about: str, conflicts: list[Conflict]) -> Bounded:
    """The time of the first claim. Its bounds take in each other note that contradicts it, unless that one is vaguer.

    So "in May" does not blur an operation that its own note puts on 7 June, but "on 9 June" does.
    """
    best = claims[0]
    time, named = best.time, {best.note}
    for other in claims[1:]:
        if other.note in named or not distance(other.time, best.time):
            continue
        named.add(other.note)
        conflicts.append(Conflict(best.note.id, other.note.id, about))
        if other.time.width <= 2 * max(best.time.width, DAY):
            time = Bounded(time.mode, min(time.lower, other.time.lower), max(time.upper, other.time.upper))
    return time
