"""`clintime dates` for one note: find, anchor and resolve its time expressions.

1. `analysis` finds the expressions with the `grammar`, and makes the `DateContext`: which expressions state the
   note's own dates (`note_dates`), its `operations`, and its `genre`.
2. An anchorer chooses what each expression counts from: the `resolver.rules`, or the trained `resolver.ranker`.
   Both keep within `resolver.constraints`, and `resolver.resolution` works out the dates that follow.
3. `consistency` checks the note's own dates, and `output` writes the result as a `Note`.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Protocol

from clintime.dates.analysis import date_context
from clintime.dates.consistency import check_dates
from clintime.dates.context import DateContext
from clintime.dates.counting import Counting
from clintime.dates.grammar.forms import DateOrder, TableOrder
from clintime.dates.output import Confidences, resolved_note
from clintime.dates.resolver.resolution import Resolution
from clintime.dates.resolver.rules.choice import choose_by_rule
from clintime.document.document import Document
from clintime.document.gold import unlabelled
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
    """The note with its time expressions, in the offsets of the tidy text. Given dates override the text's.

    Raises InputError if the given dates contradict each other or the text.
    """
    note, context = date_context(document, params, order, table_order)
    resolution, confidences = (anchorer or Rules()).resolve(context)
    note = replace(note, warnings=(*note.warnings, *check_dates(note, resolution)))
    return resolved_note(note, resolution, confidences)


def predict_all(gold: Iterable[Note], params: Counting, anchorer: Anchorer) -> list[Note]:
    """Resolve each distinct note from its raw text alone, as `clintime dates` does."""
    documents = map(Document, {note.id: unlabelled(note) for note in gold}.values())
    return [document.restored(find_dates(document, params, None, anchorer)) for document in documents]
