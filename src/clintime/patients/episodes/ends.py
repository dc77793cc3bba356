"""When an episode ended: the date that a note states, or else between the last word of it and the first without."""

from bisect import bisect_right
from collections.abc import Sequence

from clintime.patients.episodes.boundaries import Conflict, distance, rank, settle
from clintime.patients.episodes.chain import DISEASES, Chain
from clintime.patients.episodes.starts import between
from clintime.patients.evidence.claim import Claim
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, WEEK, YEAR, midnight

_ENDED = "when {} ended"
_FURTHER = 4
"""The upper bound of an open end lies this many times as far beyond its mode as the last word lies before it."""
_ACUTE = 4 * WEEK
_A_PROCEDURE = Bounded(2 * HOUR, 1, DAY)


def stated_end(chain: Chain, conflicts: list[Conflict]) -> Bounded:
    """What a later note says was done replaces what an earlier one planned. "Hold today", daily, is one stop."""
    told = [claim for end in chain.ends for claim in end.claims]
    done = [claim for claim in told if claim.time.lower <= claim.note.until] or told[-1:]
    first = min(done, key=lambda claim: claim.time.upper)
    dated = [claim for claim in done if claim.lag > 0 or not distance(claim.time, first.time)]
    end = settle(sorted(dated, key=rank), _ENDED, conflicts)
    following = chain.following
    if not chain.course.may_be_long_term or not following or following.starts:
        return end
    # It is heard of again with no word of a restart: either there was one, or a note is wrong.
    again = following.claims[0]
    if again.is_explicit and not again.is_again and not again.is_new and again.note is not first.note:
        conflicts.append(Conflict(first.note.id, again.note.id, "whether {} was stopped"))
    return end


def end_of_a_procedure(claims: list[Claim], start: Bounded) -> Bounded:
    """By the middle one of its mentions' durations."""
    lengths = sorted((claim.event.duration for claim in claims if claim.event.duration), key=lambda one: one.mode)
    return start.plus(lengths[(len(lengths) - 1) // 2] if lengths else _A_PROCEDURE)


def estimated_end(
    chain: Chain, claims: list[Claim], start: Bounded, omissions: Sequence[int], last_note: int
) -> tuple[Bounded, bool]:
    """And whether it is open. `last_note` is the last minute of the patient's last note."""
    last = max(chain.last, start.mode)
    if chain.course.is_single and not chain.absence:
        last = max([last, *(claim.note.today.mode for claim in claims if claim.is_fact)])
    over = [chain.absence.time.mode] if chain.absence else []
    if chain.following and chain.following.first > last:
        over.append(chain.following.first)
    if omissions and chain.planned_end is None:
        over += omissions[bisect_right(omissions, midnight(last) + DAY) :][:1]
    expected = _expected_end(chain, claims, last, last_note)
    if not over:
        return expected, expected.mode > last_note and chain.planned_end is None
    by = max(min(over), last + 1)
    if expected.mode <= by:
        return Bounded(expected.mode, expected.lower, min(expected.upper, by)), False
    absence = chain.absence
    guess = absence.guessed_end if absence and absence.is_fact and absence.time.mode == by else None
    if absence and guess and last < guess.mode <= absence.note.until:
        return Bounded(min(guess.mode, by), max(min(guess.lower, by), last), by), False
    return between(last, by), False


def _expected_end(chain: Chain, claims: list[Claim], last: int, last_note: int) -> Bounded:
    """When it would end if nothing more were heard of it."""
    if (planned := chain.planned_end) is not None and planned >= last:
        slack = max((planned - chain.first) // 20, 12 * HOUR)
        return Bounded(planned, max(planned - slack, last), planned + slack)
    guess = _guessed_end(claims)
    if chain.course.is_single or chain.is_long_term:
        mode = max(guess.mode if guess else last, max(last, last_note) + YEAR)
        return Bounded(mode, last, mode + _FURTHER * (mode - last))
    if guess and guess.mode > last + (DAY if chain.course in DISEASES else 0):
        # One note allows that an acute illness may drag on for months. The silence of the later ones says otherwise.
        if claims[0].traits.course == "acute" and last_note > last + _ACUTE and "pregnan" not in claims[0].concept:
            mode = min(guess.mode, last + _ACUTE)
            return Bounded(mode, min(max(guess.lower, last), mode), min(guess.upper, mode + max(mode - last, WEEK)))
        return Bounded(guess.mode, max(guess.lower, last), guess.upper)
    usual = chain.course.usual
    return Bounded(last + max(usual, HOUR), last, last + max(_FURTHER * usual, DAY))


def _guessed_end(claims: list[Claim]) -> Bounded | None:
    """The model's, for the latest mention of it as going on. It moves with a start that the text dates otherwise."""
    current = [claim for claim in claims if claim.is_fact and claim.says in ("began", "present")]
    if not current:
        return next((claim.guessed_end for claim in claims if claim.is_fact), None)
    latest = max(current, key=lambda claim: claim.time.mode)
    start, duration = latest.guessed_start, latest.event.duration
    if latest.says == "began" and start and duration and abs(start.mode - latest.time.mode) > DAY:
        return latest.time.plus(duration)
    return latest.guessed_end
