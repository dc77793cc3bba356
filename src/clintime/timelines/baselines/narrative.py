"""The baseline that believes the order of the text: each event lies at the last date told, and the story goes on."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from clintime.document.document import Document
from clintime.document.note import Note
from clintime.formats.model_files import read_description, save_model
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.timelines.baselines.typical import ANY_TYPE, timed_events, typical_durations, typical_spread
from clintime.timelines.events import placed
from clintime.timelines.joint.features.graph import Graph
from clintime.timelines.joint.features.words import STORY, Words


@dataclass(frozen=True)
class Narrative:
    """An event takes the date in its sentence; else the last one before it that is not history; else day 0.

    In a case report it does not go back unless its own sentence says so: in "On day 5 he had a fever. Gentamicin was
    added.", the gentamicin cannot be on day 1. One day's events follow each other by a minute, as they are told.
    """

    name: ClassVar[str] = "narrative"

    spread: Bounded
    durations: dict[str, Bounded]

    @classmethod
    def fit(cls, notes: Sequence[Note]) -> Self:
        events = timed_events(notes)
        return cls(typical_spread(events), typical_durations(events, by_type=True))

    def predict(self, note: Note, document: Document) -> Note:
        words = Words(document)
        if not len(words) or not note.events:
            return note
        graph, reached, minutes, by_id = Graph(note, words), 0, dict[int, int](), {}
        is_story = words.phase[graph.event_words[:, 0]] == STORY
        for row, event in enumerate(graph.events):
            number = int(graph.narrative.position[row])
            if is_story[row] and graph.narrative.nearest[row] < 0:
                number = reached = max(number, reached, key=lambda other: graph.days[other])
            anchor = graph.anchors[number]
            place, day = anchor.place, anchor.place.mode // DAY
            mode = minutes[day] = min(max(place.mode, minutes.get(day, place.mode - 1) + 1), place.upper)
            around = self.spread.shifted(mode)
            start = Bounded(mode, min(place.lower, around.lower), max(place.upper, around.upper))
            duration = self.durations.get(event.type or ANY_TYPE, self.durations[ANY_TYPE])
            by_id[event.id] = placed(event, anchor.name, start.shifted(-note.zero), duration)
        return replace(note, events=tuple(by_id[event.id] for event in note.events))

    def save(self, folder: Path) -> None:
        save_model(folder, self.name, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = read_description(folder, cls.name)
        durations = {kind: Bounded(**duration) for kind, duration in stored["durations"].items()}
        return cls(Bounded(**stored["spread"]), durations)
