"""A weekday or a yearless date lies behind if it has happened, ahead if it is planned, and in the stay if it fits."""

import re

from clintime.dates.context import DateContext
from clintime.dates.note_dates.fields import field_role
from clintime.dates.resolver.arithmetic import Setting, order
from clintime.dates.resolver.constraints.constraint import Constraint
from clintime.dates.resolver.narrative import ARRIVES, REACH, end_of_stay, first_day, last_day
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.calendar_dates import range_end
from clintime.dates.tense import (
    Tense,
    ends_an_item_of_a_plan,
    has_happened,
    is_a_plan,
    is_listed_as_a_plan,
    is_under_a_history_title,
)
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, WRITTEN
from clintime.time.minutes import DAY
from clintime.time.moment import Moment

_ONSET = re.compile(r"\b(?:since|began|begun|onset|started(?! on [a-z]{5}))(?: [a-z]+){0,2}\s*$")
_RECOVERY = re.compile(r"\b(?:afebrile|stable|off|free|well|not?|extubated|improv[a-z]+|was started)\b")
_AFTER_THE_STAY = re.compile(r"\b(?:follow|f/u|return|clinic|office|outpatient|appointment|discharge|home)")
_WAS_ADMITTED = re.compile(
    r"\b(?:(?<!prior to )(?<!before )admitted|committed|transferred|(?:on|after|following) admission)\b"
)
_TITLE = re.compile(r"^[^:¶]*[:¶][\s¶]*")
_PARAGRAPH_END = re.compile(r"¶ *¶")
_LONGEST_UNDATED_STAY = 60 * DAY
_ARRIVES_ON = re.compile(
    r"\b(?:admitted|presented|presents|arrived|came in|brought in)(?: (?:to|at|via)(?: \S+){1,3})? on\s*$"
)


def on_a_calendar_date(resolution: Resolution, index: int, by_rule: Choice) -> Constraint | None:
    context = resolution.context
    when, span = context.points[index], context.span(index)
    if when.reference or when.direction or when.offset or index in context.roles.values():
        return None
    if range_end(resolution, index) is not None:
        return None
    is_a_weekday = when.month is None and when.day is None and when.holiday is None
    if not any(resolution.moment(role) for role in NOTE_DATES):
        choice = None if when.month is None else resolution.by_the_latest_date(index)
        return Constraint(choice) if choice and not resolution.moment(by_rule.anchor) else None
    is_planned = is_a_plan(context.layout, span) or (
        (is_a_weekday or context.is_summary or ends_an_item_of_a_plan(context.layout, span))
        and is_listed_as_a_plan(context.layout, span)
    )
    is_past = not is_planned and has_happened(context.layout, span, is_a_weekday)
    if is_a_weekday and _ARRIVES_ON.search(context.layout.words_before(span[0])):
        admitted = resolution.moment(ADMISSION)
        if admitted and admitted.datetime.weekday() == when.weekday:
            return Constraint(Choice(ADMISSION, Setting(Tense.PAST, admitted)))
    if is_past and _is_before_the_stay(resolution, index, is_a_weekday):
        return _on_one_side(resolution, index, ADMISSION, Tense.PAST)
    if when.month and when.day and (constraint := _in_the_stay(resolution, index)):
        return constraint
    if is_planned:
        return _ahead(resolution, index, is_a_weekday)
    return _behind(resolution, index) if is_past else None


def _is_before_the_stay(resolution: Resolution, index: int, is_a_weekday: bool) -> bool:
    """Whether it is in the history of a note that is told from the admission."""
    context, layout = resolution.context, resolution.context.layout
    start = context.span(index)[0]
    if not (context.is_summary or context.starts_at_admission) or not context.is_history(start):
        return False
    section, before = layout.section(start), layout.words_before(start)
    is_an_onset = bool(_ONSET.search(before)) and not _RECOVERY.search(before)
    if section.phase is Phase.OPENING:
        # With no title, only the wording says that this is history.
        is_the_complaint = is_a_weekday or bool(context.places(ARRIVES, *layout.sentence(start)))
        return is_an_onset and is_the_complaint
    if not is_under_a_history_title(layout, start):
        return False
    # An untitled course may follow in later paragraphs.
    is_first_paragraph = not _PARAGRAPH_END.search(_TITLE.sub("", layout.folded[section.start : start], count=1))
    if section.phase is Phase.BACKGROUND:
        return is_first_paragraph
    has_a_titled_course = any(other.phase is Phase.COURSE for other in layout.sections)
    if is_an_onset:
        return is_first_paragraph or has_a_titled_course
    if context.places(_WAS_ADMITTED, section.start, start):
        return False
    if is_a_weekday:
        return is_first_paragraph or has_a_titled_course
    # A day of the stay that is read as history is wrong by a year, so that takes more.
    return is_first_paragraph and not context.places(ARRIVES, section.start, start)


