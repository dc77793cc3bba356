"""Work out what each label of one note means, following names to what they stand for."""

import re
from dataclasses import replace

from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN, Event, Timex, relation_of
from clintime.formats.markup.points import (
    CALENDAR_VALUE,
    NAMED_POINTS,
    Place,
    Point,
    calendar_place,
    locate,
    same_calendar,
)
from clintime.formats.markup.quantities import read_duration
from clintime.formats.markup.syntax import LabelError, Mark, MarkedText
from clintime.time.amount import SAME_DAY, Amount
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.time.moment import PARTS_OF_DAY, Moment, Precision
from clintime.time.timing import BoundedPeriod, TimeLabel

ROLES = {"adm": ADMISSION, "dis": DISCHARGE, "doc": WRITTEN}
TIMEX_TAGS = {"DATE": "DATE", "TIME": "TIME", "DUR": "DURATION", "FREQ": "FREQUENCY"}
EVENT_TAGS = {
    "PROB": "PROBLEM",
    "TEST": "TEST",
    "TREAT": "TREATMENT",
    "DEPT": "CLINICAL_DEPT",
    "EVID": "EVIDENTIAL",
    "OCC": "OCCURRENCE",
}
_MODS = ("APPROX", "MORE", "LESS", "START", "MIDDLE", "END")
_MODALITIES = ("possible", "conditional", "hypothetical", "proposed")
_SUBJECTS = {"other": "OTHER", "general": "GENERAL"}
INDEX = "index"
"""Marks the admission or visit that is day 0."""
_FLAGS = {1: ("neg", *_MODALITIES), 2: ("neg", *_MODALITIES, *_SUBJECTS, "allergy", "stated", INDEX)}
"""By the version of the markup."""
_UNTIMED = (*_SUBJECTS, "allergy")
"""An event with one of these flags need have no time."""
_ALIASES = {"now": ("adm", "doc", "dis"), "last": ("dis", "doc", "adm")}
_FREQUENCY = re.compile(r"R\d*(P.+)?")
# Any day would do for a note with no date; this one has no leap day near it.
_NO_DATE = replace(calendar_place("2002-01-01"), known=False, on_calendar=False)


