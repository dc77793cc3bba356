"""The second half of `timeline`: from a note with its dates to one with its events placed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from clintime.document.document import Document
from clintime.document.note import Event, Note
from clintime.timelines.assertions.cues import Cues
from clintime.timelines.assertions.marking import with_assertions
from clintime.timelines.events import with_events
from clintime.timelines.positions import admission
from clintime.timelines.protocol import TimelineModel

if TYPE_CHECKING:
    from clintime.timelines.baselines.tagger import Tagger


@runtime_checkable
class FindsEvents(Protocol):
    def find_and_place(self, dated: Note, document: Document) -> Note: ...


class Placer:
    """Finds a note's events and places them. A model that cannot find events itself gets them from the tagger."""

    def __init__(self, model: TimelineModel, tagger: "Tagger | None", name: str, cues: Cues | None = None) -> None:
        self._model, self._tagger, self._name, self._cues = model, tagger, name, cues

    def place(self, dated: Note, document: Document, given: Sequence[Event] | None) -> Note:
        """`dated` is what `dates` made of the document. With `given`, exactly those events are placed."""
        note = with_assertions(self._placed(dated, document, given), document, given, self._cues)
        warnings = note.warnings
        if note.origin and not (note.admitted or note.written):
            stand_in = admission(note).value
            warnings += (f"no admission date was found, so events with no date of their own count from {stand_in}",)
        return replace(note, model=self._name, warnings=warnings)

    def _placed(self, dated: Note, document: Document, given: Sequence[Event] | None) -> Note:
        if given is None and isinstance(self._model, FindsEvents):
            return self._model.find_and_place(dated, document)
        events = self._tagger.predict(dated, document).events if given is None and self._tagger else given or ()
        note = with_events(dated, events, may_add=given is None)
        return self._model.predict(self._tagger.describe(note, document) if self._tagger else note, document)
