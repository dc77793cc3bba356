"""Choose anchors in a case report, so that every day of the story chains back to the presentation."""

from dataclasses import replace

from clintime.dates.case_reports.counted_days import (
    end_of_the_stay,
    for_a_bare_day,
    for_a_follow_up,
    for_a_postoperative_day,
    start_of_the_stay,
)
from clintime.dates.case_reports.landmarks import landmarks_of
from clintime.dates.case_reports.named_events import for_a_named_event, start_of_a_course
from clintime.dates.case_reports.position import (
    as_presentation,
    day_or_operation_reached,
    day_reached,
    is_a_day_of_the_case,
    looks_back,
)
from clintime.dates.case_reports.steps import FOLLOW_UP
from clintime.dates.context import Anchor, DateContext, Node
from clintime.dates.grammar.forms import Reference
from clintime.dates.grammar.vocabulary import names_an_operation
from clintime.dates.operations import Operation
from clintime.dates.resolver.arithmetic import CALENDAR, Setting
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.calendar_dates import anchor_for_calendar_fields
from clintime.dates.resolver.rules.choice import (
    counts_something_else,
    is_past_midnight,
    other_end_of_stay,
    written_beside,
)
from clintime.dates.resolver.rules.operation_days import birth, own_date
from clintime.document.note import ADMISSION, WRITTEN
from clintime.document.patterns import compiled
from clintime.time.minutes import DAY, MONTH
from clintime.time.moment import Moment

_OUR_CASE = r"\b(?:(?:our|this|the|present) (?:patient|case)|we (?:report|present|describe))\b"
_BEGINS = r"\b(?:started|commenced|initiated|begun|switched|changed|underwent|discharged)\b"
_WITHIN_THE_STAY = r"readmitted|[a-z]+ to (?:[a-z]+ ){0,3}(?:icu|intensive)"
_CUE_LENGTH = 60
_SOON_AFTER = 60 * DAY


def choose_in_a_case(resolution: Resolution, node: Node) -> Choice | None:
    choice = _choose(resolution, node)
    context = resolution.context
    start = context.span(node)[0]
    if not choice or not isinstance(choice.anchor, str) or not landmarks_of(context).is_of_a_later_case(start):
        return choice
    # A later patient counts from a presentation of their own, and never from the first one's dates.
    landmarks = landmarks_of(context)
    arrival = landmarks.arrivals.get(part) if (part := landmarks.outline.part(start)) else None
    own = None if arrival is None else landmarks.date_of_arrival(context.expressions, arrival)
    if own is not None and choice.anchor == ADMISSION:
        return Choice(own, choice.setting)
    return None if resolution.moment(choice.anchor) else choice


def _choose(resolution: Resolution, node: Node) -> Choice | None:
    context = resolution.context
    if isinstance(node, Operation):
        return _date_operation(resolution, node)
    if _is_about_others(context, node):
        return None
    if context.points[node].names_calendar_fields:
        return _for_calendar_fields(resolution, node)
    anchor = _for_an_offset(resolution, node)
    if anchor is None:
        return None
    if (restated := _restated_date(resolution, node, anchor)) is not None:
        return Choice(restated, Setting(is_today=True))
    if _is_the_presentation(resolution, node, anchor):
        return Choice(ADMISSION, Setting(is_today=True))
    if _overshoots_the_presentation(resolution, node, anchor):
        return None
    if context.points[node].cue == "part" and isinstance(anchor, int):
        # "That night ... by the morning" has crossed midnight.
        parts = context.expressions[anchor].meaning.mod, context.expressions[node].meaning.mod
        return Choice(anchor, Setting(day_shift=int(parts == ("END", "START"))))
    return Choice(anchor, Setting(day_shift=int(is_past_midnight(resolution, node, anchor))))


def _for_an_offset(resolution: Resolution, index: int) -> Anchor | None:
    context = resolution.context
    when = context.points[index]
    if other_end := other_end_of_stay(context, index):
        return other_end
    match when.reference:
        case Reference.ADMISSION if when.cue == "day":
            return None if counts_something_else(context, index) else for_a_bare_day(resolution, index)
        case Reference.ADMISSION:
            return start_of_the_stay(resolution, index) if when.ordinal else ADMISSION
        case Reference.DISCHARGE:
            return end_of_the_stay(resolution, index)
        case Reference.BIRTH:
            return birth(resolution, context.span(index)[0])
        case Reference.NOW if WRITTEN in context.given and not context.states(ADMISSION):
            return WRITTEN
    beside = written_beside(context, index)
    return _for_a_step(resolution, index) if beside is None else beside


def _for_calendar_fields(resolution: Resolution, index: int) -> Choice:
    """A report tells everything in the past tense, so a day soon after the stay is not one of the year before."""
    choice, when = anchor_for_calendar_fields(resolution, index), resolution.context.points[index]
    admitted = resolution.moment(ADMISSION)
    if choice.anchor != ADMISSION or not admitted or not (when.month and when.day):
        return choice
    last = choice.setting.until or admitted
    until = Moment(min(last.point + _SOON_AFTER, CALENDAR[-1]), last.precision)
    return Choice(ADMISSION, replace(choice.setting, until=until))