class Labels:
    """The marks of one note. Each is worked out once, on demand, so names may point forward."""

    def __init__(self, marked: MarkedText) -> None:
        self._header, self._version = marked.header, marked.version
        self._flags = _FLAGS[marked.version]
        self.timex_marks = [mark for mark in marked.marks if mark.tag in TIMEX_TAGS]
        self.event_marks = [mark for mark in marked.marks if mark.tag not in TIMEX_TAGS]
        self._ids = {mark: f"T{index}" for index, mark in enumerate(self.timex_marks)}
        self._ids |= {mark: f"E{index}" for index, mark in enumerate(self.event_marks)}
        self._named = {mark.name: mark for mark in reversed(marked.marks) if mark.name}
        self._timexes: dict[Mark, tuple[Timex, Place | None]] = {}
        self._events: dict[Mark, tuple[TimeLabel, Place]] = {}
        self._pending: list[str] = []

    def defines(self, name: str) -> bool:
        return name in self._named or (name in ROLES and name in self._header)

    def place(self, name: str) -> Place:
        """What a name stands for, with the id that an anchor to it carries."""
        name = next((role for role in _ALIASES.get(name, ()) if self.defines(role)), name)
        if name in self._pending:
            raise LabelError(f"cyclic anchors: {' -> '.join([*self._pending, name])}")
        self._pending.append(name)
        try:
            return self._place(name)
        finally:
            self._pending.pop()

    def _place(self, name: str) -> Place:
        name, dot, _ = name.partition(".")
        if not self.defines(name):
            raise LabelError(f"nothing is named {name!r}" + (", in a label or the header" if name in ROLES else ""))
        if name not in self._named:
            return replace(self._header_place(name), anchor=ROLES[name])
        mark = self._named[name]
        if mark.tag in TIMEX_TAGS:
            place = self._timex(mark)[1]
            if place is None or dot:
                raise LabelError(f"{name!r} has no such point: it is a duration, a bare `?`, or not an event")
            return replace(place, anchor=ROLES.get(name, self._ids[mark]))
        words = self._time_words(mark)
        if not dot and len(words) > 1 and words[0] == "at":
            # The start alone, since the end may count from something that counts from the start.
            place = locate(words[1], self.place)
            bounds = place.bounds
        else:
            label, place = self._event(mark)
            bounds = label.timing().end if dot else label.timing().start
        exact = place.moment.precision is Precision.MINUTE and (place.moment.point == bounds.mode or bounds.width <= 60)
        moment = Moment(bounds.mode, Precision.MINUTE)
        known = place.known and bounds.width <= DAY
        return Place(bounds, moment if exact else moment.day, self._ids[mark], known, place.on_calendar)

    def _header_place(self, name: str) -> Place:
        match self._header[name].split():
            case ["?"]:
                return _NO_DATE
            case ["?", estimate]:
                return replace(locate(estimate, self.place), known=False)
            case [point]:
                return locate(point, self.place)
        raise LabelError(f"the header's `{name}` must be a point, `?` or `? ESTIMATE`")

    def _check_name(self, mark: Mark) -> None:
        if mark.name and (self._named[mark.name] is not mark or mark.name in self._header):
            raise LabelError(f"the name {mark.name!r} is used twice")
        if (
            mark.name in _ALIASES
            or mark.name in NAMED_POINTS
            or (self._version > 1 and mark.name in self._flags)
            or (mark.name in ROLES and mark.tag not in ("DATE", "TIME"))
        ):
            raise LabelError(f"the name {mark.name!r} is reserved")

    def timex(self, mark: Mark) -> Timex:
        self._check_name(mark)
        return self._timex(mark)[0]

    def _timex(self, mark: Mark) -> tuple[Timex, Place | None]:
        if mark not in self._timexes:
            words = list(mark.words)
            mod = words.pop() if words and words[-1] in _MODS else "NA"
            timex = Timex(self._ids[mark], mark.span, mark.text, TIMEX_TAGS[mark.tag], mod=mod)
            if timex.is_point:
                self._timexes[mark] = self._point_timex(replace(timex, role=ROLES.get(mark.name or "")), words)
            else:
                self._timexes[mark] = replace(timex, value=_length_value(mark.tag, words)), None
        return self._timexes[mark]

    def _point_timex(self, timex: Timex, words: list[str]) -> tuple[Timex, Place | None]:
        source = None
        if len(words) > 2 and words[-2] == "from":
            words, source = words[:-2], self.place(words[-1])
        match words:
            case ["?"]:
                return replace(timex, relative=False), _NO_DATE if timex.role else None
            case ["?", estimate]:
                place = replace(locate(estimate, self.place), known=False)
            case [value] if re.fullmatch(CALENDAR_VALUE, value):
                place = calendar_place(value)
            case [word] if not source:
                point = Point.parse(word)
                if point.base[0].isdigit() or point.slack or any(point.widening) or ":" not in (point.clock or ":"):
                    raise LabelError(
                        "a relative expression is NAME[+3d][@14:30]; use START, MIDDLE or END for parts of a day"
                    )
                place, offset = locate(word, self.place), point.offset or SAME_DAY
                if not offset.is_clock and not point.clock:
                    place = replace(place, moment=place.moment.day, bounds=_whole_day(place))
                timex = replace(timex, anchor=place.anchor, relation=relation_of(offset.number), offset=offset.iso)
            case _:
                raise LabelError("expected a calendar value, `VALUE from NAME`, NAME+OFFSET, `?` or `? ESTIMATE`")
        if source:
            same_calendar(place, source)
            timex = replace(timex, anchor=source.anchor, relation=relation_of(place.moment.order(source.moment)))
        # A part of an uncertain day is no more certain than the day. Version 1 narrowed it all the same.
        is_uncertain = self._version > 1 and place.moment.has_day and place.bounds.width > DAY
        if timex.mod in PARTS_OF_DAY and not is_uncertain:
            place = replace(place, bounds=place.moment.bounded(timex.mod))
        elif timex.mod in PARTS_OF_DAY:
            part, whole = place.moment.bounded(timex.mod), place.bounds
            place = replace(
                place, bounds=Bounded(part.mode, min(part.lower, whole.lower), max(part.upper, whole.upper))
            )
        has_clock = place.moment.precision is Precision.MINUTE
        if has_clock and timex.offset and timex.relation != "EQUAL" and place.bounds.width <= DAY:
            place = replace(place, bounds=place.moment.bounded())
        stated = place.moment.value if place.known else None
        timex = replace(timex, type="TIME" if has_clock else "DATE", value=stated, relative=timex.anchor is not None)
        return timex, place

    def event(self, mark: Mark) -> tuple[Event, TimeLabel | None]:
        self._check_name(mark)
        if mark.tag not in EVENT_TAGS:
            raise LabelError(f"unknown tag {mark.tag}; the tags are {', '.join([*TIMEX_TAGS, *EVENT_TAGS])}")
        flags = [word for word in mark.words if word in self._flags]
        polarity = "NEG" if "neg" in flags else "POS"
        modality = next((word.upper() for word in flags if word in _MODALITIES), "FACTUAL")
        event = Event(self._ids[mark], mark.span, mark.text, EVENT_TAGS[mark.tag], polarity, modality)
        is_untimed = not self._time_words(mark) and set(flags) & set(_UNTIMED) and "stated" not in flags
        label, place = (None, None) if is_untimed else self._event(mark)
        if self._version > 1:
            subject = next((_SUBJECTS[word] for word in flags if word in _SUBJECTS), "PATIENT")
            event = replace(event, subject=subject, allergy="allergy" in flags, stated=self._is_stated(mark))
        return replace(event, anchor=place.anchor if place else None), label

    def _event(self, mark: Mark) -> tuple[TimeLabel, Place]:
        if mark not in self._events:
            label, place = self._time_label(mark)
            if label.fault:
                raise LabelError(f"inconsistent bounds: {label.fault}")
            same_calendar(place, self.place("now") if not self._pending else place)
            self._events[mark] = label, place
        return self._events[mark]

    def _time_words(self, mark: Mark) -> list[str]:
        return [word for word in mark.words if word not in self._flags]

    def _copied(self, mark: Mark) -> Mark | None:
        """The event whose times this one takes."""
        match self._time_words(mark):
            case ["same"] if mark is not self.event_marks[0]:
                return self.event_marks[self.event_marks.index(mark) - 1]
            case ["like", name] if name in self._named and self._named[name].tag in EVENT_TAGS:
                return self._named[name]
        return None

    def _is_stated(self, mark: Mark) -> bool:
        original = self._copied(mark)
        return "stated" in mark.words or (original is not None and self._is_stated(original))

    def _time_label(self, mark: Mark) -> tuple[TimeLabel, Place]:
        if original := self._copied(mark):
            if original.name:
                self.place(original.name)  # Names a cycle, where following it would never end.
            return self._event(original)
        match self._time_words(mark):
            case ["at", start, "for", duration]:
                place = locate(start, self.place)
                return TimeLabel(start=place.bounds, duration=BoundedPeriod.of(read_duration(duration))), place
            case ["for", duration, "to", end]:
                place = locate(end, self.place)
                return TimeLabel(duration=BoundedPeriod.of(read_duration(duration)), end=place.bounds), place
            case ["at", start, "to", end]:
                place, last = locate(start, self.place), locate(end, self.place)
                same_calendar(place, last)
                return TimeLabel(start=place.bounds, end=last.bounds), place
        raise LabelError(
            "expected `at POINT for LENGTH`, `at POINT to POINT`, `for LENGTH to POINT`, `same` or `like EVENT`"
        )


def _whole_day(place: Place) -> Bounded:
    return Moment(place.bounds.mode, Precision.MINUTE).day.bounded() if place.bounds.width < DAY else place.bounds


def _length_value(tag: str, words: list[str]) -> str:
    value = " ".join(words)
    if tag == "DUR" and Amount.parse(value):
        return value
    frequency = _FREQUENCY.fullmatch(value)
    if tag == "FREQ" and frequency and (not frequency[1] or Amount.parse(frequency[1])):
        return value
    raise LabelError(
        f"{value!r} is no value for {tag}: write {'P3D or PT6H' if tag == 'DUR' else 'R, R3, RP1D or RPT8H'}"
    )
