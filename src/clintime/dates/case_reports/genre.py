"""The `Genre` of a case report: all that the rest of `dates` sees of this folder."""

from collections.abc import Sequence
from dataclasses import replace

from clintime.dates.case_reports.landmarks import Landmarks, departure
from clintime.dates.case_reports.rules import choose_in_a_case
from clintime.dates.case_reports.steps import with_steps
from clintime.dates.context import DateContext, Node
from clintime.dates.grammar.forms import Expression, Reference
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN, Note, Timex, relation_of
from clintime.time.amount import SAME_DAY, Amount, Unit
from clintime.time.moment import Precision


class CaseReport(Landmarks):
    counts_from_presentation = True

    def reread(self, expressions: Sequence[Expression]) -> Sequence[Expression]:
        return with_steps(self.layout, self.outline, expressions, self.arrivals.values())

    def note_dates(self, context: DateContext, found: dict[str, int]) -> dict[str, int]:
        """The presentation is the admission, and the day on which the article was written plays no part."""
        others = {index for index in context.points if self.is_of_a_later_case(context.span(index)[0])}
        roles = {role: index for role, index in found.items() if role != WRITTEN and index not in others}
        points, presentation = context.points, context.presentation
        if presentation is not None and points[presentation].day and ADMISSION not in context.given:
            roles[ADMISSION] = presentation
        if ADMISSION in roles and points[roles[ADMISSION]].offset:
            # Every day counts from the presentation, which cannot in turn count from one of them.
            del roles[ADMISSION]
        stated = roles.get(DISCHARGE)
        if stated is not None and (offset := points[stated].offset) and offset.number < 0:
            del roles[DISCHARGE]
        if DISCHARGE not in context.given and (stated is None or points[stated].offset):
            left = departure(self.layout, context.expressions, context.unrelated | others)
            if left is not None and left != roles.get(ADMISSION):
                roles[DISCHARGE] = left
        return roles

    def choose(self, resolution: Resolution, node: Node) -> Choice | None:
        return choose_in_a_case(resolution, node)

    def with_origin(self, resolution: Resolution, note: Note) -> Note:
        """The admission, else the operation that days are counted from, else the patient's first full date."""
        context = resolution.context
        own = [index for index in context.points if index not in context.unrelated]
        counts = (
            resolution.choices.get(index) for index in own if context.points[index].reference is Reference.OPERATION
        )
        operated = next(
            (day for count in counts if count and (day := resolution.moment(count.anchor)) and day.has_day), None
        )
        admitted = note.admitted or (operated.day.value if operated else None)
        timexes = tuple(note.timexes[index] for index in own)
        if origin := replace(note, admitted=admitted, timexes=timexes).with_origin().origin:
            return replace(note, origin=origin)
        return replace(note, timexes=_counted_from_the_presentation(resolution, note.timexes))


def _counted_from_the_presentation(resolution: Resolution, timexes: tuple[Timex, ...]) -> tuple[Timex, ...]:
    """A case that is dated by months or years alone has no origin, so they are placed by their distance."""
    context = resolution.context
    presented = resolution.moment(context.presentation)
    placed = list(timexes)
    for index, when in context.points.items():
        moment = resolution.moment(index)
        if presented and moment and when.is_absolute and index not in context.unrelated:
            years, months = (
                moment.datetime.year - presented.datetime.year,
                moment.datetime.month - presented.datetime.month,
            )
            is_coarse = Precision.YEAR in (moment.precision, presented.precision)
            gap = Amount(years, Unit.YEAR) if is_coarse else Amount(12 * years + months, Unit.MONTH)
            offset = gap if gap.number else SAME_DAY
            placed[index] = replace(
                timexes[index], anchor=ADMISSION, relation=relation_of(gap.number), offset=offset.iso
            )
    return tuple(placed)
