"""`tl2atl`: the classifier's TLINKs, made into a timeline. It predicts no bounds, and never sees a time label."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from clintime.document.document import Document
from clintime.document.note import ADMISSION, Event, Note
from clintime.evaluation.measures.timelines import date_intervals
from clintime.papers.leeuwenberg.tl2atl.classifier import LinkClassifier
from clintime.papers.leeuwenberg.tl2atl.placing import place
from clintime.time.comparison import Interval
from clintime.time.mode_only import ModeOnly
from clintime.time.timing import Timing
from clintime.timelines.positions import positions


@dataclass(frozen=True)
class Tl2atl:
    name: ClassVar[str] = "tl2atl"

    classifier: LinkClassifier

    def predict(self, note: Note, document: Document | None = None) -> Note:
        """It needs no `document`: the words are those of `note.text`, which its embeddings are cached by."""
        links, places = self.classifier.links(note), positions(note)
        events = [event.id for event in note.events]
        # In an undated note the expressions have no values, and lie where their anchors and offsets lead.
        dates = {name: (found.lower, found.upper) for name, found in places.items() if name not in events}
        if note.origin:
            dates |= {name: (a - note.zero, b - note.zero) for name, (a, b) in date_intervals(note).items()}
        placed = place(events, dates, links, places[ADMISSION].mode, self.classifier.params)
        return replace(note, links=links, events=tuple(_timed(event, placed[event.id]) for event in note.events))

    def save(self, folder: Path) -> None:
        self.classifier.save(folder, self.name)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(LinkClassifier.load(folder, cls.name))


def _timed(event: Event, interval: Interval) -> Event:
    start, end = interval
    return event.timed(Timing(ModeOnly.at(start), ModeOnly.at(end - start), ModeOnly.at(end)))
