"""Group a note's events as a clinician reads them: the history, each day or step, the discharge and the plans."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import IntEnum

from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN, Event, Note, Timex
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, NOON
from clintime.time.moment import Moment, Precision
from clintime.web import wording
from clintime.web.sentences import Sentences
from clintime.web.stated import StatedTimes
from clintime.web.stops import Stop, is_the_verb
from clintime.web.view import View

_LEAD_UP = 30
"""So many days before day 0 are the present illness, and what lies further back is history."""
_SHARP = 3 * DAY
"""An estimate whose bounds are no wider than this gets a day's heading even where the note names no such day."""
_LAST_SECTIONS = (Phase.DISCHARGE, Phase.PLAN)
_ARTICLE = re.compile(r"^(?:the|an?|his|her|their|some|any) ")
_AT_DISCHARGE = re.compile(r"\W*(?:[a-z ]+: *)?(?:on|at|upon) (?:the (?:day|time) of (?:h\w+ )?)?discharge\b")
_SAYS_NOTHING = re.compile(r"\W*(?:the|an?|of|any|his|her|and|was|were|is)?\W*", re.I)
_REST_OF_A_HEADING = re.compile(r"(?: (?:date|diagnos[ei]s|medications?|instructions|condition))? *:")
_PAST = re.compile(r"\b(?:was|were|had|showed|revealed)\b")
_ADVICE = re.compile(r"\b(?:will|should|to|instruct\w+|recommend\w+|advi[sc]e\w*|prescri\w+|scheduled|arranged)\b")
_POINTS_BACK = re.compile(r"\b(?:time|point|then|now|currently|present)\b", re.I)


class Part(IntEnum):
    HISTORY = 0
    LEAD_UP = 1
    COURSE = 2
    DISCHARGE = 3
    PLANS = 4
    UNPLACED = 5


Key = tuple[Part, int, bool]
"""A group's part. In the course also its day, and whether it holds the vague times from that day on."""


