"""The rules for whether a claim is of the latest episode, or of another."""

from clintime.patients.episodes.boundaries import Boundary, distance
from clintime.patients.episodes.chain import DISEASES, ONE_DAY, Chain
from clintime.patients.evidence.claim import Claim, is_vague
from clintime.patients.evidence.claiming import RECENT
from clintime.time.minutes import DAY, WEEK

_A_SEASON = 90 * DAY
"""How long a plan may wait to be carried out, and a course to be heard of as stopped."""
_STILL_IN_DOUBT = 60 * DAY
"""A diagnosis that is ruled out later than this is another suspicion."""
_FOLLOW_UP = 200 * DAY
_BETWEEN_VISITS = 400 * DAY
_FEW = 12
"""A chain with more claims than this is beyond doubt, so the rules need look no further."""


def is_its_start(step: Boundary, chain: Chain) -> bool:
    claim, time = step.claims[0], step.time
    if chain.course.is_single:
        return True
    if step.recalled:
        return chain.last >= step.recalled.note.since
    if chain.ends and chain.ends[0].time.mode > time.mode:
        return True
    if chain.nature == "treatment":
        return _is_the_treatments_start(step, chain)
    if is_vague(time) and chain.starts:
        return False  # Had it been a retelling of that start, it would have joined it.
    if step.is_again and time.mode - chain.first > min(chain.course.silence, WEEK) and not chain.was_called_recurrent:
        return False
    has_come_back = chain.absence and any(one.is_explicit or one.is_again for one in step.claims)
    return not chain.ends and not has_come_back and chain.may_last_until(time.lower, claim)


def _is_the_treatments_start(step: Boundary, chain: Chain) -> bool:
    claim, time = step.claims[0], step.time
    is_a_start = claim.is_explicit and not step.is_again
    if is_a_start and _was_only_talked_of(chain) and time.mode - chain.last <= _A_SEASON:
        return True
    if not chain.is_closed:
        # "Resumed on 3/4" shows that there was a break, though no note dates it.
        follows_a_break = step.is_again and time.lower > chain.last - DAY and chain.first < time.mode - 2 * DAY
        return not follows_a_break and chain.may_last_until(time.lower, claim)
    # A bare date, as in "heparin at 04:00", reopens nothing on the day of the stop.
    is_bare = not claim.is_explicit and not step.is_again and chain.may_last_until(time.mode, claim)
    return is_bare and (not chain.ends or not distance(chain.ends[0].time, time))


def _was_only_talked_of(chain: Chain) -> bool:
    """As when a drug is discussed at one visit, and a later note says when it was started."""
    is_vouched_for = any(claim.is_explicit or claim.says != "present" for claim in chain.claims[:_FEW])
    return chain.course.may_be_long_term and not is_vouched_for


def is_prophylaxis(claim: Claim, chain: Chain) -> bool:
    """An antibiotic with no planned end, which a later visit lists or continues, was never a short course."""
    if chain.nature != "treatment" or chain.is_closed or not claim.is_explicit or claim.is_new or claim.note.admitted:
        return False
    last = chain.claims[-1]
    was_at_home = last.is_listed or last.note.is_summary or not last.note.admitted
    return was_at_home and chain.planned_end is None and claim.time.mode - chain.last < _BETWEEN_VISITS


def continues(claim: Claim, chain: Chain) -> bool:
    """Whether an undated mention shows that the episode is still going on."""
    if chain.course.is_single:
        return True
    if chain.course.may_linger and not chain.is_closed and not claim.is_again and not _is_called_new(claim):
        return True
    if chain.ends or not chain.may_last_until(claim.time.mode, claim):
        return False
    if chain.nature == "treatment":
        return not chain.absence
    # An illness comes and goes: "no AF overnight" did not end it. But "recurrent", at a later visit, is another.
    is_later = chain.absence is not None or chain.last < claim.note.since - WEEK
    return not (claim.is_again and is_later and not chain.was_called_recurrent)


def _is_called_new(claim: Claim) -> bool:
    return claim.is_new and (claim.is_explicit or claim.event.text.lower().startswith(("new", "acute")))


