"""Choose each event's time of day: from the network, the order of the text, and the note's own clock times."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN, Event, Note
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR, NOON, midnight
from clintime.time.moment import Moment, Precision
from clintime.timelines.joint.decoding.distributions import Floats
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.anchors import AnchorKind, CandidateAnchor
from clintime.timelines.joint.features.words import Ints
from clintime.timelines.positions import clock_times, named_role, positions

_SURE = 0.8
"""With this probability, an event gets narrow bounds around a stated time, or goes against the order of the text."""
_NAMES = {
    ADMISSION: re.compile(r"(?:the )?(?:admitted|admission|hospitali[sz]ed)", re.IGNORECASE),
    DISCHARGE: re.compile(r"(?:the )?discharged?(?: home)?", re.IGNORECASE),
}


class TimesOfDay(NamedTuple):
    """Minutes past midnight, with a row for each event."""

    modes: Ints
    lower: Ints
    upper: Ints
    followed: Ints
    """The option whose stated time the event counts from, such as "at 14:30" or "that morning"; or -1."""


def times_of_day(places: Ints, is_unshifted: NDArray[np.bool_], weights: Floats, clock: Floats) -> TimesOfDay:
    """The median minute near a stated time if the event more probably follows one, and else the median hour.

    Each argument has a row for each event and a column for each of its options of anchor and shift.
    """
    rows = np.arange(len(places))
    # The tiny term makes noon the answer where no hour has any probability.
    hours = np.einsum("eo,eoh->eh", weights, clock[..., : scales.HOURS]) + 1e-30 * (
        np.arange(scales.HOURS) * HOUR == NOON
    )
    median = (hours.cumsum(axis=1) < hours.sum(axis=1, keepdims=True) / 2).sum(axis=1) * HOUR
    relative = (weights * is_unshifted)[..., None] * clock[..., scales.HOURS :]
    stated = relative.sum(axis=2).argmax(axis=1)
    follows_stated = relative.sum(axis=(1, 2)) > hours.sum(axis=1)
    mode, lower, upper = (places[rows, stated] - places[rows, stated, :1] // DAY * DAY).T
    # The day is chosen already, so a shift that would leave it says nothing of the time.
    shifts = relative[rows, stated] * ((mode[:, None] + scales.CLOCK_SHIFTS) // DAY == 0)
    shares = shifts.cumsum(axis=1) / (shifts.sum(axis=1, keepdims=True) + 1e-30)
    early, usual, late = (
        scales.CLOCK_SHIFTS[np.minimum((shares < share).sum(axis=1), shares.shape[1] - 1)]
        for share in (0.05, 0.5, 0.95)
    )
    is_sure = relative[rows, stated].sum(axis=1) > _SURE * weights.sum(axis=1)
    return TimesOfDay(
        np.where(follows_stated, np.clip(mode + usual, 0, DAY - 1), median),
        np.where(is_sure, lower + early, 0),
        np.where(is_sure, upper + late, DAY - 1),
        np.where(follows_stated, stated, -1),
    )


def ordered_clocks(days: Ints, clocks: Ints, is_stated: NDArray[np.bool_], order: Floats, sentences: Ints) -> Ints:
    """Start each event after all earlier events of its day, unless its time is stated or the network says otherwise.

    `order` has each event's probabilities against the few events before it: an earlier day, earlier, together,
    later, and a later day.
    """
    earlier, later = order[..., :2].sum(axis=-1), order[..., 3:].sum(axis=-1)
    is_earlier = (earlier > _SURE * (earlier + later)).tolist()
    is_together, minutes = (order[..., 2] > np.maximum(order[..., 1], order[..., 3])).tolist(), clocks.tolist()
    last_of: dict[int, int] = {}
    reached: dict[int, int] = {}
    for event, day in enumerate(days.tolist()):
        other, last_of[day] = last_of.get(day), event
        if other is None or is_stated[event]:
            reached[day] = minutes[event]
            continue
        lag = event - other - 1
        is_near = lag < order.shape[1]
        # Only one sentence can say that two things happened together.
        if is_near and sentences[event] == sentences[other] and is_together[event][lag]:
            minutes[event] = minutes[other]
        elif is_near and is_earlier[event][lag]:
            # A look back does not turn the clock back for what follows it.
            minutes[event] = max(min(minutes[event], minutes[other] - 1), 0)
        else:
            minutes[event] = reached[day] = min(max(minutes[event], reached[day] + 1), DAY - 1)
    return np.array(minutes, dtype=np.int64)


class NoteClock:
    """The clock times of a note's admission, discharge and writing.

    The network reads these dates as whole days and guesses an hour, so the times are applied to what it predicts.
    """

    def __init__(self, note: Note, anchors: Sequence[CandidateAnchor]) -> None:
        self._times = clock_times(note)
        self._admitted = self._times.get(ADMISSION) if note.admitted else None
        self._anchors = anchors
        self._places = {name: place.shifted(note.zero) for name, place in positions(note).items()} if self else {}
        self._roles = {role: role for role in self._times}
        self._roles |= {timex.id: role for timex in note.timexes if (role := named_role(timex)) in self._roles}

    def __bool__(self) -> bool:
        return bool(self._times)

    def ends(self) -> Ints:
        """Each anchor's place as an end: a drug that is given until a discharge at 17:00 stops at 17:00."""
        ends = np.array([(one.place.mode, one.place.lower, one.place.upper) for one in self._anchors])
        for row, anchor in enumerate(self._anchors):
            if (place := self._place(anchor)) and anchor.place.lower <= place.mode <= anchor.place.upper:
                ends[row, 0] = place.mode
        return ends

    def start(self, event: Event, guess: Bounded, anchor: CandidateAnchor | None) -> Bounded:
        """Correct a start whose hour the network guessed. `anchor` is the one on whose day it lies, if there is one."""
        if anchor and (place := self._place(anchor)):
            # "Fever on admission" was there at that time, and may have begun earlier.
            began_earlier = event.type == "PROBLEM" and anchor.name in self._roles and not anchor.stated
            return Bounded(place.mode, min(guess.lower, place.lower), place.upper) if began_earlier else place
        if anchor and anchor.place.width < DAY - 1:
            return guess  # "That morning" can lie before the admission.
        mode, written = guess.mode, self._times.get(WRITTEN)
        if written and _is_on_day(mode, written) and event.modality == "FACTUAL":
            mode = min(mode, written.point)
        if self._admitted and _is_on_day(mode, self._admitted):
            mode = max(mode, self._admitted.point)
        return Bounded(mode, guess.lower, guess.upper)

    def own_minute(self, event: Event, anchor: CandidateAnchor) -> int | None:
        """The stated minute, for an event that is the very admission or discharge from which it counts."""
        role = self._roles.get(anchor.name, "")
        return self._times[role].point if role in _NAMES and _NAMES[role].fullmatch(event.text) else None

    def own_date(self, minute: int) -> CandidateAnchor | None:
        """The first of the note's own dates that has a clock time and lies on this minute's day."""
        roles = [role for role, moment in self._times.items() if _is_on_day(minute, moment)]
        return next((anchor for anchor in self._anchors if anchor.span is None and anchor.name in roles), None)

    def earliest(self, days: Ints) -> Ints:
        """The first minute of each day, or on the day of admission the minute at which the patient came."""
        admitted = self._admitted
        return np.where(days == admitted.point // DAY, admitted.point, days * DAY) if admitted else days * DAY

    def _place(self, anchor: CandidateAnchor) -> Bounded | None:
        """Where the clock times put an anchor, if they or its own words give it a minute."""
        if anchor.kind is AnchorKind.BEFORE_ADMISSION:
            # "A two-hour history of chest pain" counts back from the minute, and "a two-day history" from the day.
            admitted = self._times.get(ADMISSION) if anchor.stated < DAY else None
            return Moment(admitted.point - anchor.stated, Precision.MINUTE).bounded() if admitted else None
        place = None if anchor.kind is AnchorKind.AFTER_DATE else self._places.get(anchor.name)
        return place if place and (anchor.name in self._roles or place.width < HOUR) else None


def _is_on_day(minute: int, moment: Moment) -> bool:
    return midnight(minute) == midnight(moment.point)