def _restated_date(resolution: Resolution, index: int, anchor: Anchor) -> int | None:
    """The date in "25 April 2020 (day 39)", if counting does not lead to it."""
    context, stated = resolution.context, resolution.moment(index - 1)
    offset = context.points[index].offset
    if not stated or not stated.has_day or not offset or offset.is_clock or context.points[index - 1].day is None:
        return None
    if not compiled(r"~[(,]?~").fullmatch(context.layout.folded, context.span(index - 1)[1], context.span(index)[0]):
        return None
    counted = resolution.trial(index, Choice(anchor), resolution.moment(anchor))
    is_a_day = not context.expressions[index].meaning.is_duration and offset.number > 0
    return index - 1 if is_a_day and (not counted or counted.order(stated)) else None


def _is_about_others(context: DateContext, index: int) -> bool:
    """What the introduction and the discussion tell of other patients has no place on this one's timeline."""
    layout, start = context.layout, context.span(index)[0]
    if landmarks_of(context).outline.part(start):
        return False
    return not compiled(_OUR_CASE).search(layout.folded, *layout.sentence(start))


def _date_operation(resolution: Resolution, operation: Operation) -> Choice | None:
    context = resolution.context
    own = own_date(context, operation)
    if own is not None and (is_a_day_of_the_case(context, own) or _is_time_since(context, own, operation)):
        return Choice(as_presentation(resolution, own))
    is_an_old_birth = context.layout.folded[slice(*operation.span)] in ("born", "birth") and not context.is_newborn
    return None if operation.is_history or is_an_old_birth else Choice(day_reached(resolution, operation.span[0]))


def _is_time_since(context: DateContext, index: int, operation: Operation) -> bool:
    """As in "admitted four days after her delivery"."""
    return bool(context.points[index].cue) and 0 < operation.span[0] - context.span(index)[1] < _CUE_LENGTH


def _for_a_step(resolution: Resolution, index: int) -> Anchor:
    """For whatever counts from neither the admission, the discharge nor a birth."""
    context = resolution.context
    when, start = context.points[index], context.span(index)[0]
    minutes = when.offset.minutes if when.offset else 0
    if when.cue == FOLLOW_UP:
        return for_a_follow_up(resolution, index, minutes)
    if when.reference is Reference.OPERATION or (when.reference is Reference.EVENT and names_an_operation(when.cue)):
        return for_a_postoperative_day(resolution, index)
    if when.reference is Reference.EVENT:
        return for_a_named_event(resolution, index)
    if minutes > 0 and when.cue and context.expressions[index].meaning.is_duration:
        return start_of_a_course(resolution, index, minutes)
    if minutes > 0 and (shared := _shared_start(resolution, index, minutes)) is not None:
        return shared
    if minutes >= 0:
        return day_or_operation_reached(resolution, start)
    day = day_reached(resolution, start)
    if when.reference is Reference.NOW and (resolution.elapsed(day) or 0) < MONTH:
        return ADMISSION
    is_beside = day in context.points_in_sentence(start) and when.reference is not Reference.NOW
    # In a history, "two days earlier" is earlier than the presentation, not than the last look back.
    return ADMISSION if looks_back(resolution, day) and not (is_beside and resolution.moment(day)) else day


def _shared_start(resolution: Resolution, index: int, minutes: int) -> Anchor | None:
    """ "The fever fell after 2 days, and the rash cleared in 6 days": a growing count keeps its start."""
    context, start = resolution.context, resolution.context.span(index)[0]
    day = day_reached(resolution, start)
    if not isinstance(day, int) or day not in resolution.choices:
        return None
    so_far = context.points[day].offset
    are_lengths = all(context.expressions[one].meaning.is_duration for one in (day, index))
    is_restarted = compiled(_BEGINS).search(context.layout.folded, context.span(day)[1], start)
    is_growing = so_far is not None and 0 < so_far.minutes < minutes
    return resolution.choices[day].anchor if are_lengths and is_growing and not is_restarted else None


def _is_the_presentation(resolution: Resolution, index: int, anchor: Anchor) -> bool:
    """ "Five days later he was admitted" cannot lie after the admission that it tells of."""
    context = resolution.context
    when, (start, end) = context.points[index], context.span(index)
    landmarks = landmarks_of(context)
    arrival = landmarks.arrivals.get(part) if (part := landmarks.outline.part(start)) else None
    if (
        arrival is None
        or not end <= arrival < context.layout.sentence(start)[1]
        or when.reference not in (Reference.THEN, Reference.EVENT)
    ):
        return False
    since = resolution.elapsed(anchor)
    is_later = (
        since is not None and when.offset is not None and when.offset.number > 0 and since + when.offset.minutes > DAY
    )
    return is_later and not compiled(_WITHIN_THE_STAY).match(context.layout.folded, arrival)


def _overshoots_the_presentation(resolution: Resolution, index: int, anchor: Anchor) -> bool:
    """In the history, "a few days later" steps on from a day that nothing dates, and not from the presentation."""
    context, landmarks = resolution.context, landmarks_of(resolution.context)
    when, start = context.points[index], context.span(index)[0]
    arrival = landmarks.arrivals.get(part) if (part := landmarks.outline.part(start)) else None
    is_a_step = when.reference in (Reference.THEN, Reference.EVENT) and when.offset and when.offset.minutes >= DAY
    is_in_the_history = arrival is not None and start < context.layout.sentence(arrival)[0]
    return bool(is_a_step) and is_in_the_history and anchor == ADMISSION
