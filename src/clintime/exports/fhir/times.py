"""An event's times in FHIR's types, written no more precisely than the note gives them.

A record has every time to the minute, so "in 1985" is some minute of 1 July. The precision comes from two things:
the date that the event is anchored to, and the width of the event's bounds.
"""

from bisect import bisect_left
from collections.abc import Mapping
from datetime import timedelta, tzinfo
from math import inf

from clintime.document.note import NOTE_DATES, Event, Note, Timex
from clintime.exports.note_calendar import NoteCalendar, calendar_time
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, DECADE, HOUR, MONTH, WEEK, YEAR
from clintime.time.moment import Moment, Precision

# The widest bounds that each precision allows. A date that stands next to the event earns more trust than an estimate.
_WIDEST_IF_ESTIMATED = {Precision.DAY: 2 * DAY, Precision.MONTH: 3 * MONTH, Precision.YEAR: DECADE}
_WIDEST_IF_STATED = {Precision.DAY: 2 * WEEK, Precision.MONTH: 2 * YEAR, Precision.YEAR: inf}
_WIDEST_IN_AN_EPISODE = {Precision.DAY: 5 * DAY, Precision.MONTH: 3 * MONTH, Precision.YEAR: DECADE}
_WIDEST_FOR_A_CLOCK_TIME = 2 * HOUR


class ZonedCalendar:
    """FHIR allows a clock time only with a zone, so without `zone` every time is a date."""

    def __init__(self, zone: tzinfo | None) -> None:
        self._zone = zone

    def bounded(self, value: Bounded, is_stated: bool) -> Moment | None:
        """An episode's time in epoch minutes. It has no anchor, so its bounds alone tell "in 2019" from a month."""
        if calendar_time(0, value.mode) is None:
            return None
        minute = Moment(value.mode, Precision.MINUTE)
        if is_stated and value.width <= _WIDEST_FOR_A_CLOCK_TIME and self.utc_offset(minute) is not None:
            return minute
        return _coarsened(value, _WIDEST_IN_AN_EPISODE if is_stated else _WIDEST_IF_ESTIMATED, None)

    def period(self, start: Moment | None, end: Moment | None) -> dict[str, str]:
        """FHIR requires a start that is no later than the end, and cannot tell that of "2019" and "2019-03-04"."""
        if start and end:
            if start.precision != end.precision or not self.clocks_are_in_order(start, end):
                start, end = (Moment(each.point, min(each.precision, Precision.DAY)) for each in (start, end))
            if start.value != end.value and start.interval[1] >= end.interval[0]:
                start, end = (None, end) if end.precision > start.precision else (start, None)
        return {name: self.spelled(moment) for name, moment in (("start", start), ("end", end)) if moment}

    def spelled(self, moment: Moment) -> str:
        if moment.precision is not Precision.MINUTE:
            return moment.value
        if self.utc_offset(moment) is None:
            return moment.day.value
        return moment.datetime.replace(tzinfo=self._zone).isoformat()

    def utc_offset(self, moment: Moment) -> int | None:
        """In minutes. Before standard time a zone's offset had seconds, which FHIR cannot write."""
        offset = self._zone.utcoffset(moment.datetime) if self._zone else None
        return None if offset is None or offset % timedelta(minutes=1) else offset // timedelta(minutes=1)

    def clocks_are_in_order(self, start: Moment, end: Moment) -> bool:
        """A start in the hour that summer time skips can fall after its end."""
        return start.point - (self.utc_offset(start) or 0) <= end.point - (self.utc_offset(end) or 0)


