"""Take a gold note along the path that the commands take, so that training and scoring see what users run."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from clintime.document.document import Document
from clintime.document.note import Note
from clintime.timelines.events import with_events
from clintime.timelines.positions import admission
from clintime.timelines.training import blind, with_gold_spans

FindDates = Callable[[Document], Note]
UNFINISHED = "unfinished"
"""The key in `meta` of a note that is still being annotated, where an unmarked word may yet be an event."""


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
    def with_gold_dates(self) -> Note:
        """A model's input: the gold spans, and the gold dates as i2b2 has them, which is as values with no offsets."""
        note = blind(self.gold)
        if not note.origin:
            return note
        return replace(note, timexes=tuple(replace(timex, offset=None) for timex in note.timexes))

    @property
    def is_comparable(self) -> bool:
        """Whether the dates found and the gold times count from one admission, so that either can judge the other."""
        found = self.with_found_dates
        return bool(found.origin) == bool(self.gold.origin) and admission(found) == admission(self.gold)
