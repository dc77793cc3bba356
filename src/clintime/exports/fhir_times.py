"""An event's most likely times in FHIR's types, which allow a clock time only with a zone."""

from dataclasses import dataclass
from datetime import timedelta, tzinfo

from clintime.document.note import Event
from clintime.exports.note_calendar import NoteCalendar
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, MONTH, YEAR
from clintime.time.moment import Precision

_WIDEST = ((Precision.MINUTE, 2 * DAY), (Precision.DAY, 2 * MONTH), (Precision.MONTH, 2 * YEAR))


@dataclass(frozen=True)
class FhirTimes:
    calendar: NoteCalendar
    zone: tzinfo | None

    def date_time(self, value: Bounded | None) -> str | None:
        return self._spelled(value.mode, _precision(value)) if value else None

    def period(self, event: Event) -> dict[str, str | None]:
        """It has no end if it most likely outlasts the note, which is how FHIR says that it goes on."""
        start, end, last = event.start, event.end, self.calendar.last
        if not start:
            return {}
        precision = _precision(start)
        first = self._spelled(start.mode, precision)
        if not end or end.mode < start.mode or (last is not None and start.mode <= last < end.mode):
            return {"start": first}
        if precision is Precision.MINUTE and not self._clocks_are_in_order(start.mode, end.mode):
            precision = Precision.DAY
        # FHIR cannot compare two precisions, so the end takes the start's.
        return {"start": self._spelled(start.mode, precision), "end": self._spelled(end.mode, precision)}

    def is_over(self, event: Event) -> bool:
        """Even its latest end is no later than the note."""
        return bool(event.end and self.calendar.last is not None and event.end.upper <= self.calendar.last)

    def _spelled(self, minute: int, precision: Precision) -> str | None:
        time = self.calendar.at(minute)
        if time and precision is Precision.MINUTE and self._offset(minute) is not None:
            return time.replace(tzinfo=self.zone).isoformat()
        return time.isoformat()[: min(precision, Precision.DAY)] if time else None

    def _offset(self, minute: int) -> int | None:
        """In minutes. Before standard time a zone's offset had seconds, which FHIR cannot write."""
        offset = self.zone.utcoffset(self.calendar.at(minute)) if self.zone else None
        return None if offset is None or offset % timedelta(minutes=1) else offset // timedelta(minutes=1)

    def _clocks_are_in_order(self, start: int, end: int) -> bool:
        """A start in the hour that summer time skips can fall after its end."""
        at_start, at_end = self._offset(start), self._offset(end)
        return at_start is not None and at_end is not None and start - at_start <= end - at_end


def _precision(value: Bounded) -> Precision:
    """No day for what is known only to the year."""
    return next((precision for precision, widest in _WIDEST if value.width <= widest), Precision.YEAR)
