"""Look up a mention's sentence, its section and the dates that stand beside it."""

import re
from bisect import bisect_right
from collections import defaultdict

from clintime.document.document import Document
from clintime.document.layout import Phase
from clintime.document.note import BIRTH, Event, Note, Timex
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.timelines.positions import positions

# A heading too long for `Layout` to know, such as "History of present illness and hospital course:".
_COURSE_HEADING = re.compile(r"\bcourse\b[a-z /&]{0,40}:")


class Sentences:
    """Offsets are those of `note`, which has the tidy text, so that a hard wrap ends no sentence."""

    def __init__(self, saved: Note) -> None:
        document = Document(saved)
        self.note, self.layout = document.note, document.layout
        self.is_case_report = document.outline is not None
        # A record saved with --no-text has no words, or its ids in their place.
        self.has_text = any(mention.text not in ("", mention.id) for mention in saved.mentions)
        # In a dated note, a date that was left empty must not come back by way of its anchor.
        empty = {timex.id for timex in saved.timexes if saved.origin and timex.is_point and not timex.moment}
        self.places: dict[str, Bounded] = {name: at for name, at in positions(saved).items() if name not in empty}
        self._courses = [-1, *(heading.start() for heading in _COURSE_HEADING.finditer(self.layout.folded))]
        self._timexes: dict[int, list[Timex]] = defaultdict(list)
        for timex in sorted(self.note.timexes, key=lambda timex: timex.span) if self.has_text else ():
            if timex.role != BIRTH and (timex.is_point or timex.id in self.places):
                self._timexes[self.number(timex)].append(timex)

    def number(self, mention: Event | Timex) -> int:
        return self.layout.sentence_number(mention.span[0])

    def dates_beside(self, event: Event) -> list[Timex]:
        """The dates in its sentence, placed or not, and the lengths that count from a day ("a 3-day history")."""
        return self._timexes[self.number(event)]

    def before(self, mention: Event | Timex) -> str:
        """Its sentence up to it, in lower case."""
        return self.layout.words_before(mention.span[0])

    def after(self, mention: Event | Timex) -> str:
        return self.layout.words_after(mention.span[1])

    def phase(self, mention: Event | Timex) -> Phase:
        section = self.layout.section(mention.span[0])
        course = self._courses[bisect_right(self._courses, mention.span[0]) - 1]
        return Phase.COURSE if course > section.start else section.phase

    def day_of(self, minute: int) -> int:
        """A number for the day, for comparing with others."""
        return (self.note.zero + minute) // DAY
