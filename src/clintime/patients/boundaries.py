"""Gather the claims that date one start, or one end, and settle on its time."""

from bisect import bisect_left, insort
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from clintime.patients.claims import Claim
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.kinship import can_be_same
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, midnight

_NEIGHBOURS = 4
"""How many boundaries on each side a claim is compared with, which keeps a long history linear."""
_FORGETTING = 0.15
"""A recollection may be off by this share of the time since."""
_MOST_FORGOTTEN = 45 * DAY
_TWO_TELLINGS = 14 * DAY
"""An operation that two notes date this near, with no word of a second, was one."""


@dataclass(slots=True, eq=False)
class Boundary:
    """A start or an end. The first of its claims is the best."""

    claims: list[Claim]
    witness: Claim | None = None
    """For a vague start, the mention from that time which it recalls."""

    @property
    def time(self) -> Bounded:
        return self.claims[0].time


def rank(claim: Claim) -> tuple[bool, int, bool, int, int, int]:
    """Best first: a note from the time beats a recollection, a precise date a vague one, and a verb a bare date."""
    days = claim.time.width // DAY
    return not claim.is_firsthand, days, not claim.is_explicit, claim.lag // DAY, claim.time.width, claim.writing.number


def distance(one: Bounded, other: Bounded) -> int:
    """From the last day of the earlier to the first day of the later; 0 if they share a day."""
    return max(midnight(one.lower) - midnight(other.upper), midnight(other.lower) - midnight(one.upper), 0)


def find_boundaries(claims: Iterable[Claim], vocabulary: Vocabulary) -> list[Boundary]:
    """In the order of time. Each claim joins the nearest boundary that it may be a retelling of."""
    boundaries: list[Boundary] = []
    for claim in sorted(claims, key=rank):
        place = bisect_left(boundaries, claim.time.mode, key=_mode)
        near = boundaries[max(place - _NEIGHBOURS, 0) : place + _NEIGHBOURS]
        fitting = [boundary for boundary in near if _retells(claim, boundary, vocabulary)]
        if fitting:
            min(
                fitting, key=lambda one: (distance(one.time, claim.time), abs(_mode(one) - claim.time.mode))
            ).claims.append(claim)
        else:
            insort(boundaries, Boundary([claim]), key=_mode)
    return boundaries


def _mode(boundary: Boundary) -> int:
    return boundary.time.mode


def _retells(claim: Claim, boundary: Boundary, vocabulary: Vocabulary) -> bool:
    best = boundary.claims[0]
    if not all(can_be_same(vocabulary, claim.concept, other.concept) for other in boundary.claims[:_NEIGHBOURS]):
        return False
    if claim.time.lower <= claim.writing.until < best.time.lower:
        return False  # It cannot recall what had not happened yet.
    apart = distance(claim.time, best.time)
    if not apart:
        return True
    latest = islice(reversed(boundary.claims), _NEIGHBOURS)
    if claim.is_again or claim.nature == "test" or any(other.writing is claim.writing for other in (best, *latest)):
        return False
    if claim.nature == "procedure" and claim.lag >= DAY and not best.is_again and apart <= _TWO_TELLINGS:
        return True
    return not claim.is_firsthand and apart <= slack(claim)


def slack(claim: Claim) -> int:
    """How far a recollection may be off."""
    return max(min(int(_FORGETTING * claim.lag), _MOST_FORGOTTEN), min(claim.time.width, claim.lag) // 2, DAY)


def find_witnesses(starts: Iterable[Boundary], claims: Iterable[Claim], vocabulary: Vocabulary) -> None:
    """ "Pneumonia in 2019" recalls the one that a note of February 2019 tells of, though that gives it no date."""
    vague = [start for start in starts if start.time.width > 2 * DAY and not start.claims[0].is_again]
    current = (claim for claim in claims if claim.event.is_fact and not claim.is_reference and _is_current(claim))
    witnesses = sorted(current, key=_seen) if vague else []
    for start in vague:
        told = start.claims[0]
        places = (bisect_left(witnesses, told.time.lower - margin, key=_seen) for margin in (0, slack(told)))
        for claim in (claim for place in places for claim in witnesses[place : place + _NEIGHBOURS]):
            is_earlier = claim.writing.until < told.writing.since and _seen(claim) <= told.time.upper + slack(told)
            if is_earlier and can_be_same(vocabulary, claim.concept, told.concept):
                start.witness = claim
                break


def _is_current(claim: Claim) -> bool:
    start = claim.guessed_start
    return claim.says in ("present", "mentioned") and bool(start and start.mode >= claim.writing.since - _TWO_TELLINGS)


def _seen(claim: Claim) -> int:
    return claim.time.mode


def settle(claims: list[Claim], what: str, warnings: list[str]) -> Bounded:
    """The time of the first claim. Its bounds take in each other note that contradicts it, unless that one is vaguer.

    So "in May" does not blur an operation that its own note puts on 7 June, but "on 9 June" does.
    """
    best = claims[0]
    lower, upper, named = best.time.lower, best.time.upper, {best.writing.id}
    for other in claims[1:]:
        if other.writing.id in named or not distance(other.time, best.time):
            continue
        named.add(other.writing.id)
        warnings.append(f"notes {best.writing.id} and {other.writing.id} disagree on when {best.concept!r} {what}")
        if other.time.width <= 2 * max(best.time.width, DAY):
            lower, upper = min(lower, other.time.lower), max(upper, other.time.upper)
    return Bounded(best.time.mode, lower, upper)
