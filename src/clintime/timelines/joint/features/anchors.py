"""Everything in a note that an event's start or end may be counted from."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import IntEnum

from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, Note, Span, Timex
from clintime.time.amount import Amount, Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import CENTURY, DAY, MONTH, NOON, WEEK, YEAR, midnight
from clintime.time.moment import Moment, Precision
from clintime.timelines.joint.features.ages import AGE
from clintime.timelines.positions import day_positions

_USUAL_STAY, _LONGEST_STAY = 5 * DAY, 120 * DAY
_DOUBT_OF_A_GUESS = 0.5


class AnchorKind(IntEnum):
    ADMISSION = 0
    DISCHARGE = 1
    WRITTEN = 2
    OPERATION = 3
    DATE = 4
    BEFORE_ADMISSION = 5
    """A stated duration counted back from the admission: "a three-day history"."""
    AFTER_DATE = 6
    """One counted on from the date before it: "after five days of treatment"."""


@dataclass(frozen=True, slots=True)
class CandidateAnchor:
    name: str
    """What an event's `anchor` field says when this one is chosen."""
    kind: AnchorKind
    place: Bounded
    """In epoch minutes."""
    span: Span | None = None
    """The mention that states it. The note's own dates have none."""
    stated: int = 0
    """The minutes of a stated duration."""
    is_guess: bool = False
    doubt: float = 0.0
    """The probability that it lies somewhere else."""


def find_anchors(note: Note, without: Collection[str] = ()) -> list[CandidateAnchor]:
    """The note's own dates as whole days, the admission first; then the rest in text order."""
    known = _places(note, day_positions(note))
    places = known if DISCHARGE in known else _places(note, day_positions(note, _likely_discharge(note, known)))
    doubts = {timex.id: 1 - timex.confidence for timex in note.timexes if timex.confidence is not None}

    def anchor(name: str, kind: AnchorKind, span: Span | None = None) -> CandidateAnchor:
        doubt = doubts.get(name, 0.0) if name in known else _DOUBT_OF_A_GUESS
        return CandidateAnchor(name, kind, places[name], span, is_guess=name not in known, doubt=doubt)

    own = [anchor(role, AnchorKind[role]) for role in NOTE_DATES if role in places]
    stated = [anchor(event.id, AnchorKind.OPERATION, event.span) for event in note.events if event.id in places]
    previous = own[0]
    for timex in sorted(note.timexes, key=lambda timex: timex.span):
        length = 0 if "stated_durations" in without else _stated_minutes(timex)
        if timex.id in places:
            name = ADMISSION if timex.form == AGE else timex.id
            stated.append(replace(anchor(timex.id, AnchorKind.DATE, timex.span), name=name, stated=length))
            previous = stated[-1] if stated[-1].place.width < WEEK and not timex.role else previous
        elif length:
            stated += _of_duration(timex, own[0], previous)
    return own + sorted(stated, key=lambda anchor: anchor.span or (0, 0))


def _places(note: Note, found: dict[str, Bounded]) -> dict[str, Bounded]:
    """The value of "two years ago" is a calendar year, but the event lies around this day of it."""
    places = {name: place.shifted(note.zero) for name, place in found.items()}
    for timex in note.timexes:
        offset, base = timex.signed_offset, places.get(timex.anchor or "")
        if timex.id in places and base and offset and offset.number and offset.unit in (Unit.MONTH, Unit.YEAR):
            slack = round(offset.unit.value / 2)
            moved = base.shifted(round(offset.minutes / DAY) * DAY)
            if places[timex.id].lower - slack <= moved.mode <= places[timex.id].upper + slack:
                places[timex.id] = Bounded(moved.mode, moved.lower - slack, moved.upper + slack)
    return places


def _likely_discharge(note: Note, places: dict[str, Bounded]) -> Moment | None:
    """A guess at an undated discharge that "two weeks after discharge" counts from: the day after the stay's last."""
    first = min((timex.span for timex in note.timexes if DISCHARGE in (timex.anchor, timex.role)), default=None)
    if first is None:
        return None
    admitted = places[ADMISSION].mode
    earlier = (places[timex.id] for timex in note.timexes if timex.span < first and timex.id in places)
    in_stay = [place.mode for place in earlier if place.width < WEEK and place.mode < admitted + _LONGEST_STAY]
    return Moment(midnight(max([admitted + _USUAL_STAY, *(day + DAY for day in in_stay)])) + NOON, Precision.DAY)


def _stated_minutes(timex: Timex) -> int:
    amount = Amount.parse(timex.value) if timex.type == "DURATION" else None
    return max(amount.minutes, 1) if amount and 0 < amount.number * amount.unit.value <= CENTURY else 0


def _of_duration(timex: Timex, admission: CandidateAnchor, previous: CandidateAnchor) -> list[CandidateAnchor]:
    minutes = _stated_minutes(timex)
    slack = YEAR // 2 if minutes >= YEAR else MONTH // 2 if minutes >= MONTH else 0

    def counted(base: CandidateAnchor, kind: AnchorKind, shift: int) -> CandidateAnchor:
        day = Moment(midnight(base.place.mode + shift) + NOON, Precision.DAY).bounded()
        place = Bounded(day.mode, day.lower - slack, day.upper + slack)
        return CandidateAnchor(base.name, kind, place, timex.span, minutes, base.is_guess, base.doubt)

    return [
        counted(admission, AnchorKind.BEFORE_ADMISSION, -minutes),
        counted(previous, AnchorKind.AFTER_DATE, minutes),
    ]
