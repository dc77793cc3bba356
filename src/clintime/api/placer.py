"""The second half of `timeline`: from a note with its dates to one with its events placed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol, runtime_checkable

from clintime.api.sizing import keep_memory_flat
from clintime.formats.model_files import fingerprint
from clintime.notes.note import Event, Note
from clintime.params.training import DeviceName
from clintime.timelines.events import with_events
from clintime.timelines.positions import admission
from clintime.timelines.registry import load_timeline_model
from clintime.timelines.tagger import Tagger


@runtime_checkable
class _FindsEvents(Protocol):
    def find_and_place(self, dated: Note) -> Note: ...


class Placer:
    """A model that cannot find events itself gets them from the tagger."""

    def __init__(self, folders: Mapping[str, Path], encoder: Path | None, device: DeviceName) -> None:
        keep_memory_flat()
        self._model = load_timeline_model(folders["timeline"], encoder, device)
        self._finder = self._model if isinstance(self._model, _FindsEvents) else Tagger.load(folders["tagger"])
        used = (folder for part, folder in folders.items() if part != "tagger" or isinstance(self._finder, Tagger))
        self._name = f"{self._model.name} {fingerprint(*used)}"

    def place(self, dated: Note, given: Sequence[Event] | None) -> Note:
        """With `given`, exactly those events are placed."""
        note = self._placed(dated, given)
        warnings = note.warnings
        if note.origin and not (note.admitted or note.written):
            stand_in = admission(note).value
            warnings += (f"no admission date was found, so events with no date of their own count from {stand_in}",)
        return replace(note, model=self._name, warnings=warnings)

    def _placed(self, dated: Note, given: Sequence[Event] | None) -> Note:
        if isinstance(self._finder, Tagger):
            events = self._finder.predict(dated).events if given is None else given
            return self._model.predict(self._finder.describe(with_events(dated, events, may_add=given is None)))
        if given is None:
            return self._finder.find_and_place(dated)
        return self._model.predict(with_events(dated, given, may_add=False))
