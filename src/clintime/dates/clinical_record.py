"""The usual genre: a discharge summary, a progress note, a letter."""

from collections.abc import Sequence
from dataclasses import replace

from clintime.dates.context import DateContext, Node
from clintime.dates.grammar.forms import Expression, Reference
from clintime.dates.resolver.constraints.find import within_constraints
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.choice import choose_in_a_record
from clintime.dates.resolver.rules.operation_days import listed_date
from clintime.dates.tense import is_a_plan, is_listed_as_a_plan
from clintime.document.note import ADMISSION, Note, Span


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
        """ "Surgery on the day of admission" gives the admission the date of that operation."""
        if ADMISSION in found or ADMISSION in context.given or not _was_operated_on_arrival(context):
            return found
        listed = listed_date(context)
        return found if listed is None or listed in found.values() else found | {ADMISSION: listed}

    def choose(self, resolution: Resolution, node: Node) -> Choice | None:
        return within_constraints(resolution, node, choose_in_a_record(resolution, node))

    def with_origin(self, resolution: Resolution, note: Note) -> Note:
        """A follow-up date says nothing of when the patient was seen, so it is never the origin."""
        layout = resolution.context.layout
        past = (
            timex
            for timex in note.timexes
            if timex.moment and not is_a_plan(layout, timex.span) and not is_listed_as_a_plan(layout, timex.span)
        )
        is_dated = note.admitted or note.written
        return replace(note, origin=replace(note, timexes=() if is_dated else tuple(past)).with_origin().origin)


def _was_operated_on_arrival(context: DateContext) -> bool:
    for index, when in context.points.items():
        if when.reference is Reference.ADMISSION and when.offset and when.offset.number == when.ordinal:
            operations = context.operations_between(*context.layout.sentence(context.span(index)[0]))
            if operations and operations[0].happens and len(context.points_in_sentence(operations[0].span[0])) == 1:
                return True
    return False
