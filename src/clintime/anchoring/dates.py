"""`clintime dates` for one note: find, anchor and resolve its time expressions."""

from collections.abc import Iterable
from typing import Protocol

from clintime.anchoring.counting import Counting
from clintime.anchoring.describing import Doubts, described
from clintime.anchoring.document import Document
from clintime.anchoring.reading import read_document
from clintime.anchoring.resolution import Resolution
from clintime.anchoring.rules import choose_by_rule
from clintime.expressions.forms import DateOrder
from clintime.notes.note import Note


class Anchorer(Protocol):
    def resolve(self, document: Document) -> tuple[Resolution, Doubts]: ...


class Rules:
    """The anchoring rules alone, which give no confidence."""

    name = "rules"

    def resolve(self, document: Document) -> tuple[Resolution, Doubts]:
        return Resolution(document).run(choose_by_rule), Doubts()


def find_dates(note: Note, params: Counting, order: DateOrder | None = None, anchorer: Anchorer | None = None) -> Note:
    """Only the note's text and its three dates are read; those dates override the text's."""
    note, document = read_document(note, params, order)
    return described(note, *(anchorer or Rules()).resolve(document))


def predict_all(gold: Iterable[Note], params: Counting, anchorer: Anchorer) -> list[Note]:
    """Resolve each distinct note from its raw text alone."""
    texts = {note.id: note.text for note in gold}
    return [find_dates(Note(name, text), params, None, anchorer) for name, text in texts.items()]
