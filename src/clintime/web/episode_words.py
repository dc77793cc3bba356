"""An episode's start and end in words, no more precise than their bounds allow."""

from clintime.patients.episode_kinds import is_ended_by_a_note
from clintime.patients.patient import Episode, Patient
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.time.moment import Moment, Precision
from clintime.web import wording


def start_in_words(episode: Episode, patient: Patient) -> str:
    return ("" if episode.stated else wording.ESTIMATED) + _day(episode.start, patient)


def end_in_words(episode: Episode, patient: Patient) -> str:
    """Empty for what is over within the day."""
    if episode.open:
        return f"ongoing as of {wording.calendar(Moment(patient.zero + episode.end.lower, Precision.DAY))}"
    if is_end_stated(episode):
        return _day(episode.end, patient)
    return wording.ESTIMATED + _day(episode.end, patient) if episode.duration.mode >= DAY else ""


def is_end_stated(episode: Episode) -> bool:
    """Whether a note says that it stopped, and on which day."""
    return is_ended_by_a_note(episode) and episode.end.width <= 2 * DAY


def bounds_in_words(value: Bounded, patient: Patient) -> str:
    """Empty where both fall on one day."""
    precision = min(wording.precision_of_bounds(value), Precision.DAY)
    lower, upper = (wording.calendar(Moment(patient.zero + at, precision)) for at in (value.lower, value.upper))
    return "" if lower == upper else f"between {lower} and {upper}"


def _day(value: Bounded, patient: Patient) -> str:
    return wording.calendar(Moment(patient.zero + value.mode, min(wording.precision_of(value), Precision.DAY)))