def opens_another(claim: Claim, chain: Chain) -> bool:
    """Whether an undated mention is of a new episode, and not a memory of the last."""
    if claim.is_repeated:
        return False
    is_near = chain.may_last_until(claim.time.mode, claim)
    closes_it_too = any(other.note is claim.note for other in chain.closing)
    if chain.nature == "treatment":
        if closes_it_too and not (claim.is_listed and claim.note.is_summary):
            return claim.is_again  # "Home meds: warfarin. ... Warfarin was stopped on Monday."
        return claim.is_explicit or not (is_near or chain.is_long_term)
    if is_near:
        return claim.is_again and claim.is_new and not closes_it_too
    guess = claim.guessed_start
    is_recent = guess is not None and guess.mode > max(chain.last, claim.note.since - RECENT)
    # In a clinic, "DVT: continue apixaban" follows up the one of some months ago.
    is_followed_up = chain.course in DISEASES and not claim.note.admitted and claim.time.mode - chain.last < _FOLLOW_UP
    return is_recent and (claim.is_new or not is_followed_up)


def is_its_end(step: Boundary, chain: Chain) -> bool:
    claim = step.claims[0]
    if chain.ends:
        # A second word of stopping is of the same stop, unless it looks back on a far later day.
        is_later = claim.is_explicit and claim.lag > 0 and distance(chain.ends[0].time, step.time) > _A_SEASON
        return not is_later or not claim.is_fact or chain.course.is_single
    is_lasting = chain.course.may_be_long_term or chain.course.is_single or chain.nature == "procedure"
    return is_lasting or chain.may_last_until(step.time.lower - _A_SEASON, claim)


def closes(claim: Claim, chain: Chain) -> bool:
    """A verb does: "resolved". A denial does, unless its note also affirms it or the illness is for life."""
    if chain.is_closed:
        return False
    if claim.is_explicit and claim.says == "absent":
        return True
    return not chain.course.is_single and all(other.note is not claim.note for other in chain.claims[-_FEW:])


def is_of_a_later_course(claim: Claim, chain: Chain) -> bool:
    """Whether a summary's "pneumonia, resolved" is of its own stay, and not of an episode long before."""
    if not claim.note.is_summary or chain.course.is_single or chain.is_long_term:
        return False
    return not chain.may_last_until(claim.note.since - _A_SEASON, claim)


def is_news(claim: Claim, chain: Chain) -> bool:
    """Whether an undated mention tells of something new in its own stay or day."""
    guess, note = claim.guessed_start, claim.note
    if chain.course.is_single or claim.is_reference or claim.is_repeated or not guess:
        return False
    if guess.mode < note.since - WEEK or chain.last >= note.since:
        return False
    if chain.course is ONE_DAY:
        return True
    if chain.nature == "procedure":
        return claim.is_new
    is_near = not chain.is_closed and chain.may_last_until(note.since, claim)
    return note.is_summary and not chain.is_long_term and (claim.is_again or not is_near)


def precedes(claim: Claim, chain: Chain) -> bool:
    """Whether an undated mention is of a chain that later notes opened.

    It is if that lasts, and no note dates its start. An operation that is named weeks before it is done was planned.
    """
    if chain.course.is_single or (not chain.starts and (chain.course.may_linger or chain.is_long_term or chain.ends)):
        return True
    is_ahead = claim.traits.is_operation and not claim.is_reference and not claim.note.is_summary
    return is_ahead and chain.first - claim.time.mode < _A_SEASON


def was_a_first_impression(chain: Chain, test: Claim) -> bool:
    """Whether one note named the disease, and a test of the next few days did not find it."""
    first = chain.claims[0]
    is_soon = test.note is not first.note and test.time.mode - first.note.today.mode <= 3 * DAY
    is_one_notes = all(claim.says == "present" and claim.note is first.note for claim in chain.claims[:_FEW])
    return is_soon and is_one_notes and chain.course in DISEASES


def takes_back(denial: Claim, chain: Chain) -> bool:
    """Only what was still in doubt is ruled out: "MI ruled out" leaves an infarct of years ago."""
    affirming = [claim for claim in chain.claims if claim.is_fact and not claim.is_repeated]
    is_overruled = any((one.note.number, one.sentence) > (denial.note.number, denial.sentence) for one in affirming)
    if denial.is_again or chain.ends or is_overruled:
        return False
    if chain.course.is_single:
        return True
    is_current = chain.first >= denial.note.since - _STILL_IN_DOUBT or chain.last >= denial.note.since - RECENT
    return is_current and not all(claim.is_reference for claim in affirming)
