"""Guess when an illness began, where the note that first tells of it gives it no date."""

from collections.abc import Sequence

from clintime.patients.claims import Claim
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.reading import Reading
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, midnight

_LONGEST_COMPLAINT = 21 * DAY


def guess_onsets(readings: Sequence[Reading], vocabulary: Vocabulary) -> None:
    """A diagnosis starts with the last dated symptom before it: "Cough since 3/4. ... Impression: pneumonia."

    Failing that, what a progress note is the first to tell of began after the stay's note before it.
    """
    previous: dict[str | None, int] = {}
    for reading in readings:
        writing = reading.writing
        symptom: tuple[int, Claim] | None = None
        for number, sentence in enumerate(reading.sentences):
            for claim in (claim for claim in sentence.claims if claim.nature == "illness" and claim.event.is_fact):
                is_a_disease = vocabulary.kind(claim.concept) == "disease"
                if claim.says == "began" and not is_a_disease and not claim.original and _is_recent(claim):
                    symptom = number, claim
                elif claim.says not in ("present", "mentioned") or claim.is_reference:
                    continue
                elif symptom and is_a_disease and _explains(claim, number - symptom[0], vocabulary):
                    time = symptom[1].time
                    claim.guessed_start, claim.is_new = time, True
                    claim.says = claim.says if writing.is_summary else "present"
                elif claim.says == "present" and writing.setting.admitted and writing.encounter in previous:
                    _after_the_last_note(claim, previous[writing.encounter])
        previous[writing.encounter] = writing.setting.today.mode


def _is_recent(symptom: Claim) -> bool:
    return symptom.time.width <= 8 * DAY and symptom.time.mode >= symptom.writing.since - _LONGEST_COMPLAINT


def _explains(claim: Claim, sentences_apart: int, vocabulary: Vocabulary) -> bool:
    if vocabulary.course(claim.concept) == "chronic":
        return False
    return sentences_apart <= 1 or (not claim.writing.is_summary and (claim.is_new or claim.says == "present"))


def _after_the_last_note(claim: Claim, last: int) -> None:
    guess, today = claim.guessed_start, claim.writing.setting.today
    if guess and claim.writing.since - DAY <= guess.mode < last < midnight(today.mode):
        claim.guessed_start = Bounded(max(today.mode - DAY // 2, last), last, today.upper)
