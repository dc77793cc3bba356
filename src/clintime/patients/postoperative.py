"""Date "POD#3" by the operation, in whichever note has its day, and the operation by "POD#3" if none has."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from clintime.patients.boundaries import find_boundaries
from clintime.patients.claims import Claim
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.kinship import can_be_same
from clintime.patients.reading import Reading, names_an_operation
from clintime.patients.told_times import whole_day
from clintime.time.minutes import DAY, YEAR, midnight

_CANDIDATES = 8
"""How many of the latest operations a count is tried on."""


class _Operation(NamedTuple):
    day: int
    """Its first minute."""
    concept: str
    """Empty if only a count tells of it."""


def date_postoperative_days(readings: Sequence[Reading], groups: Sequence[list[Claim]], vocabulary: Vocabulary) -> None:
    procedures = [
        [claim for claim in group if claim.nature == "procedure" and claim.event.is_fact and not claim.original]
        for group in groups
    ]
    operations = sorted(
        _Operation(midnight(boundary.time.mode), boundary.claims[0].concept)
        for group in procedures
        for boundary in find_boundaries((one for one in group if one.says == "began" and not one.count), vocabulary)
        if boundary.time.width < 2 * DAY
    )
    surgery = [operation for operation in operations if names_an_operation(operation.concept)]
    counted = _only_counted(readings, operations)
    surgery = sorted([*surgery, *(_Operation(day, "") for day in counted.values())])
    named = {(claim.writing.number, claim.event.id): claim.concept for group in procedures for claim in group}
    for claim in (claim for group in groups for claim in group if claim.count):
        assert claim.count
        concept = named.get((claim.writing.number, claim.count.operation or ""))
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
        if reading.writing.encounter and reading.operation_day is not None and reading.operation_day not in known:
            days.setdefault(reading.writing.encounter, reading.operation_day)
    return days


def _date_by_the_count(claims: list[Claim], counted: dict[str, int]) -> None:
    """The summary's "underwent colectomy" gets the day that the progress notes count from."""
    if any(claim.says == "began" for claim in claims):
        return
    for claim in claims:
        day, guess = counted.get(claim.writing.encounter or ""), claim.guessed_start
        is_of_the_stay = guess and claim.writing.since <= guess.mode and not claim.is_reference
        if day is not None and day <= claim.writing.until and is_of_the_stay and names_an_operation(claim.concept):
            claim.says, claim.time = "began", whole_day(day)


def _before(claim: Claim, operations: list[_Operation]) -> list[_Operation]:
    place = bisect_right(operations, claim.writing.latest, key=lambda operation: operation.day)
    return [one for one in operations[max(place - _CANDIDATES, 0) : place] if one.day > claim.writing.since - YEAR]


def _counted_from(claim: Claim, after: int, operations: list[_Operation]) -> int | None:
    """The day that the note's own reading agrees with, else that of its stay's first operation, else the latest."""
    writing = claim.writing
    days = [operation.day for operation in operations if operation.day + after <= writing.latest + DAY]
    agreeing = [day for day in days if claim.is_dated and day == midnight(claim.time.mode - after + DAY // 24)]
    of_the_stay = [day for day in days if writing.setting.admitted and day >= writing.since]
    return next(iter(agreeing or of_the_stay or days[::-1]), None)
