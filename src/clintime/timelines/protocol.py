"""What every timeline model offers."""

from pathlib import Path
from typing import Protocol

from clintime.document.document import Document
from clintime.document.note import Note


class TimelineModel(Protocol):
    """The class method `load` reads one from a folder."""

    @property
    def name(self) -> str: ...

    def predict(self, note: Note, document: Document) -> Note:
        """Place the note's events, given its resolved time expressions. The note has the document's tidy text."""


class FittedModel(TimelineModel, Protocol):
    """One that is stored just as its class method `fit` makes it. `joint` is exported first."""

    def save(self, folder: Path) -> None: ...
