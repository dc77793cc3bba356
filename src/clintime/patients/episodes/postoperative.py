"""Date "POD#3" by the operation, in whichever note has its day, and the operation by "POD#3" if none has."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.episodes.boundaries import find_boundaries
from clintime.patients.episodes.related import can_be_same
from clintime.patients.evidence.claim import Claim, is_vague
from clintime.patients.evidence.reading import Reading
from clintime.patients.evidence.told_times import whole_day
from clintime.time.minutes import DAY, HOUR, YEAR, midnight

_CANDIDATES = 8
"""How many of the latest operations a count is tried on."""


class _Operation(NamedTuple):
    day: int
    """Its first minute."""
    concept: str
    """Empty if only a count tells of it."""
    is_surgery: bool


def date_postoperative_days(readings: Sequence[Reading], groups: Sequence[list[Claim]], vocabulary: Vocabulary) -> None:
    counting = [claim for group in groups for claim in group if claim.count]
    if not counting and all(reading.operation_day is None for reading in readings):
        return
    procedures = [
        [claim for claim in group if claim.nature == "procedure" and claim.is_fact and not claim.original]
        for group in groups
    ]
    operations = sorted(
        _Operation(midnight(boundary.time.mode), boundary.claims[0].concept, boundary.claims[0].traits.is_operation)
        for group in procedures
        for boundary in find_boundaries([one for one in group if one.says == "began" and not one.count], vocabulary)
        if not is_vague(boundary.time)
    )
    surgery = [operation for operation in operations if operation.is_surgery]
    counted = _only_counted(readings, operations)
    surgery = sorted([*surgery, *(_Operation(day, "", True) for day in counted.values())])
    named = {(claim.note.number, claim.event.id): claim.concept for group in procedures for claim in group}
    for claim in counting:
        assert claim.count
        concept = named.get((claim.note.number, claim.count.operation or ""))
        same = [one for one in _before(claim, operations) if concept and can_be_same(vocabulary, concept, one.concept)]
        if (day := _counted_from(claim, claim.count.after.mode, same or _before(claim, surgery))) is not None:
            claim.time = claim.count.after.shifted(day)
        elif not claim.is_dated:
            claim.says = "mentioned"
    for group in procedures if counted else ():
        _date_by_the_count(group, counted)


def _only_counted(readings: Sequence[Reading], operations: list[_Operation]) -> dict[str, int]:
    """By encounter, the day that its notes' headings count from, where no dated operation lies on or beside it."""
    known = {operation.day + shift for operation in operations for shift in (-DAY, 0, DAY)}
    days: dict[str, int] = {}
    for reading in readings:
        if reading.note.encounter and reading.operation_day is not None and reading.operation_day not in known:
            days.setdefault(reading.note.encounter, reading.operation_day)
    return days


def _date_by_the_count(claims: list[Claim], counted: dict[str, int]) -> None:
    """The summary's "underwent colectomy" gets the day that the progress notes count from."""
    if any(claim.says == "began" for claim in claims):
        return
    for claim in claims:
        day, guess = counted.get(claim.note.encounter or ""), claim.guessed_start
        is_of_the_stay = guess and claim.note.since <= guess.mode and not claim.is_reference
        if day is not None and day <= claim.note.until and is_of_the_stay and claim.traits.is_operation:
            claim.says, claim.time = "began", whole_day(day)


def _before(claim: Claim, operations: list[_Operation]) -> list[_Operation]:
    place = bisect_right(operations, claim.note.latest, key=lambda operation: operation.day)
    return [one for one in operations[max(place - _CANDIDATES, 0) : place] if one.day > claim.note.since - YEAR]


def _counted_from(claim: Claim, after: int, operations: list[_Operation]) -> int | None:
    """The day that the note's own reading agrees with, else that of its stay's first operation, else the latest."""
    note = claim.note
    days = [operation.day for operation in operations if operation.day + after <= note.latest + DAY]
    agreeing = [day for day in days if claim.is_dated and day == midnight(claim.time.mode - after + HOUR)]
    of_the_stay = [day for day in days if note.admitted and day >= note.since]
    return next(iter(agreeing or of_the_stay or days[::-1]), None)
