"""Choose each expression's anchor by rule."""

import re

from clintime.dates.context import Anchor, DateContext, Node
from clintime.dates.grammar.forms import Reference
from clintime.dates.grammar.joining import day_beside
from clintime.dates.operations import Operation
from clintime.dates.resolver.arithmetic import Setting
from clintime.dates.resolver.narrative import REACH, first_day, in_stay, last_day, narrative_position, now
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.calendar_dates import anchor_for_calendar_fields
from clintime.dates.resolver.rules.operation_days import birth, counted_from, date_operation, is_todays_count
from clintime.dates.resolver.rules.word_overlap import content_words, sentence_words
from clintime.dates.tense import Tense
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN
from clintime.time.minutes import DAY, HOUR, NOON

_EVENING, _SMALL_HOURS = 17 * HOUR, 6 * HOUR
_ADJACENT = re.compile(r"\s*(?:after|before|prior to|following|of|from)?\s*")
_IN = re.compile(r"\b(?:with)?in\s*$")
_CYCLE = re.compile(r"\b(?:cycle|c\d|vent|antibiotic|abx|line)\b[^.,;]{0,12}$")


def choose_by_rule(resolution: Resolution, node: Node) -> Choice | None:
    """The anchor that the rules of the note's genre give."""
    context = resolution.context
    if isinstance(node, int) and (when := context.points[node]).cycle is not None:
        # The grammar has found the date of another day of the same cycle, if the note has one.
        stated = context.points_between(*when.counted_from) if when.counted_from else []
        return Choice(stated[0]) if stated else None
    return context.genre.choose(resolution, node)


def choose_in_a_record(resolution: Resolution, node: Node) -> Choice | None:
    if isinstance(node, Operation):
        return date_operation(resolution, node)
    if resolution.context.points[node].names_calendar_fields:
        return anchor_for_calendar_fields(resolution, node)
    if (
        resolution.context.points[node].reference is Reference.OPERATION
        and is_todays_count(resolution.context, node)
        and not counted_from(resolution, node)
    ):
        return Choice(WRITTEN, Setting(is_today=True))
    anchor = _for_an_offset(resolution, node)
    return (
        None if anchor is None else Choice(anchor, Setting(day_shift=int(is_past_midnight(resolution, node, anchor))))
    )


def is_past_midnight(resolution: Resolution, index: int, anchor: Anchor) -> bool:
    """ "That night ... at 2 a.m." has crossed into the next day."""
    context = resolution.context
    when = context.points[index]
    if when.clock is None or when.offset is not None or not isinstance(anchor, int):
        return False
    earlier = context.points[anchor].clock
    is_late = context.expressions[anchor].meaning.mod == "END" or (earlier is not None and earlier >= _EVENING)
    is_beside = day_beside(context.expressions, index, context.layout.folded) == anchor
    return is_late and when.clock < (_SMALL_HOURS if is_beside else NOON)


def _for_an_offset(resolution: Resolution, index: int) -> Anchor | None:
    context = resolution.context
    when, (start, _) = context.points[index], context.span(index)
    if other_end := other_end_of_stay(context, index):
        return other_end
    match when.reference:
        case Reference.ADMISSION if when.cue == "day":
            return _for_a_bare_day(resolution, index)
        case Reference.ADMISSION:
            return first_day(context) if context.states(first_day(context)) else ADMISSION
        case Reference.DISCHARGE:
            return DISCHARGE
        case Reference.BIRTH:
            return birth(resolution, start)
        case Reference.OPERATION:
            return counted_from(resolution, index) or ADMISSION
        case Reference.EVENT:
            return _for_a_named_event(resolution, index)
        case Reference.NOW if when.cue == "in":
            is_follow_up = last_day(context) == ADMISSION and bool(when.offset and when.offset.minutes >= 7 * DAY)
            return (
                None if not _is_likely_a_plan(resolution, index) else DISCHARGE if is_follow_up else last_day(context)
            )
        case Reference.NOW if (
            context.is_summary
            and _IN.search(context.layout.words_before(start))
            and when.offset
            and when.offset.number > 0
        ):
            # A follow-up "in two weeks' time" counts from the discharge, whenever the summary was written.
            return last_day(context)
        case Reference.NOW:
            return now(resolution, start, when.offset.minutes if when.offset else 0)
    beside = day_beside(context.expressions, index, context.layout.folded)
    return _for_the_narrated_day(resolution, index) if beside is None else beside


def other_end_of_stay(context: DateContext, index: int) -> str | None:
    """ "Admitted on 3 May and discharged six days later": one end of the stay counts from the other."""
    for own, other in ((ADMISSION, DISCHARGE), (DISCHARGE, ADMISSION)):
        is_a_step = context.roles.get(own) == index and context.points[index].reference is Reference.THEN
        if is_a_step and context.roles.get(other) == index - 1:
            return other
    return None


