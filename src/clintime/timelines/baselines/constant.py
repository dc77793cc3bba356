"""The baseline that reads nothing: every event starts at admission and lasts the median duration."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import ClassVar, Self

from clintime.document.document import Document
from clintime.document.note import ADMISSION, Note
from clintime.formats.model_files import read_description, save_model
from clintime.time.bounded import Bounded
from clintime.timelines.baselines.params import ConstantParams
from clintime.timelines.baselines.typical import timed_events, typical, typical_spread
from clintime.timelines.events import placed
from clintime.timelines.positions import admission_time


@dataclass(frozen=True)
class Constant:
    name: ClassVar[str] = "constant"

    spread: Bounded
    duration: Bounded

    @classmethod
    def fit(cls, notes: Sequence[Note], params: ConstantParams) -> Self:
        events = timed_events(notes)
        durations = [event.duration for event in events if event.duration]
        return cls(typical_spread(events), typical(durations, params.duration_quantile))

    def predict(self, note: Note, document: Document) -> Note:
        start = self.spread.shifted(admission_time(note).point - note.zero)
        return replace(note, events=tuple(placed(event, ADMISSION, start, self.duration) for event in note.events))

    def save(self, folder: Path) -> None:
        save_model(folder, self.name, asdict(self))

    @classmethod
    def load(cls, folder: Path) -> Self:
        stored = read_description(folder, cls.name)
        return cls(Bounded(**stored["spread"]), Bounded(**stored["duration"]))
