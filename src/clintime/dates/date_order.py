"""Decide whether a note's numeric dates put the day or the month first."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from clintime.dates.context import DateContext
from clintime.dates.grammar.forms import DateOrder, Expression, TableOrder, When
from clintime.dates.grammar.rule import Style
from clintime.dates.grammar.style import style_of
from clintime.dates.resolver.resolution import Resolution
from clintime.dates.resolver.rules.choice import choose_by_rule
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES
from clintime.time.minutes import DAY

# In days: the most that one date adds to a spread, and what every spread starts from, so that small ones are alike.
_FAR, _SLACK = 300.0, 10.0
_CLEARLY = 3.0
"""The other order must shrink the spread so many times to be preferred."""


class Basis(Enum):
    """What a note's order rests on."""

    KNOWN = auto()
    GUESSED = auto()
    UNKNOWABLE = auto()
    """Its table has notes in both orders, so a guess would be wrong as often as right."""


def in_its_order(
    read: Callable[[Style], DateContext], folded: str, order: DateOrder | None, table_order: TableOrder | None
) -> tuple[DateContext, DateOrder, Basis]:
    """The user's order comes first, then the note's own evidence, then its table's, and last a guess."""
    style, is_certain = style_of(folded, order)
    context = read(style)
    ambiguous = sum(found.meaning.is_order_ambiguous for found in context.expressions)
    if is_certain or not ambiguous:
        return context, style.order, Basis.KNOWN
    other: DateOrder = "mdy" if style.order == "dmy" else "dmy"
    swapped = replace(style, order=other)
    if (context.given or context.born) and (lead := _agreements(context) - _agreements(read(swapped))):
        return (context, style.order, Basis.KNOWN) if lead > 0 else (read(swapped), other, Basis.KNOWN)
    if table_order == "mixed":
        return context, style.order, Basis.UNKNOWABLE
    if table_order:
        return read(style_of(folded, table_order)[0]), table_order, Basis.KNOWN
    # One date alone proves nothing by lying far from the stay; a weekday that it contradicts does.
    spread = _spread(context)
    if (spread > _FAR * 5 or ambiguous > 1) and _spread(read(swapped)) * _CLEARLY < spread:
        return read(swapped), other, Basis.GUESSED
    return context, style.order, Basis.GUESSED


def without_its_date(expression: Expression) -> Expression:
    """An ambiguous date becomes like a masked one: a day that others count from, and that has no value."""
    if not expression.meaning.is_order_ambiguous or not expression.when:
        return expression
    return replace(
        expression, meaning=replace(expression.meaning, form=When(is_masked=True, clock=expression.when.clock))
    )


def _agreements(context: DateContext) -> int:
    """How many given dates the text repeats: "Admitted: 03/04/2020" beside a given 2020-04-03 shows the order."""
    stated = {role: context.points[index] for role, index in context.roles.items()}
    given = context.given | ({BIRTH: context.born} if context.born else {})
    return sum(
        (stated[role].month, stated[role].day) == (moment.datetime.month, moment.datetime.day)
        for role, moment in given.items()
        if role in stated
    )


def _spread(context: DateContext) -> float:
    """How far, in days, the ambiguous dates lie outside the stay, plus its length. The wrong order scatters them."""
    resolution = Resolution(context).run(choose_by_rule)
    known = [moment.point for role in NOTE_DATES if (moment := resolution.moment(role))]
    doubtful = (index for index, found in enumerate(context.expressions) if found.meaning.is_order_ambiguous)
    points = [moment.point for index in doubtful if (moment := resolution.moment(index))]
    weekdays = (
        (when.weekday, resolution.moment(index)) for index, when in context.points.items() if when.year and when.day
    )
    if any(weekday is not None and moment and moment.datetime.weekday() != weekday for weekday, moment in weekdays):
        return 10 * _FAR
    admitted, discharged = resolution.moment(ADMISSION), resolution.moment(DISCHARGE)
    if not known or not points or (admitted and discharged and discharged.point < admitted.point):
        return _FAR
    outside = sum(min(max(min(known) - point, point - max(known), 0) / DAY, _FAR) for point in points) / len(points)
    return _SLACK + outside + (max(known) - min(known)) / DAY
