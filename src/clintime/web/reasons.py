"""Say how each mention got its time, as in: “CABG” on 30 Dec 2019 + 2 days = 1 Jan 2020."""

from clintime.document.note import Event, Note, Timex
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.web import wording
from clintime.web.sentences import Sentences
from clintime.web.stated import StatedTimes
from clintime.web.view import step
from clintime.web.wording import Phrase

Reason = tuple[Phrase, str | None]
"""One step in words, and the mention or the note's own date whose reason is the next step back."""


class Reasons:
    def __init__(self, note: Note, sentences: Sentences, stated: StatedTimes) -> None:
        self._note, self._sentences, self._stated = note, sentences, stated
        self._mentions = {mention.id: mention for mention in note.mentions}
        self._places = sentences.places | {event.id: event.start for event in note.events if event.start}

    def of_event(self, event: Event) -> Reason:
        if not event.start:
            return ["It has no place in time."], None
        is_stated = self._stated.is_stated(event.id)
        if (source := self._stated.sources[event.id]) and event.stated is not False:
            lead = "Stated by " if is_stated else "Estimated from "
            return [lead, self._name(source), f" = {self._when(source)}."], source
        anchor = event.anchor or ""
        if anchor not in self._mentions and anchor not in wording.ROLE_NAMES:
            return ["Stated in the note." if is_stated else "Estimated: the note does not say when."], None
        lead = "Stated in the note, and counted from " if is_stated else "Estimated from "
        if not (place := self._places.get(anchor)):
            return [lead, self._name(anchor), ", which has no known day."], anchor
        days = self._sentences.day_of(event.start.mode) - self._sentences.day_of(place.mode)
        # A step that is too small to show would give "6 years ago + 1 day = 6 years ago".
        if not days or self.when(anchor) == self.when(event.id):
            lead = "Stated in the note, and placed at " if is_stated else "Estimated to start around "
            return [lead, self._name(anchor), f" {_on(self._when(anchor))}."], anchor
        shift = f"{'−' if days < 0 else '+'} {'' if is_stated else 'about '}{wording.length(abs(days) * DAY)}"
        return [lead, self._name(anchor), f" {_on(self._when(anchor))} {shift} = {self._when(event.id)}."], anchor

    def of_timex(self, timex: Timex, value: str | None) -> Reason:
        """`value` is the time expression's value in words."""
        own, anchor, place = wording.link(timex), timex.anchor or "", self._places.get(timex.id)
        if not place or not anchor or (timex.moment and not timex.offset):
            return [own, f" is {value}." if value else " has no day that is known well enough to show."], None
        base, offset = self._when(anchor) if anchor in self._places else None, timex.signed_offset
        if offset and not self._stated.adds_up(timex):
            base = wording.ESTIMATED + wording.day(place.shifted(-offset.minutes), self._note)
        if base is None:
            return [own, f" is {self._when(timex.id)}."], None
        shift = step(timex) or ""
        if shift[0] not in "+−":
            words = "the day of" if timex.relation == "EQUAL" else shift
            return [own, f": {words} ", self._name(anchor), f" = {self._when(timex.id)}."], anchor
        return [own, ": ", self._name(anchor), f" {_on(base)} {shift} = {self._when(timex.id)}."], anchor

    def when(self, name: str) -> str:
        """The day of something that is placed. A stated event is told as precisely as the date that states it."""
        source = self._stated.sources.get(name) if self._stated.is_stated(name) else None
        mention, place = self._mentions.get(source or name), self._places[source or name]
        return _day(mention, place, self._note)

    def _when(self, name: str) -> str:
        return ("" if self._stated.is_stated(name) else wording.ESTIMATED) + self.when(name)

    def _name(self, name: str) -> str | dict[str, str]:
        mention = self._mentions.get(name)
        return wording.link(mention) if mention else wording.ROLE_NAMES.get(name, name.lower())


def _day(mention: Event | Timex | None, place: Bounded, note: Note) -> str:
    return wording.date(mention, place, note) if isinstance(mention, Timex) else wording.day(place, note)


def _on(when: str) -> str:
    """ "On 4 Mar 2020" and "on day +2", but "in Mar 2020" and "at −3 years"."""
    words = when.removeprefix(wording.ESTIMATED)
    return f"{'at' if words[0] in '+−' else 'on' if words.startswith('day') or words.count(' ') == 2 else 'in'} {when}"