class FhirTimes:
    """The times of one note's events."""

    def __init__(self, note: Note, zone: tzinfo | None) -> None:
        self.calendar = NoteCalendar.of(note)
        self._note, self._zoned = note, ZonedCalendar(zone)
        self._mentions: dict[str | None, Timex | Event] = {timex.role: timex for timex in note.timexes if timex.role}
        self._mentions |= {mention.id: mention for mention in note.mentions}
        self._date_offsets = sorted(timex.span[0] for timex in note.timexes if timex.is_point)
        moments = [*(timex.moment for timex in note.timexes), *map(note.moment_of, NOTE_DATES)]
        self._stated = {moment.value for moment in moments if moment}

    def onset(self, event: Event) -> str | None:
        start = self._start(event)
        return self._zoned.spelled(start) if start else None

    def abatement(self, event: Event) -> str | None:
        end = self._end(event)
        return self._zoned.spelled(end) if end else None

    def period(self, event: Event) -> dict[str, str | None]:
        """It has no end if it most likely outlasts the note, or if the end is known less well than the start."""
        start, end, last = self._start(event), self._end(event), self.calendar.last
        if not start:
            return {}
        goes_on = event.start and event.end and last is not None and event.start.mode <= last < event.end.mode
        if not end or goes_on or end.point < start.point or end.precision < start.precision:
            return {"start": self._zoned.spelled(start)}
        precision = start.precision
        if precision is Precision.MINUTE and not self._zoned.clocks_are_in_order(start, end):
            precision = Precision.DAY
        # FHIR cannot compare two precisions, so the end takes the start's.
        first, final = (self._zoned.spelled(Moment(moment.point, precision)) for moment in (start, end))
        return {"start": first, "end": final}

    def is_over(self, event: Event) -> bool:
        """Whether even its latest end is no later than the note."""
        return bool(event.end and self.calendar.last is not None and event.end.upper <= self.calendar.last)

    def is_history(self, event: Event) -> bool:
        """Whether even its latest start is before the stay or the visit."""
        return bool(event.start and self.calendar.first is not None and event.start.upper < self.calendar.first)

    def _start(self, event: Event) -> Moment | None:
        if not (start := self._on_the_calendar(event.start)):
            return None
        anchor = self._anchor_date(event)
        if anchor and self._is_the_clock_time_of(anchor, start):
            return anchor
        is_stated = anchor and anchor.interval[0] <= start.mode <= anchor.interval[1] and self._adjoins_anchor(event)
        return _coarsened(start, _WIDEST_IF_STATED if is_stated else _WIDEST_IF_ESTIMATED, anchor)

    def _end(self, event: Event) -> Moment | None:
        """An end has no anchor of its own. It shares the start's, unless it falls on a date that the note states."""
        if not (end := self._on_the_calendar(event.end)):
            return None
        minute = Moment(end.mode, Precision.MINUTE)
        if minute.value in self._stated and self._is_the_clock_time_of(minute, end):
            return minute
        anchor = None if minute.day.value in self._stated else self._anchor_date(event)
        return _coarsened(end, _WIDEST_IF_ESTIMATED, anchor)

    def _on_the_calendar(self, value: Bounded | None) -> Bounded | None:
        return value.shifted(self._note.zero) if value and self.calendar.at(value.mode) else None

    def _anchor_date(self, event: Event) -> Moment | None:
        """An operation or a duration has no date of its own, so its anchor is followed in turn."""
        name, seen = event.anchor, set()
        while name and name not in seen:
            seen.add(name)
            mention = self._mentions.get(name)
            role = name if name in NOTE_DATES else mention.role if isinstance(mention, Timex) else None
            own = mention.moment if isinstance(mention, Timex) and name not in NOTE_DATES else None
            given = self._note.moment_of(role) if role and role in NOTE_DATES else None
            if dates := [moment for moment in (own, given) if moment]:
                return max(dates, key=lambda moment: moment.precision)
            name = mention.anchor if mention else None
        return None

    def _adjoins_anchor(self, event: Event) -> bool:
        """Whether the anchor is the nearest date on its side in the text: "In 2017 he had pneumonia and sepsis"."""
        if not (anchor := self._mentions.get(event.anchor)):
            return False
        first, last = sorted((anchor.span[0], event.span[0]))
        return bisect_left(self._date_offsets, first + 1) >= bisect_left(self._date_offsets, last)

    def _is_the_clock_time_of(self, stated: Moment, value: Bounded) -> bool:
        fits = value.lower <= stated.point <= value.upper and value.width <= _WIDEST_FOR_A_CLOCK_TIME
        return stated.precision is Precision.MINUTE and fits and self._zoned.utc_offset(stated) is not None


def _coarsened(value: Bounded, widest: Mapping[Precision, float], anchor: Moment | None) -> Moment | None:
    """None if not even the year is known, as for "a long history of asthma"."""
    precision = next((precision for precision, limit in widest.items() if value.width <= limit), None)
    if precision is None:
        return None
    return Moment(value.mode, min(precision, anchor.precision) if anchor else precision)
