"""What every timeline model offers."""

from pathlib import Path
from typing import Protocol, Self

from clintime.document.document import Document
from clintime.document.note import Note


class TimelineModel(Protocol):
    """`fit` is a class method too, and takes the model's own params."""

    @property
    def name(self) -> str: ...

    def predict(self, note: Note, document: Document) -> Note:
        """Place the note's events, given its resolved time expressions. The note has the document's tidy text."""

    def save(self, folder: Path) -> None: ...

    @classmethod
    def load(cls, folder: Path) -> Self: ...
