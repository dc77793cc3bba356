"""Three ways to answer a question about a patient. The first two ask through `clintime.query`, as users do."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import pairwise, product
from typing import Any

from clintime.corpora.patients import After, Count, First, Ongoing, Question
from clintime.document.note import Note
from clintime.patients.patient import Patient

Query = Callable[[Any], Any]
"""`clintime.query`, which is handed in because queries lie above this package."""
Reply = bool | int | str | None
"""Yes or no, a count, or a day. None is no day."""

_UNITS = {"h": "hours", "d": "days", "w": "weeks"}
_BETWEEN_EPISODES = timedelta(days=30)


def from_episodes(question: Question, patient: Patient, query: Query) -> Reply:
    match question:
        case Ongoing() | After():
            return _is_likely(question, query([patient]))
        case First():
            return next((start.date().isoformat() for start in _first_starts(question.event, query([patient]))), None)
        case Count():
            return sum(int(answer.to_record()["count"]) for answer in query([patient]).count(question.event))


def from_notes(question: Question, notes: Sequence[Note], query: Query) -> Reply:
    """The note-level baseline: ask each note, and join the answers as a user would by hand.

    One note's yes is a yes, and so is a pair of starts from any two notes. Starts over 30 days apart are two episodes.
    """
    if isinstance(question, Ongoing):
        return _is_likely(question, query(notes))
    starts = _first_starts(question.event, query(notes))
    match question:
        case After():
            within = timedelta(**{_UNITS[question.within[-1]]: float(question.within[:-1])})
            pairs = product(starts, _first_starts(question.other, query(notes)))
            return _is_likely(question, query(notes)) or any(other < one <= other + within for one, other in pairs)
        case First():
            return starts[0].date().isoformat() if starts else None
        case Count():
            return bool(starts) + sum(later - earlier > _BETWEEN_EPISODES for earlier, later in pairwise(starts))


def trivial(question: Question, patient: Patient) -> Reply:
    """Always no, one episode, and the day of the first note."""
    match question:
        case Ongoing() | After():
            return False
        case First():
            return patient.sources[0].written[:10]
        case Count():
            return 1


def _is_likely(question: Ongoing | After, asked: Any) -> bool:
    if isinstance(question, Ongoing):
        return bool(list(asked.ongoing(question.event, question.at).above(0.5)))
    return bool(list(asked.after(question.event, question.other, within=question.within).above(0.5)))


def _first_starts(event: str, asked: Any) -> list[datetime]:
    return sorted(
        datetime.fromisoformat(start) for answer in asked.first(event) if (start := answer.to_record()["start"])
    )
