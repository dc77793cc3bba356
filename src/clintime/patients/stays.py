"""A patient's encounters, and what they tell each note about its own dates."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN, Note
from clintime.patients.patient import Encounter
from clintime.time.minutes import midnight
from clintime.time.moment import Moment


def own_moment(note: Note) -> Moment | None:
    """When it was written, or what stands in for that."""
    return note.moment_of(WRITTEN) or note.moment_of(DISCHARGE) or note.moment_of(ADMISSION)


def find_encounters(notes: Sequence[Note], warnings: list[str]) -> list[Encounter]:
    """`notes` are dated, and in the order of time. Those with no encounter's id share a stay by its admission."""
    groups: dict[tuple[bool, str], list[Note]] = defaultdict(list)
    for note in notes:
        if note.encounter:
            groups[True, note.encounter].append(note)
    by_admission = {note.admitted: key for key, group in groups.items() for note in group if note.admitted}
    for note in notes:
        if not note.encounter and note.admitted:
            groups[by_admission.get(note.admitted, (False, f"stay-{note.admitted}"))].append(note)
    encounters = [_encounter(name, given, group, warnings) for (given, name), group in groups.items()]
    return sorted(encounters, key=lambda encounter: (encounter.start, encounter.id))


def _encounter(name: str, given: bool, notes: list[Note], warnings: list[str]) -> Encounter:
    written = sorted((moment.value, note.id) for note in notes if (moment := own_moment(note)))
    admitted, discharged = (_agreed(role, notes, warnings) for role in (ADMISSION, DISCHARGE))
    start = admitted or written[0][0]
    end = max(discharged or written[-1][0], start)
    return Encounter(name, start, end, tuple(note_id for _, note_id in written), admitted, discharged, given)


def _agreed(role: str, notes: list[Note], warnings: list[str]) -> str | None:
    told = [(moment.value, note.id) for note in notes if (moment := note.moment_of(role))]
    return _commonest(told, role.lower(), warnings)


def find_birth(notes: Sequence[Note], warnings: list[str]) -> str | None:
    """A date that came with a note beats one that was read from a text."""
    given = [(moment.day.value, note.id) for note in notes if (moment := Moment.parse(note.born))]
    return _commonest(given or list(_births_in_text(notes)), "birth", warnings)


def _births_in_text(notes: Sequence[Note]) -> Iterator[tuple[str, str]]:
    for note in notes:
        for timex in note.timexes:
            if timex.role == BIRTH and (moment := timex.moment) and moment.has_day:
                yield moment.day.value, note.id


def _commonest(told: list[tuple[str, str]], what: str, warnings: list[str]) -> str | None:
    """`told` has a time and a note's id. The commonest day wins, with its clock time if any note has one."""
    by_day: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for time, note_id in told:
        by_day[time[:10]].append((time, note_id))
    if not by_day:
        return None
    best, *others = sorted(by_day.values(), key=len, reverse=True)
    for other in others:
        warnings.append(f"notes {best[0][1]} and {other[0][1]} give different days for the {what}; the first is taken")
    return max((time for time, _ in best), key=len)


def is_summary(note: Note, encounter: Encounter | None) -> bool:
    """Whether it was written at the end of a stay of some days."""
    admitted, discharged = (
        (Moment.parse(time) for time in (encounter.admitted, encounter.discharged)) if encounter else (None, None)
    )
    moment = own_moment(note)
    return bool(
        admitted and discharged and moment and midnight(admitted.point) < midnight(discharged.point) <= moment.point
    )
