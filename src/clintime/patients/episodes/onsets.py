"""Guess when an illness began, where the note that first tells of it gives it no date."""

from collections.abc import Sequence

from clintime.patients.evidence.claim import Claim
from clintime.patients.evidence.claiming import RECENT
from clintime.patients.evidence.reading import Reading, Sentence
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, NOON, WEEK, midnight


def guess_onsets(readings: Sequence[Reading]) -> None:
    """A diagnosis starts with the last dated symptom before it: "Cough since 3/4. ... Impression: pneumonia."

    Failing that, what a progress note is the first to tell of began after the stay's note before it.
    """
    previous: dict[str | None, int] = {}
    for reading in readings:
        note = reading.note
        symptom, sentence_of_symptom = None, 0
        for number, sentence in enumerate(reading.sentences):
            for claim in sentence.claims:
                if claim.nature != "illness" or not claim.is_fact or claim.is_reference:
                    continue
                if _dates_a_symptom(claim):
                    symptom, sentence_of_symptom = claim, number
                elif claim.says not in ("present", "mentioned"):
                    continue
                elif symptom and _explains(claim, number - sentence_of_symptom):
                    claim.guessed_start, claim.is_new = symptom.time, True
                    claim.says = claim.says if note.is_summary else "present"
                elif (_is_new_by_its_words(claim) or _opens_a_summary(claim, number, sentence)) and _is_put_long_ago(
                    claim
                ):
                    claim.guessed_start = Bounded(note.since + NOON, note.since - 3 * DAY, note.since + DAY - 1)
                elif claim.says == "present" and note.admitted and note.encounter in previous:
                    _after_the_last_note(claim, previous[note.encounter])
        previous[note.encounter] = note.today.mode


def _dates_a_symptom(claim: Claim) -> bool:
    is_recent = claim.time.width <= WEEK + DAY and claim.time.mode >= claim.note.since - RECENT
    return claim.says == "began" and claim.traits.kind != "disease" and not claim.original and is_recent


def _explains(claim: Claim, sentences_apart: int) -> bool:
    if claim.traits.kind != "disease" or claim.traits.course == "chronic":
        return False
    return sentences_apart <= 1 or (not claim.note.is_summary and (claim.is_new or claim.says == "present"))


def _is_new_by_its_words(claim: Claim) -> bool:
    return claim.is_new and (claim.traits.course == "acute" or claim.event.text.lower().startswith(("new ", "newly ")))


def _opens_a_summary(claim: Claim, number: int, sentence: Sentence) -> bool:
    """The acute illness that a discharge summary opens with is what the stay was for."""
    return claim.note.is_summary and number <= 1 and claim is sentence.claims[0] and claim.traits.course == "acute"


def _is_put_long_ago(claim: Claim) -> bool:
    """The words "acute stroke" and "new hypothyroidism" beat such a guess."""
    return not claim.guessed_start or claim.guessed_start.mode < claim.note.since - RECENT


def _after_the_last_note(claim: Claim, last: int) -> None:
    guess, note = claim.guessed_start, claim.note
    if guess and note.since - DAY <= guess.mode and guess.lower < last < midnight(note.today.mode):
        is_put_at_the_admission = guess.mode < max(last, note.since + DAY)
        mode = max(note.today.mode - DAY // 2, last) if is_put_at_the_admission else guess.mode
        claim.guessed_start = Bounded(mode, last, max(note.today.upper, mode))
