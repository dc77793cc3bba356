"""Take a gold note along the path that the commands take, so that training and scoring see what users run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from clintime.dates.find import Anchorer, find_dates
from clintime.dates.params import DatesParams
from clintime.document.document import Document
from clintime.document.gold import DAY_ZERO, DAY_ZERO_DATE
from clintime.document.note import Note
from clintime.time.minutes import DAY, NOON
from clintime.time.moment import Moment
from clintime.timelines.events import with_events
from clintime.timelines.joint.features.day_zero import counted_from, has_own_date
from clintime.timelines.positions import admission
from clintime.timelines.training import blind, with_gold_spans

FindDates = Callable[[Document], Note]


def date_finder(params: DatesParams, anchorer: Anchorer) -> FindDates:
    return lambda document: find_dates(document, params, None, anchorer)


class View(NamedTuple):
    """A model's input, and what to add to the gold times to have them in that input's epoch minutes."""

    given: Note
    gold_zero: int


@dataclass(frozen=True)
class LabelledDocument:
    """A document beside its labels. `gold` and `dated` both count the document's tidy text."""

    document: Document
    gold: Note
    dated: Note
    """What `dates` makes of the raw text."""

    @classmethod
    def of(cls, gold: Note, find_dates: FindDates) -> Self:
        document = with_gold_spans(gold)
        return cls(document, Document(gold).note, find_dates(document))

    @property
    def with_found_dates(self) -> Note:
        """A model's input: the gold spans, and the dates that were found."""
        return with_events(self.dated, self.document.note.events, may_add=False)

    @property
    def day_zero(self) -> int:
        """In minutes from the gold origin."""
        return int(self.gold.meta.get(DAY_ZERO, admission(self.gold).point - self.gold.zero))

    @property
    def calendar_day_zero(self) -> int | None:
        """In days since the epoch, if the labels state or guess it."""
        if guessed := Moment.parse(self.gold.meta.get(DAY_ZERO_DATE)):
            return guessed.point // DAY
        return (self.gold.zero + self.day_zero) // DAY if self.gold.origin else None

    def gold_view(self) -> View:
        """The gold dates as i2b2 has them, which is as values with no offsets."""
        note = blind(self.gold)
        if note.origin:
            note = replace(note, timexes=tuple(replace(timex, offset=None) for timex in note.timexes))
        return self._aligned(note) or View(note, self.gold.zero)

    def found_view(self) -> View | None:
        """None where a wrong date was taken for the note's own, so that the gold times cannot judge the rest."""
        return self._aligned(self.with_found_dates)

    def _aligned(self, note: Note) -> View | None:
        day = self.calendar_day_zero
        if day is not None and not has_own_date(note) and any(timex.moment for timex in note.timexes):
            note = counted_from(note, day)
        if day is not None and note.origin:
            # A note that gives only the day of its writing is still right about that day.
            is_same = admission(note).point // DAY == day or (
                self.gold.written and not note.admitted and note.written == self.gold.written
            )
            return View(note, day * DAY + NOON - self.day_zero) if is_same else None
        return None if note.origin else View(note, note.zero - self.day_zero)
