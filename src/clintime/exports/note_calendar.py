"""A note's minutes as calendar times, and the days that bound what the note can know."""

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
    today: int | None
    """The first minute of the note's own day: that of writing, else of discharge, else of admission."""
    last: int | None
    """The last minute of the day of writing, else of discharge. The note cannot know what happens after it."""

    @classmethod
    def of(cls, note: Note) -> Self:
        if not note.origin:
            return cls(None, -NOON, -NOON, None)
        zero = note.zero
        admitted, discharged, written = map(note.date_of, (ADMISSION, DISCHARGE, WRITTEN))
        first, last = admitted or written, written or discharged
        today = last or admitted
        return cls(
            zero,
            first.interval[0] - zero if first else None,
            today.interval[0] - zero if today else None,
            last.interval[1] - zero if last else None,
        )

    def at(self, minute: int | None) -> datetime | None:
        """None in an undated note, and outside the years 1 to 9999."""
        return calendar_time(self.zero, minute)


def calendar_time(zero: int | None, minute: int | None) -> datetime | None:
    """So many minutes from an origin in epoch minutes. None if either is, and outside the years 1 to 9999."""
    if zero is None or minute is None:
        return None
    try:
        return to_datetime(zero + minute)
    except OverflowError:
        return None
