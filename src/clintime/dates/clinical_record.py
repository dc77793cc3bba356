"""The usual genre: a discharge summary, a progress note, a letter."""

from collections.abc import Sequence

from clintime.dates.context import DateContext, Node
from clintime.dates.grammar.forms import Expression
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.choice import choose_in_a_record
from clintime.document.note import Note, Span


class ClinicalRecord:
    """A `Genre` in which every word is about the patient, and means what the grammar says."""

    counts_from_presentation = False

    def reread(self, expressions: Sequence[Expression]) -> Sequence[Expression]:
        return expressions

    def is_about_the_patient(self, span: Span, is_absolute_date: bool = False) -> bool:
        return True

    def presentation(self, expressions: Sequence[Expression]) -> int | None:
        return None

    def note_dates(self, context: DateContext, found: dict[str, int]) -> dict[str, int]:
        return found

    def choose(self, resolution: Resolution, node: Node) -> Choice | None:
        return choose_in_a_record(resolution, node)

    def is_ranked(self, context: DateContext, node: Node) -> bool:
        return True

    def with_origin(self, resolution: Resolution, note: Note) -> Note:
        return note.with_origin()
