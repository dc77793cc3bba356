"""`clintime dates` for one note: find, anchor and resolve its time expressions."""

from collections.abc import Iterable
from typing import Protocol

from clintime.dates.analysis import date_context
from clintime.dates.context import DateContext
from clintime.dates.counting import Counting
from clintime.dates.grammar.forms import DateOrder, TableOrder
from clintime.dates.output import Confidences, resolved_note
from clintime.dates.resolver.resolution import Resolution
from clintime.dates.resolver.rules.choice import choose_by_rule
from clintime.document.document import Document
from clintime.document.note import Note


class Anchorer(Protocol):
    def resolve(self, context: DateContext) -> tuple[Resolution, Confidences]: ...


class Rules:
    """The anchoring rules alone, which give no confidence."""

    name = "rules"

    def resolve(self, context: DateContext) -> tuple[Resolution, Confidences]:
        return Resolution(context).run(choose_by_rule), Confidences()


def find_dates(
    document: Document,
    params: Counting,
    order: DateOrder | None = None,
    anchorer: Anchorer | None = None,
    table_order: TableOrder | None = None,
) -> Note:
    """The note with its time expressions, in the offsets of the tidy text. Given dates override the text's."""
    note, context = date_context(document, params, order, table_order)
    return resolved_note(note, *(anchorer or Rules()).resolve(context))


def predict_all(gold: Iterable[Note], params: Counting, anchorer: Anchorer) -> list[Note]:
    """Resolve each distinct note from its raw text alone, as `clintime dates` does."""
    texts = {note.id: note.text for note in gold}
    documents = (Document(Note(name, text)) for name, text in texts.items())
    return [document.restored(find_dates(document, params, None, anchorer)) for document in documents]
