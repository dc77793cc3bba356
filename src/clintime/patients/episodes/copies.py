"""Find text that was copied forward. It counts once, and its "today" is that of the note that first had it."""

from collections.abc import Sequence
from itertools import groupby

from clintime.patients.evidence.claim import Claim
from clintime.patients.evidence.reading import Reading, Sentence
from clintime.time.minutes import DAY

_SOON = 14 * DAY
_LONG_PASSAGE = 80
"""So many characters in a row are not written twice by chance. "Flu vaccine given today" is, a year later."""
_SHORTEST = 12


def mark_copies(readings: Sequence[Reading]) -> None:
    """`readings` are in the order of time."""
    earlier: dict[str, tuple[Sentence, Reading]] = {}
    for reading in readings:
        for is_known, run in groupby(reading.sentences, lambda sentence: sentence.words in earlier):
            sentences = list(run)
            length = sum(len(sentence.words) for sentence in sentences)
            for sentence in sentences if is_known and length >= _SHORTEST else ():
                original, last = earlier[sentence.words]
                if length >= _LONG_PASSAGE or _follows_soon(reading, last):
                    _mark(sentence.claims, original.claims)
        for sentence in reading.sentences:
            is_a_copy = any(claim.is_repeated for claim in sentence.claims)
            earlier[sentence.words] = (earlier[sentence.words][0] if is_a_copy else sentence, reading)


def _follows_soon(reading: Reading, last: Reading) -> bool:
    one, other = reading.note, last.note
    is_one_stay = one.encounter is not None and one.encounter == other.encounter
    return is_one_stay or one.today.mode - other.today.mode <= _SOON


def _mark(claims: list[Claim], originals: list[Claim]) -> None:
    """A list of medicines that is repeated still shows that they go on. Anything else is told once."""
    for claim in claims:
        claim.is_repeated = True
        if claim.says != "present" or claim.is_new or any(original.says != "present" for original in originals):
            same = [original for original in originals if original.concept == claim.concept]
            claim.original = next(
                (original for original in same if original.says == claim.says), next(iter(same), None)
            )