def _in_the_stay(resolution: Resolution, index: int) -> Constraint | None:
    context = resolution.context
    admitted, last = resolution.moment(ADMISSION), end_of_stay(resolution)
    if not admitted or context.phase(index) is Phase.BACKGROUND or _follows_its_own_year(resolution, index):
        return None
    if not last and context.phase(index) is Phase.HISTORY:
        return None
    choice = Choice(ADMISSION, Setting(Tense.FUTURE, is_strict=True))
    moment = resolution.trial(index, choice, admitted)
    return _on_the_date(choice, moment) if moment and _is_by_the_end(moment, admitted, last) else None


def _is_by_the_end(moment: Moment, admitted: Moment, last: Moment | None) -> bool:
    return order(moment, last) <= 0 if last else moment.point - admitted.point <= _LONGEST_UNDATED_STAY


def _ahead(resolution: Resolution, index: int, is_a_weekday: bool) -> Constraint | None:
    context, layout = resolution.context, resolution.context.layout
    start, role = context.span(index)[0], last_day(context)
    if context.is_summary:
        is_of_the_stay = not _AFTER_THE_STAY.search(layout.folded, *layout.sentence(start))
        if context.phase(index) is Phase.HISTORY and context.is_history(start):
            role = first_day(context)
        elif context.points[index].month is None and context.phase(index) is Phase.COURSE and is_of_the_stay:
            # "Surgery was planned for Tuesday" may have been carried out before the discharge.
            return None
    if not resolution.moment(role) and not is_a_weekday and context.points[index].month:
        role = ADMISSION
    return _on_one_side(resolution, index, role, Tense.FUTURE)


def _behind(resolution: Resolution, index: int) -> Constraint | None:
    context = resolution.context
    role = last_day(context)
    if context.points[index].month is None and (context.is_summary or role != WRITTEN):
        # Any day of the stay may be the Tuesday in question, but none after it.
        return _not_after_the_stay(resolution, index)
    # A date read from a header may be the first of several entries, which a given one cannot be.
    is_sure = (
        role in context.given
        or context.points[index].month is None
        or is_under_a_history_title(context.layout, context.span(index)[0])
    )
    if context.is_summary and WRITTEN in context.given and DISCHARGE in context.given:
        role = max((DISCHARGE, WRITTEN), key=lambda role: context.given[role].point)
    is_sure = is_sure and _is_a_sure_limit(context, role)
    return _on_one_side(resolution, index, role, Tense.PAST) if is_sure else None


def _is_a_sure_limit(context: DateContext, role: str) -> bool:
    """A discharge read from prose may be an earlier stay's, and must not push this one's days back."""
    if role != DISCHARGE or role in context.given:
        return role != ADMISSION
    return role in context.roles and field_role(context.layout, context.span(context.roles[role])[0]) == role


def _not_after_the_stay(resolution: Resolution, index: int) -> Constraint | None:
    role = last_day(resolution.context)
    if not _is_a_sure_limit(resolution.context, role) or not (last := resolution.moment(role)):
        return None
    choice = Choice(role, Setting(Tense.PAST, last, is_strict=True))
    return Constraint(choice, lambda _, moment: moment is None or order(moment, last) <= 0)


def _on_one_side(resolution: Resolution, index: int, role: str, tense: Tense) -> Constraint | None:
    """The nearest such date on that side of the role's; or any on that side, if it goes on from another date."""
    choice, limit = Choice(role, Setting(tense, is_strict=True)), resolution.moment(role)
    if not limit or not limit.has_day or not (nearest := resolution.trial(index, choice, limit)):
        return None
    context, wrong_side = resolution.context, 1 if tense is Tense.PAST else -1
    has_month = context.points[index].month is not None or context.points[index].holiday is not None
    if _follows_its_own_year(resolution, index, tense) if has_month else _follows_a_date(context, index, tense):
        return Constraint(choice, lambda _, moment: moment is not None and order(moment, limit) != wrong_side)
    return _on_the_date(choice, nearest) if has_month else Constraint(choice)


def _on_the_date(choice: Choice, date: Moment) -> Constraint:
    return Constraint(choice, lambda _, moment: moment is not None and moment.value == date.value)


def _dates_before(context: DateContext, index: int, tense: Tense) -> list[int]:
    """In the same sentence; or, since a history goes on from one sentence to the next, in the same section."""
    start = context.span(index)[0]
    since = context.layout.section(start).start if tense is Tense.PAST else context.layout.sentence(start)[0]
    return [
        other
        for other in context.points_between(max(since, start - REACH), start)
        if other not in context.roles.values()
    ]


def _follows_its_own_year(resolution: Resolution, index: int, tense: Tense = Tense.NEUTRAL) -> bool:
    """As in "diagnosed in March 2015, and operated on in June"."""
    context = resolution.context
    if context.layout.words_before(context.span(index)[0]).rstrip().endswith("since"):
        tense = Tense.NEUTRAL
    return any(context.points[other].year is not None for other in _dates_before(context, index, tense))


def _follows_a_date(context: DateContext, index: int, tense: Tense) -> bool:
    """As in "she fell on March 3, and on Tuesday saw her doctor". "Since Tuesday" always means the last one."""
    if context.layout.words_before(context.span(index)[0]).rstrip().endswith("since"):
        return False
    return any(context.points[other].day is not None for other in _dates_before(context, index, tense)[-3:])
