"""A patient's encounters and birth, as all the notes together tell them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN, Note
from clintime.patients.evidence.claim import Claim, NoteSetting
from clintime.patients.patient import Encounter
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, YEAR, midnight
from clintime.time.moment import Moment

_SPEAKS_OF_A_STAY = re.compile(
    r"\b(?:adm|readm|hospitali[sz]|inpatient|stay\b|discharg|d/c\b|do[ad]\b|transferred)", re.I
)
_NEAR = 48
_TITLE = 200


def is_dated(note: Note) -> bool:
    """A date that only stands in the text is no date of the note."""
    return bool(note.origin) and any(map(Moment.parse, (note.written, note.discharged, note.admitted)))


def own_moment(note: Note) -> Moment:
    """When a dated note was written, or what stands in for that."""
    moment = note.moment_of(WRITTEN) or note.moment_of(DISCHARGE) or note.moment_of(ADMISSION)
    assert moment
    return moment


class Stays:
    """The encounters of a patient's dated notes. Those with no encounter's id share a stay by its admission."""

    def __init__(self, notes: Sequence[Note]) -> None:
        self.warnings: list[str] = []
        groups: dict[tuple[bool, str], list[Note]] = defaultdict(list)
        by_admission = {note.admitted: (True, note.encounter) for note in notes if note.encounter and note.admitted}
        for note in notes:
            if note.encounter:
                groups[True, note.encounter].append(note)
            elif note.admitted and _stay_date(note, ADMISSION):
                groups[by_admission.get(note.admitted, (False, f"stay-{note.admitted}"))].append(note)
        encounters = (_encounter(name, given, group, self.warnings) for (given, name), group in groups.items())
        self.encounters = tuple(sorted(encounters, key=lambda encounter: (encounter.start, encounter.id)))
        self._of_note = {note_id: encounter for encounter in self.encounters for note_id in encounter.notes}
        self._days = {one.id: (_bounded(one.start[:10]), _bounded(one.end[:10])) for one in self.encounters}

    def setting_of(self, note: Note, number: int, born: str | None) -> NoteSetting:
        """A note has the dates of its stay, whichever note gave them, unless it was written before the admission."""
        today, encounter = own_moment(note).bounded(), self._of_note.get(note.id)
        admitted = _bounded(encounter.admitted) if encounter else None
        discharged = _bounded(encounter.discharged) if encounter else None
        admitted = admitted if admitted and midnight(admitted.mode) <= today.upper else None
        is_summary = bool(admitted and discharged and midnight(admitted.mode) < midnight(discharged.mode) <= today.mode)
        if is_summary and discharged and today.lower > discharged.upper:
            if "summary" in note.text[:_TITLE].lower():
                today = discharged  # A summary that was dictated later speaks as of the discharge.
            else:
                admitted, is_summary = None, False
        until, birth = midnight(today.mode) + DAY - 1, _bounded(born)
        return NoteSetting(
            note.id,
            number,
            encounter.id if encounter else None,
            note.zero,
            today,
            admitted,
            discharged,
            birth.lower if birth else None,
            midnight((admitted or today).mode),
            until,
            until if note.written or note.discharged else max(discharged.upper, until) if discharged else until + YEAR,
            is_summary,
        )

    def holding(self, minute: int, claims: Iterable[Claim]) -> str | None:
        """The encounter that holds the minute, among those whose notes make the claims."""
        for claim in claims:
            first, last = self._days.get(claim.note.encounter or "", (None, None))
            if first and last and first.lower <= minute <= last.upper:
                return claim.note.encounter
        return None


@lru_cache(maxsize=1024)
def _bounded(time: str | None) -> Bounded | None:
    moment = Moment.parse(time)
    return moment.bounded() if moment else None


def _stay_date(note: Note, role: str) -> Moment | None:
    """A clinic letter's "off it since 1/22" may have been misread as an admission, and makes no stay."""
    moment = note.moment_of(role) if (note.admitted if role == ADMISSION else note.discharged) else None
    if not moment or not note.written or note.written == moment.day.value or (note.admitted and note.discharged):
        return moment
    read = next((timex.span for timex in note.timexes if timex.role == role), None)
    return moment if not read or _SPEAKS_OF_A_STAY.search(note.text, max(read[0] - _NEAR, 0), read[1] + _NEAR) else None


def _encounter(name: str, given: bool, notes: list[Note], warnings: list[str]) -> Encounter:
    written = [(own_moment(note).value, note.id) for note in notes]
    admitted, discharged = (
        _commonest([(moment.value, note.id) for note in notes if (moment := _stay_date(note, role))], role, warnings)
        for role in (ADMISSION, DISCHARGE)
    )
    start = admitted or min(written)[0]
    end = max(discharged or max(written)[0], start)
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
