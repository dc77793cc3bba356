"""The patient page: episodes over years, each opening its sentences in their notes. One file that loads nothing."""

import re
from collections.abc import Iterable
from typing import IO

from clintime.patients.episode_kinds import domain_of, last_heard
from clintime.patients.patient import Encounter, Episode, Patient
from clintime.time.moment import Moment
from clintime.web import wording
from clintime.web.episode_words import bounds_in_words, end_in_words, is_end_stated, start_in_words
from clintime.web.other_names import other_names
from clintime.web.shell import data_block, shell
from clintime.web.view import View
from clintime.web.warning_words import with_dates_in_words

_STYLES = ("page", "index", "small", "patient", "print")
_SCRIPTS = ("search", "index", "routes", "lanes", "episodes", "patient", "patient_page")
_QUOTATION = re.compile(r"""(?<!\w)(?:'([^']*)'|"([^"]*)")""")
_ID_BEFORE_A_CONCEPT = re.compile(r"""\bP\d+ (?=['"])""")
_NOTE_NAME = re.compile(r"(?:(?<=\bnote )|(?<=\bnotes )|(?<=\band )|(?<=\())(\S*[^\s,;:.)])", re.IGNORECASE)


def write_page(patients: Iterable[Patient], stream: IO[str]) -> None:
    """Patients are written as they come. Several get an index."""
    head, tail = shell(_STYLES, _SCRIPTS)
    stream.write(head)
    for patient in patients:
        stream.write(data_block(patient_view(patient)))
    stream.write(tail)


def patient_view(patient: Patient) -> View:
    """Times are minutes from the origin, which is minute `zero` since 1900. Notes are referred to by position."""
    positions = {name: at for at, name in enumerate(patient.notes)}
    return {
        "id": patient.patient,
        "dated": True,
        "zero": patient.zero,
        "born": _in_words(patient.born),
        "last": last_heard(patient),
        "notes": [
            {"id": note.id, "when": _in_words(note.written), "at": _day(note.written, patient)[0], "text": note.text}
            for note in patient.sources
        ],
        "encounters": [_encounter(encounter, patient, positions) for encounter in patient.encounters],
        "episodes": [_episode(episode, patient, positions) for episode in patient.episodes],
        "otherNames": other_names(episode.concept for episode in patient.episodes),
        "warnings": [_warning(warning, positions) for warning in patient.warnings],
    }


def _encounter(encounter: Encounter, patient: Patient, positions: dict[str, int]) -> View:
    first, last = _in_words(encounter.start[:10]), _in_words(encounter.end[:10])
    return {
        "isStay": bool(encounter.admitted),
        "when": first if first == last else f"{first} to {last}",
        "from": _day(encounter.start, patient)[0],
        "to": _day(encounter.end, patient)[1] + 1,
        "notes": [positions[name] for name in encounter.notes if name in positions],
    }


def _episode(episode: Episode, patient: Patient, positions: dict[str, int]) -> View:
    start, end = episode.start, episode.end
    return {
        "id": episode.id,
        "concept": episode.concept,
        "domain": domain_of(episode, patient),
        "stated": episode.stated,
        "open": episode.open,
        "isEndStated": is_end_stated(episode),
        "start": (start.mode, start.lower, start.upper),
        "end": (end.mode, end.lower, end.upper),
        "starts": (start_in_words(episode, patient), bounds_in_words(start, patient)),
        "ends": (end_in_words(episode, patient), "" if episode.open else bounds_in_words(end, patient)),
        "mentions": [
            (positions[mention.note], mention.role, *mention.span, *mention.sentence, mention.text)
            for mention in episode.mentions
        ],
    }


def _warning(warning: str, positions: dict[str, int]) -> View:
    """Its words, among which a note is a link; and what it quotes, which may be a concept."""
    about = [single or double for single, double in _QUOTATION.findall(warning)]
    warning = _ID_BEFORE_A_CONCEPT.sub("", warning)
    words = _QUOTATION.sub(lambda found: f"“{found[1] or found[2] or ''}”", warning.removesuffix(".") + ".")
    parts = _NOTE_NAME.split(words[:1].upper() + words[1:])
    linked = (
        positions[part] if at % 2 and part in positions else with_dates_in_words(part) for at, part in enumerate(parts)
    )
    return {"about": about, "parts": [part for part in linked if part != ""]}


def _day(time: str, patient: Patient) -> tuple[int, int]:
    moment = Moment.parse(time)
    first, last = moment.day.interval if moment else (patient.zero, patient.zero)
    return first - patient.zero, last - patient.zero


def _in_words(time: str | None) -> str | None:
    moment = Moment.parse(time)
    return wording.calendar(moment) if moment else time