class Story:
    def __init__(self, sentences: Sentences, stated: StatedTimes, stops: Sequence[Stop]) -> None:
        self._sentences, self._stated, self._stops = sentences, stated, stops
        self._note: Note = sentences.note
        self._events = [*self._note.events, *(stop.event for stop in stops)]
        self._told = {event.id: stated.told_on(event) for event in self._events}
        places, day_of = sentences.places, sentences.day_of
        self._first = day_of(places[ADMISSION].mode)
        self._discharge = day_of(places[DISCHARGE].mode) if DISCHARGE in places else None
        # After the last day that a clinical record can tell of, all is plan. A case report goes on to tell what came.
        written = self._note.date_of(WRITTEN)
        last = written.point // DAY if written and self._discharge is None else self._discharge
        self._last = None if sentences.is_case_report or last is None or last < self._first else last
        self._dates: dict[int, list[Timex]] = defaultdict(list)
        for timex in self._note.timexes:
            if timex.is_point and timex.id in places:
                self._dates[day_of(places[timex.id].mode)].append(timex)
        sharp = {self._day(event, event.start) for event in self._events if event.start and self._is_sharp(event)}
        named = {
            day
            for day, dates in self._dates.items()
            if sentences.is_case_report or any(sentences.phase(date) not in _LAST_SECTIONS for date in dates)
        }
        self._days = sorted({self._first, self._discharge or self._first, *named, *sharp})
        self._keys = {event.id: self._key(event) for event in self._events}

    def groups(self) -> list[View]:
        """Each group's heading, and its events' ids. Those of one day are in the note's order."""
        members: dict[Key, list[Event]] = defaultdict(list)
        for event in sorted(self._events, key=lambda event: (self._order(event), event.span)):
            members[self._keys[event.id]].append(event)
        return [
            self._heading(key, members[key]) | {"ids": [event.id for event in members[key]]} for key in sorted(members)
        ]

    def secondary(self) -> set[str]:
        """The ids of what is shown only on request: all that is neither fact nor plan, "showed", and repeats."""
        number = self._sentences.number
        with_stops = {number(stop.event) for stop in self._stops}
        hidden = {event.id for event in self._note.events if is_the_verb(event) and number(event) in with_stops}
        hidden |= {event.id for event in self._events if not self._is_primary(event)}
        return hidden | set(self._repeats([event for event in self._events if event.id not in hidden]))

    def _is_primary(self, event: Event) -> bool:
        if event.type == "EVIDENTIAL" or event.polarity == "NEG" or event.subject in ("OTHER", "GENERAL"):
            return False
        is_heading = event.type == "OCCURRENCE" and _REST_OF_A_HEADING.match(self._sentences.after(event))
        if self._sentences.has_text and (is_heading or _SAYS_NOTHING.fullmatch(event.text)):
            return False
        # "Oxycodone as needed" is a plan; the "fever" of "call if you have a fever" is not.
        is_plan = self._keys[event.id][0] >= Part.DISCHARGE and event.type != "PROBLEM" and not event.allergy
        return event.is_fact or (is_plan and event.modality in ("PROPOSED", "CONDITIONAL"))

    def _repeats(self, events: Sequence[Event]) -> Iterable[str]:
        stops, stopped = {stop.event.id for stop in self._stops}, {stop.of.id: stop.event for stop in self._stops}
        seen: set[tuple[str, bool, Key, int]] = set()
        named = {_words(event) for event in events if event.id not in stopped and event.id not in stops}
        for event in sorted(events, key=lambda event: not self._stated.is_stated(event.id)):
            is_stated, stop = self._stated.is_stated(event.id), stopped.get(event.id)
            words, key = (_words(event), event.id in stops), self._keys[event.id]
            # The mention in "the drain was removed" says nothing of when the drain went in.
            only_stops = stop and not is_stated and (_words(event) in named or self._keys[stop.id] <= key)
            identity = (*words, key, self._order(event) if is_stated else 0)
            if only_stops or (identity in seen and self._sentences.has_text):
                yield event.id
            else:
                seen |= {identity, (*words, key, 0)}

    def _is_sharp(self, event: Event) -> bool:
        """Narrow bounds mean little around a day that is itself a guess, as an undated discharge is."""
        is_narrow = bool(event.start and event.start.width <= _SHARP and event.anchor in self._sentences.places)
        return is_narrow or bool(self._told[event.id]) or self._stated.is_stated(event.id)

    def _day(self, event: Event, start: Bounded) -> int:
        """The day on which the text tells of it, unless it is history. All of "March 2021" is grouped on one day."""
        places, day_of = self._sentences.places, self._sentences.day_of
        told, anchor = places.get(self._told[event.id] or ""), places.get(event.anchor or "")
        if told and (self._stated.sources[event.id] or day_of(start.mode) >= self._first - _LEAD_UP):
            return day_of(told.mode)
        return day_of(anchor.mode if anchor and anchor.lower <= start.mode <= anchor.upper else start.mode)

    def _order(self, event: Event) -> int:
        """Hours are mostly estimates, so within a day, and among undated plans, the note's order tells more."""
        is_listed = self._keys[event.id][0] >= Part.DISCHARGE and not self._told[event.id]
        return self._day(event, event.start) if event.start and not is_listed else self._first

    def _key(self, event: Event) -> Key:
        if not event.start:
            return Part.UNPLACED, 0, False
        day = self._day(event, event.start)
        part = self._part_by_section(event, day)
        # A drug on the discharge list belongs there, however long ago it may have been started.
        if day < self._first and (part is Part.COURSE or event.type != "TREATMENT"):
            return Part.LEAD_UP if self._first - day <= _LEAD_UP else Part.HISTORY, 0, False
        if part is Part.DISCHARGE and self._discharge is not None:
            day = self._discharge
        elif part is not Part.COURSE:
            return part, 0, False
        elif self._last is not None and day > self._last:
            is_of_the_stay = self._sentences.phase(event) is Phase.COURSE and event.is_fact
            if not (is_of_the_stay and self._sentences.day_of(event.start.lower) <= self._last):
                return Part.PLANS, 0, False
            return Part.COURSE, max(known for known in self._days if known < max(self._last, self._first + 1)), True
        known = self._days[bisect_right(self._days, day) - 1]
        return Part.COURSE, known, known != day or (part is Part.COURSE and self._may_be_much_later(event, day))

    def _may_be_much_later(self, event: Event, day: int) -> bool:
        """Models put what they cannot date on day 0, with wide bounds. It would crowd out what happened that day."""
        is_loose = event.anchor == ADMISSION and not self._is_sharp(event)
        return bool(is_loose and event.start and self._sentences.day_of(event.start.upper - _SHARP) > day)

    def _part_by_section(self, event: Event, day: int) -> Part:
        """Where a clinical record gives an event no day, the section that lists it tells more than the estimate."""
        sentences = self._sentences
        phase = sentences.phase(event)
        has_its_day = bool(self._told[event.id]) or self._stated.is_stated(event.id)
        if sentences.is_case_report:
            return Part.COURSE
        if self._is_planned(event, phase) and (not has_its_day or (self._last is None and day > self._first)):
            return Part.PLANS
        is_at_discharge = phase is Phase.DISCHARGE or (event.anchor == DISCHARGE and self._discharge is None)
        is_at_discharge |= bool(_AT_DISCHARGE.match(sentences.before(event)))
        return Part.DISCHARGE if is_at_discharge and not has_its_day else Part.COURSE

    def _is_planned(self, event: Event, phase: Phase) -> bool:
        if event.modality == "PROPOSED":
            return phase not in (Phase.HISTORY, Phase.BACKGROUND, Phase.COURSE)
        # An "Assessment and plan" also lists diagnoses, and a "Follow-up" may tell what was done.
        sentence = self._sentences.before(event) + self._sentences.after(event)
        is_past = _PAST.search(sentence) and not _ADVICE.search(sentence)
        return phase is Phase.PLAN and not is_past and not (event.type == "PROBLEM" and event.is_fact)

    def _heading(self, key: Key, members: Sequence[Event]) -> View:
        part, day, is_vague = key
        if part is not Part.COURSE:
            titles = {
                Part.HISTORY: "History",
                Part.LEAD_UP: "Recent history",
                Part.DISCHARGE: "At discharge",
                Part.PLANS: "Plans",
                Part.UNPLACED: "Not placed",
            }
            about = {Part.LEAD_UP: f"the month before {self._start_name()}", Part.DISCHARGE: "day not known"}
            return {"title": titles[part], "about": about.get(part, "")}
        name = self._day_name(day)
        name = name[0].upper() + name[1:]
        if is_vague:
            return {"title": f"{name} or later", "about": "day not known"}
        roles = [role for role in (ADMISSION, DISCHARGE, WRITTEN) if self._is_day_of(role, day)]
        sources = [*roles, *(timex.id for timex in self._dates[day])]
        sources += [event.id for event in members if event.stated]
        mark = "" if any(map(self._stated.is_stated, sources)) else wording.ESTIMATED
        return {"title": mark + name, "about": " · ".join(self._about(day, roles))}

    def _start_name(self) -> str:
        if self._note.admitted:
            return "admission"
        return "the note" if self._note.written else self._day_name(self._first)

    def _is_day_of(self, role: str, day: int) -> bool:
        place = self._sentences.places.get(role)
        is_known = self._note.date_of(role) or (not self._note.origin and role != WRITTEN)
        return bool(is_known and place and self._sentences.day_of(place.mode) == day)

    def _day_name(self, day: int) -> str:
        note, places = self._note, self._sentences.places
        names = {wording.date(timex, places[timex.id], note) for timex in self._dates[day]}
        exact = wording.point(day * DAY + NOON - note.zero, Precision.DAY, note)
        if names and exact not in names and day not in (self._first, self._discharge):
            return min(names)
        return wording.calendar(Moment(day * DAY + NOON, Precision.DAY), weekday=True) if note.origin else exact

    def _about(self, day: int, roles: Sequence[str]) -> list[str]:
        """What the day is in the stay, and what the note calls it."""
        about = [wording.ROLE_NAMES[role] for role in roles]
        if ADMISSION in roles and not self._note.origin:
            about[0] = "admission or first visit"
        if self._note.admitted and self._discharge and self._first < day <= self._discharge:
            about.append(f"hospital day {day - self._first + 1}")
        counts = [timex for timex in self._dates[day] if timex.offset and not _POINTS_BACK.search(timex.text)]
        counts = [timex for timex in counts if self._sentences.has_text and not timex.text.isdigit()]
        return [*about, *list(dict.fromkeys(map(wording.quoted, counts)))[:2]]


def _words(event: Event) -> str:
    return _ARTICLE.sub("", " ".join(event.text.lower().split()))
