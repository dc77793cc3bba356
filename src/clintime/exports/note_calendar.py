"""A note's minutes as calendar times, and the days that the note speaks from."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self

from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN, Note
from clintime.time.minutes import NOON, to_datetime


@dataclass(frozen=True)
class NoteCalendar:
    zero: int | None
    """The origin in epoch minutes; None in an undated note."""
    first: int | None
    """The first minute of the day of admission, else of the note's own day. It counts from the origin."""
    last: int | None
    """The last minute of the day of discharge or of the note's own day, whichever is later."""

    @classmethod
    def of(cls, note: Note) -> Self:
        if not note.origin:
            return cls(None, -NOON, None)
        zero = note.zero
        admitted, discharged, written = map(note.date_of, (ADMISSION, DISCHARGE, WRITTEN))
        first = admitted or written
        last = max((day.interval[1] - zero for day in (discharged, written) if day), default=None)
        return cls(zero, first.interval[0] - zero if first else None, last)

    def at(self, minute: int | None) -> datetime | None:
        """None in an undated note, and outside the years 1 to 9999."""
        if self.zero is None or minute is None:
            return None
        try:
            return to_datetime(self.zero + minute)
        except OverflowError:
            return None
