"""For a note that does not state its own date: which of its calendar dates day 0 may be counted from."""

from dataclasses import replace

import numpy as np

from clintime.document.note import BIRTH, Note, Timex
from clintime.time.minutes import DAY, NOON
from clintime.time.moment import Moment, Precision
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.words import ASIDE, Ints, Words

_RANKS = (1, 2, 3)
_DAYS = (1, 8, 90, 700)
DATE_SIZES = (1 + len(Precision), 2, 2, 4, *(2 * len(edges) + 1 for edges in (_RANKS,) * 3 + (_DAYS,) * 2))


class CalendarDates:
    """The candidates: the dates of the patient's story that name a year, in text order."""

    def __init__(self, note: Note, words: Words, origin: str | None) -> None:
        """`origin` is the day that the rules of `dates` would take."""
        dated = [(timex, moment) for timex in note.timexes if timex.role != BIRTH and (moment := timex.moment)]
        phases = words.phase[words.covering([timex.span for timex, _ in dated])[:, 0]]
        dated = [pair for pair, phase in zip(dated, phases, strict=True) if phase != ASIDE]
        self.timexes: list[Timex] = [timex for timex, _ in dated]
        self._moments = [moment for _, moment in dated]
        rows = [(moment.point, *moment.interval) for moment in self._moments]
        self.days: Ints = np.array(rows, dtype=np.int64).reshape(-1, 3) // DAY
        """(dates, 3): the likeliest, first and last day of each."""
        self._origin = first.point // DAY if (first := Moment.parse(origin)) else None

    def __len__(self) -> int:
        return len(self.timexes)

    def features(self) -> Ints:
        days = self.days[:, 0]
        distinct, rank = np.unique(days, return_inverse=True)
        return np.column_stack(
            [
                [1 + list(Precision).index(moment.precision) for moment in self._moments],
                [timex.anchor is None for timex in self.timexes],
                days == self._origin,
                np.minimum(np.bincount(rank)[rank] - 1, 3),
                scales.bucket(np.arange(len(days)), _RANKS),
                scales.bucket(rank, _RANKS),
                scales.bucket(len(distinct) - 1 - rank, _RANKS),
                scales.bucket(days - distinct[-1], _DAYS),
                scales.bucket(days - round(np.median(days)), _DAYS),
            ]
        )


def has_own_date(note: Note) -> bool:
    return bool(note.admitted or note.written or note.discharged)


def counted_from(note: Note, day: int) -> Note:
    """The note with its origin on this day, which then stands in for the admission."""
    shift = note.zero - day * DAY
    events = (replace(event, start=event.start and event.start.shifted(shift)) for event in note.events)
    return replace(note, origin=Moment(day * DAY + NOON, Precision.DAY).at(0).value, events=tuple(events))
