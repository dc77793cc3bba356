"""Tell the times that a note states from those that were estimated.

An event's own `stated` decides where it is set, though "on POD 2" is no surer than the day of the operation. Where it
is not set, any doubt makes a time an estimate.
"""

import re
from collections.abc import Iterable

from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, Event, Timex
from clintime.time.amount import Unit
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR
from clintime.web.sentences import Sentences
from clintime.web.stops import Stop

_CONFIDENT = 0.7
_LONGEST_CHAIN = 100
_VAGUE = re.compile(r"\b(?:few|several|some|couple|recent\w*|(?:that|this|the same) (?:time|point)|then|now)\b", re.I)
# "The day of surgery" and "that evening" say which day they are on. "The evening" does not.
_NAMES_ITS_DAY = re.compile(r"\b(?:of|on|at|this|that|same|today|tonight|admission|discharge|presentation)\b|\d", re.I)
# "By 12/30" and "before admission" bound a start, and do not give it.
_ONLY_A_BOUND = re.compile(r"\b(?:by|before|prior to|until|till|through|to|after|following|within|as of) +(?:the +)?$")
# In "On 12/30 she had a CABG, and later a fever", the date is not the fever's.
_ANOTHER_TIME = re.compile(
    r"\b(?:later|then|subsequently|eventually|afterwards?|thereafter|followed|following|after|before|prior|until"
    r"|previous\w*|history|known|since|still|continued|remained|but|who|therefore|if|should)\b|;"
)
# In "She spiked on 3/16 and was given cefepime", the cefepime belongs to that day's story, but has no date of its own.
_ANOTHER_CLAUSE = re.compile(r", +and\b|\b(?:so|which|having|along with)\b|\band +(?:was|were|s?he|we|they|\w+ed)\b")
# "Surgery on 12/30 for arthritis" and "CT on 12/30 showed a mass" do not say when the problem began.
_ALREADY_THERE = re.compile(
    r"\b(?:for|secondary to|due to|because of|show\w+|reveal\w+|demonstrat\w+|confirm\w+|found|diagnosed|attributed)\b"
    r"|\b(?:consistent with|suggest\w+|read as)\b|\b(?:admitted|presented|came)\b.*\b(?:with\b|w/)"
)
# "Diabetes since 2000" gives its start.
_SINCE = re.compile(r"\bsince (?:the year )?$")
_NAMES_A_DAY = {
    ADMISSION: re.compile(r"\b(?:on|at|upon) (?:admission|presentation|arrival)\b"),
    DISCHARGE: re.compile(r"\b(?:on|at|upon) discharge\b"),
}
_IS_THE_DAY = {
    ADMISSION: re.compile(r"admitted|admission|presented", re.I),
    DISCHARGE: re.compile(r"discharged?", re.I),
}


