"""Rules for dates that name calendar fields but lack the year, or the month too."""

import re

from clintime.dates.context import Anchor
from clintime.dates.grammar.forms import Reference
from clintime.dates.resolver.arithmetic import Setting
from clintime.dates.resolver.narrative import (
    REACH,
    earlier_dates,
    first_day,
    in_stay,
    last_day,
    narrative_position,
    now,
)
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.tense import Tense
from clintime.time.minutes import DAY

_CONNECTOR = re.compile(r"\s*(?:-|to|through|thru|until|and|or|&|,)\s*")
_LONG_AGO = 300 * DAY


def anchor_for_calendar_fields(resolution: Resolution, index: int) -> Choice:
    context = resolution.context
    when, start = context.points[index], context.span(index)[0]
    anchor: Anchor | None = range_end(resolution, index)
    if anchor is None and when.reference is Reference.NOW:
        side = when.direction or (1 if when.offset and when.offset.number > 0 else -1)
        anchor = now(resolution, start, side * (30 * DAY if when.month else DAY))
    elif anchor is None and when.reference is Reference.THEN:
        anchor = narrative_position(resolution, start, needs_a_day=when.month is None)
    elif anchor is None:
        anchor = (
            _for_a_missing_year(resolution, index)
            if when.month or when.holiday
            else _for_a_missing_month(resolution, index)
        )
    return Choice(anchor, setting_for(resolution, index, anchor))


def setting_for(resolution: Resolution, index: int, anchor: Anchor) -> Setting:
    """Which way to look from this anchor."""
    context = resolution.context
    when, tense, start = context.points[index], context.tense(index), context.span(index)[0]
    has_month = when.month is not None or when.holiday is not None
    last = resolution.moment(last_day(context))
    if anchor == last_day(context):
        return Setting(tense if tense is not Tense.NEUTRAL or has_month else Tense.PAST)
    if isinstance(anchor, str):
        is_in_stay = has_month or not context.is_history(start)
        if is_in_stay and not last:
            return Setting(Tense.PAST if context.is_history(start) else Tense.FUTURE, resolution.moment(anchor))
        return Setting(Tense.PAST, last if is_in_stay else None)
    if isinstance(anchor, int) and anchor > index:
        return Setting(Tense.PAST, resolution.moment(anchor))
    # The narrative moves forward from an earlier date, but not past the end of the stay.
    if in_stay(resolution, anchor) and tense is not Tense.FUTURE and last:
        return Setting(Tense.PAST, last, after=True)
    return Setting(Tense.FUTURE, resolution.moment(anchor), after=True)


def range_end(resolution: Resolution, index: int) -> int | None:
    """ "From March 4 to April 2, 2016": the far end has what the near one leaves out."""
    context = resolution.context
    when, following = context.points[index], context.points.get(index + 1)
    if not following or not following.month or not (when.month or when.day) or (when.month and not following.year):
        return None
    return (
        index + 1
        if _CONNECTOR.fullmatch(context.layout.folded, context.span(index)[1], context.span(index + 1)[0])
        else None
    )


def _for_a_missing_year(resolution: Resolution, index: int) -> Anchor:
    context, layout = resolution.context, resolution.context.layout
    start = context.span(index)[0]
    is_a_plan = context.tense(index) is Tense.FUTURE
    roles = (last_day(context), first_day(context)) if is_a_plan else (first_day(context), last_day(context))
    role = next((role for role in roles if resolution.moment(role)), roles[0])
    stay = resolution.moment(role)
    previous = next((other for other in earlier_dates(resolution, start) if resolution.moment(other)), None)
    if previous is None or not stay:
        return role if previous is None else previous
    # An old history goes on in its own year: within its sentence, or while a later date is old too.
    moment = resolution.moment(previous)
    if not moment or stay.point - moment.point < _LONG_AGO or context.points[previous].offset:
        return role
    following = (
        resolution.moment(other)
        for other in context.points_between(start + 1, start + REACH // 4)
        if context.points[other].year
    )
    later = next(following, None)
    is_between_old_dates = later is not None and moment.order(later) <= 0 and stay.point - later.point > _LONG_AGO // 2
    is_in_its_sentence = layout.sentence(start) == layout.sentence(context.span(previous)[0])
    return previous if is_between_old_dates or (is_in_its_sentence and not context.points[index].day) else role


def _for_a_missing_month(resolution: Resolution, index: int) -> Anchor:
    """A weekday, or "the 21st"."""
    context = resolution.context
    start = context.span(index)[0]
    if context.tense(index) is Tense.FUTURE or not (context.is_summary or context.starts_at_admission):
        return last_day(context)
    position = narrative_position(resolution, start)
    return (
        first_day(context)
        if context.points[index].weekday is not None and in_stay(resolution, position) is False
        else position
    )