def _is_likely_a_plan(resolution: Resolution, index: int) -> bool:
    context = resolution.context
    offset, tense = context.points[index].offset, context.tense(index)
    is_at_the_end = context.span(index)[0] > len(context.layout.text) * 0.7
    return bool(offset and offset.minutes >= DAY) and (
        tense is Tense.FUTURE or (tense is Tense.NEUTRAL and is_at_the_end)
    )


def _for_the_narrated_day(resolution: Resolution, index: int) -> Anchor:
    context = resolution.context
    when, (start, _) = context.points[index], context.span(index)
    is_coarse = when.offset is not None and abs(when.offset.minutes) > 27 * DAY
    is_loose = context.expressions[index].rule in ("that_time", "then")
    position = narrative_position(
        resolution, start, not is_coarse and not is_loose, context.tense(index) is Tense.FUTURE
    )
    if not isinstance(position, int) or position in context.points_in_sentence(start):
        return position
    if (
        when.offset is None
        and not context.is_summary
        and context.points[position].clock is None
        and context.starts_at_admission is False
    ):
        return last_day(context)
    is_an_aside = in_stay(resolution, position) is not True
    if when.offset and when.offset.number < 0 and is_an_aside:
        # In a history, "two days earlier" is earlier than the presentation, not than the last aside.
        return first_day(context)
    if (
        when.offset is None
        and in_stay(resolution, position) is False
        and _ends_the_history(resolution, index, position)
    ):
        return first_day(context)
    return position


def _ends_the_history(resolution: Resolution, index: int, position: int) -> bool:
    """A clock time with no day after it in a history is the crisis that brought the patient in."""
    context = resolution.context
    start, clock = context.span(index)[0], context.points[index].clock or 0
    moment, admitted = resolution.moment(position), resolution.moment(ADMISSION)
    if moment and admitted and admitted.point - moment.day.point == DAY and clock >= NOON:
        return False
    later = context.points_between(start + 1, min(context.course_start, start + REACH))
    return context.is_history(start) and not any(
        context.points[other].names_a_day and context.points[other].reference is Reference.THEN for other in later
    )


def counts_something_else(context: DateContext, index: int) -> bool:
    """As in "antibiotic day 3"."""
    return bool(_CYCLE.search(context.layout.words_before(context.span(index)[0])))


def _for_a_bare_day(resolution: Resolution, index: int) -> Anchor | None:
    """ "Day 3" is a hospital day, unless the note has been counting something else."""
    context = resolution.context
    start = context.span(index)[0]
    if counts_something_else(context, index):
        return None
    if context.is_newborn:
        return birth(resolution, start)
    for other in reversed(context.points_between(max(start - REACH, 0), start)):
        when, choice = context.points[other], resolution.choices.get(other)
        if when.reference is Reference.ADMISSION and when.ordinal and when.cue != "day":
            break
        if (
            choice
            and (when.reference is Reference.OPERATION or when.cue == "day")
            and when.offset
            and when.offset.number > 0
        ):
            return choice.anchor
    return ADMISSION


def written_beside(context: DateContext, index: int) -> int | None:
    """The date in "two days after Christmas" and in "5 a.m. on POD 2"."""
    if context.points[index].reference is not Reference.EVENT:
        return day_beside(context.expressions, index, context.layout.folded)
    if index + 1 not in context.points:
        return None
    gap = context.span(index)[1], context.span(index + 1)[0]
    return index + 1 if _ADJACENT.fullmatch(context.layout.folded, *gap) else None


def _for_a_named_event(resolution: Resolution, index: int) -> Anchor | None:
    """ "Two days after the fall": the date of the sentence that told of the fall."""
    context, layout = resolution.context, resolution.context.layout
    start = context.span(index)[0]
    if (beside := written_beside(context, index)) is not None:
        return beside
    cue = context.points[index].cue
    if cue.startswith(("transfer", "xfer")):
        return DISCHARGE if context.phase(index) is not Phase.HISTORY and start > len(layout.text) * 0.6 else ADMISSION
    words = content_words(" ".join(cue.split()[:3]))
    for other in reversed(context.points_between(max(start - REACH, 0), layout.sentence(start)[0])):
        if words & sentence_words(layout, context.span(other)[0]):
            # "Day 1 after insertion" tells of no new insertion, so "day 2 after insertion" counts from the same one.
            counts_from_it = words & content_words(" ".join(context.points[other].cue.split()[:2]))
            return resolution.choices[other].anchor if counts_from_it and other in resolution.choices else other
    return None
