"""A patient's encounters and birth, as all the notes together tell them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN, Note
from clintime.patients.patient import Encounter
from clintime.time.moment import Moment

_SPEAKS_OF_A_STAY = re.compile(
    r"\b(?:adm|readm|hospitali[sz]|inpatient|stay\b|discharg|d/c\b|do[ad]\b|transferred)", re.I
)
_NEAR = 48


def own_moment(note: Note) -> Moment | None:
    """When it was written, or what stands in for that."""
    return note.moment_of(WRITTEN) or note.moment_of(DISCHARGE) or note.moment_of(ADMISSION)


def find_encounters(notes: Sequence[Note], warnings: list[str]) -> list[Encounter]:
    """`notes` are dated, and in the order of time. Those with no encounter's id share a stay by its admission."""
    groups: dict[tuple[bool, str], list[Note]] = defaultdict(list)
    by_admission = {}
    for note in notes:
        if note.encounter:
            groups[True, note.encounter].append(note)
            by_admission[_stay_date(note, ADMISSION) and note.admitted] = True, note.encounter
    for note in notes:
        if not note.encounter and _stay_date(note, ADMISSION):
            groups[by_admission.get(note.admitted, (False, f"stay-{note.admitted}"))].append(note)
    encounters = [_encounter(name, given, group, warnings) for (given, name), group in groups.items()]
    return sorted(encounters, key=lambda encounter: (encounter.start, encounter.id))


def _stay_date(note: Note, role: str) -> Moment | None:
    """A clinic letter's "off it since 1/22" may have been misread as an admission, and makes no stay."""
    moment = note.moment_of(role)
    if not moment or not note.written or note.written == moment.day.value or (note.admitted and note.discharged):
        return moment
    read = next((timex.span for timex in note.timexes if timex.role == role), None)
    return moment if not read or _SPEAKS_OF_A_STAY.search(note.text, max(read[0] - _NEAR, 0), read[1] + _NEAR) else None


def _encounter(name: str, given: bool, notes: list[Note], warnings: list[str]) -> Encounter:
    written = sorted((moment.value, note.id) for note in notes if (moment := own_moment(note)))
    admitted, discharged = (
        _commonest([(moment.value, note.id) for note in notes if (moment := _stay_date(note, role))], role, warnings)
        for role in (ADMISSION, DISCHARGE)
    )
    start = admitted or written[0][0]
    end = max(discharged or written[-1][0], start)
    return Encounter(name, start, end, tuple(note_id for _, note_id in written), admitted, discharged, given)


def find_birth(notes: Sequence[Note], warnings: list[str]) -> str | None:
    """A date that came with a note beats one that was read from a text."""
    given = [(moment.day.value, note.id) for note in notes if (moment := Moment.parse(note.born))]
    return _commonest(given or list(_births_in_text(notes)), BIRTH, warnings)


def _births_in_text(notes: Sequence[Note]) -> Iterator[tuple[str, str]]:
    for note in notes:
        for timex in note.timexes:
            if timex.role == BIRTH and (moment := timex.moment) and moment.has_day:
                yield moment.day.value, note.id


def _commonest(told: list[tuple[str, str]], role: str, warnings: list[str]) -> str | None:
    """`told` has a time and a note's id. The commonest day wins, with its clock time if any note has one."""
    by_day: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for time, note_id in told:
        by_day[time[:10]].append((time, note_id))
    if not by_day:
        return None
    best, *others = sorted(by_day.values(), key=len, reverse=True)
    for other in others:
        warnings.append(
            f"notes {best[0][1]} and {other[0][1]} disagree on the day of {role.lower()}; the first is taken"
        )
    return max((time for time, _ in best), key=len)