class StatedTimes:
    def __init__(self, sentences: Sentences, stops: Iterable[Stop]) -> None:
        self._sentences, note = sentences, sentences.note
        stops = list(stops)
        self._stop_dates = {stop.of.id: stop.event.anchor for stop in stops}
        self._mentions = {mention.id: mention for mention in (*note.mentions, *(stop.event for stop in stops))}
        self.sources = {event.id: self._source(event) for event in note.events}
        """For each event, the date or the note's own day that the text gives as its start, if there is one."""
        self.sources |= {stop.event.id: stop.event.anchor for stop in stops}
        self._bounded = {stop.event.id for stop in stops if self._is_a_bound(stop)}

    def is_stated(self, name: str | None) -> bool:
        """Whether every step back to a written date or to day 0 is in the text. `name` is an id or a role."""
        note = self._sentences.note
        for _ in range(_LONGEST_CHAIN):
            mention = self._mentions.get(name or "")
            if name in NOTE_DATES:
                if note.date_of(name) or (not note.origin and name != DISCHARGE):
                    return True
                name = next((timex.id for timex in note.timexes if timex.role == name), None)
            elif isinstance(mention, Event):
                if mention.stated is False or mention.id in self._bounded:
                    return False
                name = self.sources[mention.id]
                if mention.stated and not name:
                    if not isinstance(self._mentions.get(mention.anchor or ""), Timex):
                        return True
                    name = mention.anchor
            elif mention is None or self._is_doubtful(mention):
                return False
            elif not mention.anchor or (mention.moment and not mention.offset):
                return True
            elif not self.adds_up(mention):
                return False
            else:
                name = mention.anchor
        return False

    def adds_up(self, timex: Timex) -> bool:
        """False where the timeline has the operation on another day than "POD 2" was counted from."""
        anchor, offset = self._mentions.get(timex.anchor or ""), timex.signed_offset
        place, day_of = self._sentences.places.get(timex.id), self._sentences.day_of
        if not (isinstance(anchor, Event) and anchor.start and offset and place) or offset.unit.value > Unit.WEEK.value:
            return True
        return day_of(anchor.start.mode + offset.minutes) == day_of(place.mode)

    def told_on(self, event: Event) -> str | None:
        """The date under which the text tells of an event, if its start may lie then: "On 3/4, CT showed a mass"."""
        if source := self.sources[event.id]:
            return source
        for date in self._own_dates(event):
            place = self._sentences.places.get(date.id)
            if place and event.start and event.start.lower <= place.mode <= event.start.upper:
                return date.id
        return None

    def _is_doubtful(self, timex: Timex) -> bool:
        is_hedged = timex.mod in ("APPROX", "MORE", "LESS") or bool(_VAGUE.search(timex.text))
        is_unsure = bool(timex.anchor) and timex.confidence is not None and timex.confidence < _CONFIDENT
        offset = timex.signed_offset
        is_assumed = bool(offset and not offset.number and not _NAMES_ITS_DAY.search(timex.text))
        return is_hedged or is_assumed or is_unsure or (timex.id not in self._sentences.places and not timex.moment)

    def _is_a_bound(self, stop: Stop) -> bool:
        date = self._mentions.get(stop.event.anchor or "")
        return bool(date and stop.word != "ended" and _ONLY_A_BOUND.search(self._sentences.before(date)))

    def _source(self, event: Event) -> str | None:
        sentences = self._sentences
        if not (event.start and sentences.has_text):
            return None
        anchor = self._mentions.get(event.anchor or "")
        if event.stated and isinstance(anchor, Timex) and (place := sentences.places.get(anchor.id)):
            slack = _slack(anchor) // 2
            if place.lower - slack <= event.start.mode <= place.upper + slack:
                return anchor.id
        was_there = event.type == "PROBLEM" and _ALREADY_THERE.search(sentences.before(event))
        for date in self._own_dates(event):
            is_apart = (was_there and date.is_point) or _ANOTHER_CLAUSE.search(self._between(date, event))
            if not is_apart and self._fits(event, event.start, date):
                return date.id
        if was_there or sentences.dates_beside(event) or event.id in self._stop_dates:
            return None
        return next((role for role in _NAMES_A_DAY if self._is_on(role, event, event.start)), None)

    def _own_dates(self, event: Event) -> list[Timex]:
        """Those in its sentence that govern it. Among several days, only its anchor can."""
        sentences = self._sentences
        dates = [date for date in sentences.dates_beside(event) if date.id != self._stop_dates.get(event.id)]
        days = {place and sentences.day_of(place.mode) for place in (sentences.places.get(date.id) for date in dates)}
        is_plain = len(days) == 1 and event.id not in self._stop_dates
        return [date for date in dates if (is_plain or date.id == event.anchor) and self._governs(date, event)]

    def _between(self, date: Timex, event: Event) -> str:
        first, second = sorted((date.span, event.span))
        return self._sentences.layout.folded[first[1] : second[0]]

    def _governs(self, date: Timex, event: Event) -> bool:
        between = self._between(date, event)
        if date.span > event.span:
            between = _SINCE.sub("", between)
        if not date.is_point:
            between = between.replace("history", "")  # "A 3-day history of fever" gives its start.
        return not (_ANOTHER_TIME.search(between) or _ONLY_A_BOUND.search(self._sentences.before(date)))

    def _fits(self, event: Event, start: Bounded, date: Timex) -> bool:
        place = self._sentences.places.get(date.id)
        return place is not None and _lies_in(event, start, place, _slack(date))

    def _is_on(self, role: str, event: Event, start: Bounded) -> bool:
        place, before = self._sentences.places.get(role), self._sentences.before(event)
        if not place or not _lies_in(event, start, place, 0):
            return False
        if _IS_THE_DAY[role].fullmatch(event.text):
            return True
        leading = _NAMES_A_DAY[role].search(before)
        if leading:
            return not _ANOTHER_TIME.search(before, leading.end())
        return bool(_NAMES_A_DAY[role].match(self._sentences.after(event).lstrip()))


def _slack(date: Timex) -> int:
    """In minutes. "Two years ago" is no one day, though it is placed on one."""
    offset = date.signed_offset
    return round(offset.unit.value) if offset and offset.number and offset.unit.value > DAY else 0


def _lies_in(event: Event, start: Bounded, place: Bounded, slack: int) -> bool:
    """Bounds may pass the date by two days. A problem whose bounds reach back was only found then."""
    early = slack + (HOUR if event.type == "PROBLEM" else 2 * DAY)
    is_then = place.lower - slack // 2 <= start.mode <= place.upper + slack // 2
    return is_then and start.lower >= place.lower - early and start.upper <= place.upper + slack + 2 * DAY
