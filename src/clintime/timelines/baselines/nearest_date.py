"""The baseline that puts each event at the nearest date in the text."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from clintime.document.document import Document
from clintime.document.layout import Layout, Phase
from clintime.document.note import ADMISSION, DISCHARGE, Event, Note, Timex
from clintime.formats.model_files import read_description, save_model
from clintime.time.bounded import Bounded
from clintime.time.minutes import WEEK
from clintime.timelines.baselines.params import NearestDateParams
from clintime.timelines.baselines.typical import ANY_TYPE, timed_events, typical_durations, typical_spread
from clintime.timelines.events import placed
from clintime.timelines.positions import positions


@dataclass(frozen=True)
class NearestDate:
    """The closest date in the event's sentence; else the last one before it; else its section's date."""

    name: ClassVar[str] = "nearest-date"

    max_sentences: int
    spread: Bounded
    durations: dict[str, Bounded]

    @classmethod
    def fit(cls, notes: Sequence[Note], params: NearestDateParams) -> Self:
        events = timed_events(notes)
        return cls(params.max_sentences, typical_spread(events), typical_durations(events, params.duration_by_type))

    def predict(self, note: Note, document: Document) -> Note:
        layout, places = document.layout, positions(note)
        dates = [timex for timex in note.timexes if timex.id in places]
        events = []
        for event in note.events:
            # An operation that `dates` has placed stays where its postoperative days count from.
            is_placed = event.anchor is not None and event.id in places
            anchor = event.anchor if event.anchor and is_placed else self._anchor(event, dates, places, layout)
            place = places[event.id if is_placed else anchor]
            around = self.spread.shifted(place.mode)
            start = (
                place
                if place.width < around.width / 2
                else Bounded(place.mode, min(place.lower, around.lower), max(place.upper, around.upper))
            )
            events.append(
                placed(event, anchor, start, self.durations.get(event.type or ANY_TYPE, self.durations[ANY_TYPE]))
            )
        return replace(note, events=tuple(events))

    def _anchor(self, event: Event, dates: Sequence[Timex], places: Mapping[str, Bounded], layout: Layout) -> str:
        start, end = event.span
        first, last = (bisect_left(dates, edge, key=lambda timex: timex.span[0]) for edge in layout.sentence(start))
        if first < last:
            return min(dates[first:last], key=lambda timex: max(timex.span[0] - end, start - timex.span[1])).id
        section = layout.section(start)
        if first and (previous := dates[first - 1]).span[0] >= section.start:
            is_near = layout.sentence_number(start) - layout.sentence_number(previous.span[0]) <= self.max_sentences
            # A year in the history, or a date in the header, dates its own sentence only.
            if is_near and places[previous.id].width <= WEEK and not (previous.role and section.phase is Phase.OPENING):
                return previous.id
        return DISCHARGE if section.phase in (Phase.DISCHARGE, Phase.PLAN) and DISCHARGE in places else ADMISSION

    def save(self, folder: Path) -> None:
        save_model(folder, self.name, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = read_description(folder, cls.name)
        durations = {kind: Bounded(**duration) for kind, duration in stored["durations"].items()}
        return cls(stored["max_sentences"], Bounded(**stored["spread"]), durations)
