"""Give an episode its start and end, from the best evidence that its claims hold."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from typing import NamedTuple

from clintime.patients.boundaries import distance, rank, settle
from clintime.patients.claims import Claim
from clintime.patients.clauses import Nature
from clintime.patients.threads import Thread
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, YEAR, midnight

_FURTHER = 4
"""The upper bound of an open end lies this many times as far beyond its mode as the last word lies before it."""
_USUAL_LENGTH = 2 * HOUR


class Span(NamedTuple):
    start: Bounded
    end: Bounded
    stated: bool
    open: bool


@dataclass(frozen=True, slots=True)
class Limits:
    """What the rest of the patient's notes say of when a thing can have been."""

    born: int | None
    last_note: int
    omissions: list[int]
    """The times, in order, of the full lists of medicines that do not have it."""


def time_thread(thread: Thread, nature: Nature, limits: Limits, warnings: list[str]) -> Span:
    """In epoch minutes."""
    claims = [claim for claim in thread.claims if not claim.original]
    stated = _stated_start(thread, nature, warnings)
    start = stated or _estimated_start(thread, claims, limits)
    if nature in ("procedure", "test"):
        lengths = sorted((claim.event.duration for claim in claims if claim.event.duration), key=lambda one: one.mode)
        length = lengths[(len(lengths) - 1) // 2] if lengths else Bounded(_USUAL_LENGTH, 1, DAY)
        return Span(start, start.plus(length), bool(stated), False)
    end, is_open = _end(thread, claims, start, limits, warnings)
    if not stated and start.upper > end.upper:
        start = _within(start, None, end.upper - 1)
    end = Bounded(max(end.mode, start.mode + 1), max(end.lower, start.lower), max(end.upper, start.upper + 1))
    return Span(start, end, bool(stated), is_open)


def _stated_start(thread: Thread, nature: Nature, warnings: list[str]) -> Bounded | None:
    """The earliest date that is told. A later one only says when it was seen, unless it too says that it began."""
    if not thread.starts:
        return None
    first, *later = thread.starts
    if first.witness and not thread.course.is_single:
        exact = next((start for start in later if start.claims[0].is_firsthand), None)
        return exact and settle(exact.claims, "began", warnings)  # The note from the time knows better.
    if first.time.lower > thread.first + DAY:
        # It was going on before any date that is told. Only a verb makes that date its start.
        first = next((one for one in thread.starts if any(claim.is_explicit for claim in one.claims)), first)
        seen = next((claim for claim in thread.claims if claim.says == "present"), None)
        if not first.claims[0].is_explicit or (seen and (seen.is_listed or nature == "illness")):
            return None
        later = []
    rivals = [
        boundary
        for boundary in later
        if nature == "procedure"
        or (_says_it_began(boundary.claims) and _says_it_began(first.claims) and not thread.ends)
        or (thread.course.is_single and min(boundary.time.width, first.time.width) > 2 * DAY)
    ]
    claims = (
        sorted((claim for boundary in (first, *rivals) for claim in boundary.claims), key=rank)
        if rivals
        else first.claims
    )
    start = settle(claims, "began", warnings)
    # "Started in March" is no later than the list of 5 March.
    seen = min((claim.time.upper for claim in thread.claims if claim.says == "present"), default=start.upper)
    return (
        _between(start.lower, seen)
        if start.width > 2 * DAY and start.lower < seen < start.mode and len(claims) == len(first.claims)
        else start
    )


def _says_it_began(claims: list[Claim]) -> bool:
    return any(claim.is_explicit and claim.nature == "treatment" and not claim.is_again for claim in claims)


def _estimated_start(thread: Thread, claims: list[Claim], limits: Limits) -> Bounded:
    """The guess of the note that first told of it, kept between what was over before and the first word of it."""
    facts = [claim for claim in claims if claim.event.is_fact] or claims
    first = min(facts, key=lambda claim: (claim.writing.number, claim.is_listed))
    latest = min(first.writing.setting.today.upper, thread.ends[0].time.mode if thread.ends else first.writing.until)
    if any(claim.says != "mentioned" for claim in facts):
        latest = min(latest, midnight(thread.first) + DAY - 1)
    earliest = [limits.born] if limits.born is not None else []
    if previous := thread.previous:
        earliest.append(
            previous.ends[0].time.upper
            if previous.ends
            else previous.absence.time.mode
            if previous.absence
            else previous.last
        )
    if (place := bisect_left(limits.omissions, midnight(latest))) > 0:
        earliest.append(limits.omissions[place - 1])
    guess = first.guessed_start or Bounded(latest, latest - YEAR, latest)
    floor = max((minute for minute in earliest if minute < latest), default=None)
    if floor is not None and guess.mode < floor and first.writing.since > floor:
        # It is news of this visit or stay, and did not begin on the day that it was last known to be absent.
        return (
            Bounded(max(min(first.writing.since, latest), floor), floor, latest)
            if previous
            else _between(floor, latest)
        )
    return _within(guess, floor, latest)


def _within(guess: Bounded, earliest: int | None, latest: int) -> Bounded:
    floor = min(guess.lower, latest - max(guess.left, HOUR)) if earliest is None else earliest
    if not floor <= guess.mode <= latest:
        return (
            _between(floor, latest)
            if earliest is not None and guess.mode < floor
            else Bounded(latest, max(floor, min(guess.lower, latest - DAY)), latest)
        )
    return Bounded(guess.mode, max(guess.lower, floor), min(guess.upper, latest))


def _between(first: int, last: int) -> Bounded:
    return Bounded((first + last) // 2, first, last)


def _end(
    thread: Thread, claims: list[Claim], start: Bounded, limits: Limits, warnings: list[str]
) -> tuple[Bounded, bool]:
    """And whether that is open."""
    if thread.ends:
        # What a later note says was done replaces what an earlier one planned.
        told = [claim for boundary in thread.ends for claim in boundary.claims]
        done = [claim for claim in told if claim.time.lower <= claim.writing.until] or told[-1:]
        first = min(done, key=lambda claim: claim.time.upper)
        dated = [claim for claim in done if claim is first or claim.lag > 0 or not distance(claim.time, first.time)]
        return settle(sorted(dated, key=rank), "ended", warnings), False
    last = max(thread.last, start.mode)
    over = [thread.absence.time.mode] if thread.absence else []
    if thread.following and thread.following.first > last:
        over.append(thread.following.first)
    if thread.planned_end is None and (place := bisect_right(limits.omissions, midnight(last) + DAY)) < len(
        limits.omissions
    ):
        over.append(limits.omissions[place])
    expected = _expected_end(thread, claims, last, limits)
    if not over:
        return expected, expected.mode > limits.last_note and thread.planned_end is None
    by = max(min(over), last + 1)
    if expected.mode <= by:
        return Bounded(expected.mode, expected.lower, min(expected.upper, by)), False
    absence = thread.absence
    if absence and absence.time.mode == by:
        guess = absence.guessed_end if absence.event.is_fact else None
        if guess and last < guess.mode <= absence.writing.until:
            return Bounded(min(guess.mode, by), max(min(guess.lower, by), last), by), False
    return _between(last, by), False


def _expected_end(thread: Thread, claims: list[Claim], last: int, limits: Limits) -> Bounded:
    """When it would end if nothing more were heard of it."""
    if thread.planned_end is not None and thread.planned_end >= last:
        slack = max((thread.planned_end - thread.first) // 20, 12 * HOUR)
        return Bounded(thread.planned_end, max(thread.planned_end - slack, last), thread.planned_end + slack)
    affirming = [claim for claim in claims if claim.event.is_fact and claim.says in ("began", "present")]
    latest = max(affirming or claims, key=lambda claim: (claim.time.mode if affirming else 0, -claim.writing.number))
    guess = latest.guessed_end if latest.event.is_fact else None
    if thread.course.is_single or thread.is_long_term:
        heard = (
            max(
                last,
                *(
                    claim.writing.setting.today.mode
                    for claim in claims
                    if claim.says != "absent" and claim.event.is_fact
                ),
            )
            if thread.course.is_single
            else last
        )
        mode = max(guess.mode if guess else 0, max(heard, limits.last_note) + YEAR)
        return Bounded(mode, heard, mode + _FURTHER * (mode - heard))
    if guess and affirming and latest.says == "began" and latest.event.duration:
        guess = (
            guess
            if abs((latest.guessed_start or guess).mode - latest.time.mode) <= DAY
            else latest.time.plus(latest.event.duration)
        )
    if guess and guess.mode > last:
        return Bounded(guess.mode, max(guess.lower, last), guess.upper)
    return Bounded(last + max(thread.course.usual, HOUR), last, last + max(_FURTHER * thread.course.usual, DAY))
