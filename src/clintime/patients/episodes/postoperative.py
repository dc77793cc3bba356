"""Date "POD#3" by the operation, in whichever note has its day, and the operation by "POD#3" if none has."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from clintime.document.note import ADMISSION, OPERATION, WRITTEN, Note
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.episodes.boundaries import find_boundaries
from clintime.patients.episodes.related import can_be_same, related_claims
from clintime.patients.evidence.claim import Claim, is_vague
from clintime.patients.evidence.reading import Reading
from clintime.patients.evidence.told_times import whole_day
from clintime.time.minutes import DAY, HOUR, YEAR, format_minutes, midnight

_LONGEST_WAIT = 60 * DAY
"""From an admission to its operation."""
_CANDIDATES = 8
"""How many of the latest operations a count is tried on."""


class _Operation(NamedTuple):
    day: int
    """Its first minute."""
    concept: str
    """Empty if only a count tells of it."""
    is_surgery: bool


def days_of_notes(readings: Sequence[Reading], vocabulary: Vocabulary) -> dict[str, int]:
    """The first minute of the day of each note that has only its admission, and opens with "POD#3"."""
    counting = [(one.note, one.postoperative_day) for one in readings if one.postoperative_day]
    if not counting:
        return {}
    dated = (reading for reading in readings if reading.note.latest == reading.note.until)
    claims = [claim for reading in dated for sentence in reading.sentences for claim in sentence.claims]
    surgery = [
        one.day for one in _operations(_procedures(related_claims(claims, vocabulary)), vocabulary) if one.is_surgery
    ]
    days = {}
    for note, count in counting:
        first = surgery[bisect_left(surgery, note.since) :][:1]
        if first and first[0] <= min(note.latest, note.since + _LONGEST_WAIT):
            days[note.id] = midnight(first[0] + count.after.mode)
    return days


def written_on(note: Note, day: int) -> Note:
    """The record as if it had had its day: what was counted from the admission as "today" moves there."""
    shift = day - midnight(note.zero)
    heading = next(timex for timex in note.timexes if (timex.form or "").startswith(OPERATION))
    moved, timexes = [ADMISSION, WRITTEN], []
    for timex in note.timexes:
        if timex is heading:
            timex = replace(timex, value=format_minutes(day)[:10])
        elif (moment := timex.moment) and timex.anchor in moved and (timex.form or "").startswith(("NOW", "T")):
            timex = replace(timex, value=replace(moment, point=moment.point + shift).value)
            moved.append(timex.id)
        timexes.append(timex)
    events = (
        replace(event, start=event.start.shifted(shift), end=event.end.shifted(shift))
        if event.start and event.end and event.anchor in moved and event.start.mode >= -2 * DAY
        else event
        for event in note.events
    )
    return replace(note, written=format_minutes(day)[:10], timexes=tuple(timexes), events=tuple(events))


def date_postoperative_days(readings: Sequence[Reading], groups: Sequence[list[Claim]], vocabulary: Vocabulary) -> None:
    counting = [claim for group in groups for claim in group if claim.count]
    if not counting and all(reading.operation_day is None for reading in readings):
        return
    procedures = _procedures(groups)
    operations = _operations(procedures, vocabulary)
    counted = _only_counted(readings, operations)
    surgery = sorted(
        [*(one for one in operations if one.is_surgery), *(_Operation(day, "", True) for day in counted.values())]
    )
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


def _procedures(groups: Sequence[list[Claim]]) -> list[list[Claim]]:
    own = ([one for one in group if one.nature == "procedure" and one.is_fact and not one.original] for group in groups)
    return list(filter(None, own))


def _operations(procedures: list[list[Claim]], vocabulary: Vocabulary) -> list[_Operation]:
    """Those whose day is told, in the order of time."""
    return sorted(
        _Operation(midnight(boundary.time.mode), boundary.claims[0].concept, boundary.claims[0].traits.is_operation)
        for group in procedures
        for boundary in find_boundaries([one for one in group if one.says == "began" and not one.count], vocabulary)
        if not is_vague(boundary.time)
    )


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
