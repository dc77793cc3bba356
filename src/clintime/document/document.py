"""A note, analysed once. Every later step reads its text, layout and kind from here."""

from clintime.document.case_report import outline_of
from clintime.document.layout import Layout
from clintime.document.note import Note
from clintime.document.tidy import TidyText


class Document:
    """Models work in the offsets of the tidy text, and `restored` takes their result back to the saved one.

    >>> document = Document(Note("a", "Fever.\\r\\nCough."))
    >>> document.note.text
    'Fever.\\nCough.'
    """

    def __init__(self, saved: Note) -> None:
        self._tidy = TidyText(saved)
        self.note = self._tidy.note
        """The note with its tidy text, and its mentions moved to match."""
        self.layout = Layout(self.note.text)
        self.outline = outline_of(self.layout, bool(saved.admitted or saved.discharged or saved.written))
        """Where a case report tells its patient's story. A clinical record has none."""

    def restored(self, result: Note) -> Note:
        """A result for `note`, with the text as it was saved and offsets that count that text."""
        return self._tidy.restored(result)
