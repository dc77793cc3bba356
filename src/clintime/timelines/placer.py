"""The second half of `timeline`: from a note with its dates to one with its events placed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol, runtime_checkable

from clintime.document.document import Document
from clintime.document.note import Event, Note
from clintime.timelines.assertions.cues import Cues, load_cues
from clintime.timelines.assertions.marking import with_added_cues, with_assertions
from clintime.timelines.events import with_events
from clintime.timelines.positions import admission
from clintime.timelines.protocol import TimelineModel


class EventFinder(Protocol):
    @property
    def reads_cues(self) -> bool:
        """Whether it has weighed the built-in cue rules, so that they need not be applied after it."""

    def described(self, note: Note, document: Document, finds_events: bool) -> Note:
        """The note with the attributes that its events lack, and if asked with all the events that are found."""


@runtime_checkable
class FindsAndPlaces(EventFinder, Protocol):
    def find_and_place(self, dated: Note, document: Document) -> Note: ...


class Placer:
    """Finds a note's events and places them. A model that cannot find events itself gets them from `finder`."""

    def __init__(self, model: TimelineModel, finder: EventFinder | None, name: str, cues: Cues | None = None) -> None:
        self._model, self._name, self._cues = model, name, cues
        self._whole = model if isinstance(model, FindsAndPlaces) else None
        self._finder = self._whole or finder

    def place(self, dated: Note, document: Document, given: Sequence[Event] | None) -> Note:
        """`dated` is what `dates` made of the document. With `given`, exactly those events are placed."""
        note = self._placed(dated, document, given)
        if not (self._finder and self._finder.reads_cues):
            note = with_assertions(note, document, given, self._cues)
        elif self._cues and self._cues is not load_cues():
            note = with_added_cues(note, document, given, self._cues)
        warnings = note.warnings
        if note.origin and not (note.admitted or note.written):
            stand_in = admission(note).value
            warnings += (f"no admission date was found, so events with no date of their own count from {stand_in}",)
        return replace(note, model=self._name, warnings=warnings)

    def _placed(self, dated: Note, document: Document, given: Sequence[Event] | None) -> Note:
        if given is None and self._whole:
            return self._whole.find_and_place(dated, document)
        note = dated if given is None else with_events(dated, given, may_add=False)
        if self._finder and not self._whole:
            note = self._finder.described(note, document, finds_events=given is None)
        return self._model.predict(note, document)
