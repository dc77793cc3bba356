"""Choose each expression's anchor by rule."""

import re

from clintime.anchoring.arithmetic import Setting
from clintime.anchoring.calendar_rules import anchor_for_calendar_fields
from clintime.anchoring.cases.rules import (
    anchor_for_a_bare_day,
    anchor_in_a_case,
    date_operation_in_a_case,
    end_of_the_stay,
    is_about_others,
    is_the_presentation,
    start_of_the_stay,
)
from clintime.anchoring.document import Anchor, Document, Node
from clintime.anchoring.narrative import REACH, first_day, focus, in_stay, last_day, now
from clintime.anchoring.operation_rules import birth, counted_from, date_operation, is_todays_count
from clintime.anchoring.operations import Operation
from clintime.anchoring.resolution import Choice, Resolution
from clintime.anchoring.tense import Tense
from clintime.anchoring.words import content_words, sentence_words
from clintime.expressions.forms import Reference
from clintime.expressions.joining import day_beside
from clintime.notes.layout import Phase
from clintime.notes.note import ADMISSION, DISCHARGE, WRITTEN
from clintime.time.minutes import DAY, HOUR, NOON

_EVENING, _SMALL_HOURS = 17 * HOUR, 6 * HOUR
_ADJACENT = re.compile(r"\s*(?:after|before|prior to|following|of|from)?\s*")
_CYCLE = re.compile(r"\b(?:cycle|c\d|vent|antibiotic|abx|line)\b[^.,;]{0,12}$")


def choose_by_rule(resolution: Resolution, node: Node) -> Choice | None:
    if isinstance(node, Operation):
        return (date_operation_in_a_case if resolution.document.outline else date_operation)(resolution, node)
    if is_about_others(resolution.document, node):
        return None
    if resolution.document.points[node].names_calendar_fields:
        return anchor_for_calendar_fields(resolution, node)
    if (
        resolution.document.points[node].reference is Reference.OPERATION
        and is_todays_count(resolution.document, node)
        and not counted_from(resolution, node)
    ):
        return Choice(WRITTEN, Setting(is_today=True))
    anchor = _for_an_offset(resolution, node)
    if anchor is not None and is_the_presentation(resolution, node, anchor):
        return Choice(ADMISSION, Setting(is_today=True))
    return None if anchor is None else Choice(anchor, Setting(next_day=is_past_midnight(resolution, node, anchor)))


def is_past_midnight(resolution: Resolution, index: int, anchor: Anchor) -> bool:
    """ "That night ... at 2 a.m." has crossed into the next day."""
    document = resolution.document
    when = document.points[index]
    if document.outline and when.cue == "part" and isinstance(anchor, int):
        return (document.expressions[anchor].reading.mod, document.expressions[index].reading.mod) == ("END", "START")
    if when.clock is None or when.offset is not None or not isinstance(anchor, int):
        return False
    earlier = document.points[anchor].clock
    is_late = document.expressions[anchor].reading.mod == "END" or (earlier is not None and earlier >= _EVENING)
    is_beside = day_beside(document.expressions, index, document.layout.folded) == anchor
    return is_late and when.clock < (_SMALL_HOURS if is_beside else NOON)


def _for_an_offset(resolution: Resolution, index: int) -> Anchor | None:
    document = resolution.document
    when, (start, _) = document.points[index], document.span(index)
    if other_end := other_end_of_stay(document, index):
        return other_end
    match when.reference:
        case Reference.ADMISSION if when.cue == "day":
            return _for_a_bare_day(resolution, index)
        case Reference.ADMISSION if document.outline and when.ordinal:
            return start_of_the_stay(resolution, index)
        case Reference.ADMISSION:
            return first_day(document) if document.states(first_day(document)) else ADMISSION
        case Reference.DISCHARGE:
            return end_of_the_stay(resolution, index) if document.outline else DISCHARGE
        case Reference.BIRTH:
            return birth(resolution, start)
        case _ if document.outline:
            beside = _written_beside(document, index)
            return anchor_in_a_case(resolution, index) if beside is None else beside
        case Reference.OPERATION:
            return counted_from(resolution, index) or ADMISSION
        case Reference.EVENT:
            return _for_a_named_event(resolution, index)
        case Reference.NOW if when.cue == "in":
            is_follow_up = last_day(document) == ADMISSION and bool(when.offset and when.offset.minutes >= 7 * DAY)
            return None if not _is_a_plan(resolution, index) else DISCHARGE if is_follow_up else last_day(document)
        case Reference.NOW:
            return now(resolution, start, when.offset.minutes if when.offset else 0)
    beside = day_beside(document.expressions, index, document.layout.folded)
    return _for_the_day_being_told(resolution, index) if beside is None else beside


def other_end_of_stay(document: Document, index: int) -> str | None:
    """ "Admitted on 3 May and discharged six days later": one end of the stay counts from the other."""
    for own, other in ((ADMISSION, DISCHARGE), (DISCHARGE, ADMISSION)):
        is_a_step = document.roles.get(own) == index and document.points[index].reference is Reference.THEN
        if is_a_step and document.roles.get(other) == index - 1:
            return other
    return None


def _is_a_plan(resolution: Resolution, index: int) -> bool:
    document = resolution.document
    offset, tense = document.points[index].offset, document.tense(index)
    is_at_the_end = document.span(index)[0] > len(document.layout.text) * 0.7
    return bool(offset and offset.minutes >= DAY) and (
        tense is Tense.FUTURE or (tense is Tense.NEUTRAL and is_at_the_end)
    )


def _for_the_day_being_told(resolution: Resolution, index: int) -> Anchor:
    document = resolution.document
    when, (start, _) = document.points[index], document.span(index)
    is_coarse = when.offset is not None and abs(when.offset.minutes) > 27 * DAY
    is_loose = document.expressions[index].rule in ("that_time", "then")
    told = focus(resolution, start, not is_coarse and not is_loose, document.tense(index) is Tense.FUTURE)
    if not isinstance(told, int) or told in document.points_in_sentence(start):
        return told
    if (
        when.offset is None
        and not document.is_summary
        and document.points[told].clock is None
        and document.is_story is False
    ):
        return last_day(document)
    is_an_aside = in_stay(resolution, told) is not True
    if when.offset and when.offset.number < 0 and is_an_aside:
        # In a history, "two days earlier" is earlier than the presentation, not than the last aside.
        return first_day(document)
    if when.offset is None and in_stay(resolution, told) is False and _ends_the_history(resolution, index, told):
        return first_day(document)
    return told


def _ends_the_history(resolution: Resolution, index: int, told: int) -> bool:
    """A clock time with no day after it in a history is the crisis that brought the patient in."""
    document = resolution.document
    start, clock = document.span(index)[0], document.points[index].clock or 0
    moment, admitted = resolution.moment(told), resolution.moment(ADMISSION)
    if moment and admitted and admitted.point - moment.day.point == DAY and clock >= NOON:
        return False
    later = document.points_between(start + 1, min(document.course_start, start + REACH))
    return document.is_history(start) and not any(
        document.points[other].names_a_day and document.points[other].reference is Reference.THEN for other in later
    )


def _for_a_bare_day(resolution: Resolution, index: int) -> Anchor | None:
    """ "Day 3" is a hospital day, unless the note has been counting something else."""
    document = resolution.document
    start = document.span(index)[0]
    if _CYCLE.search(document.layout.words_before(start)):
        return None
    if document.outline:
        return anchor_for_a_bare_day(resolution, index)
    if document.is_newborn:
        return birth(resolution, start)
    for other in reversed(document.points_between(max(start - REACH, 0), start)):
        when, choice = document.points[other], resolution.choices.get(other)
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


def _written_beside(document: Document, index: int) -> int | None:
    """The date in "two days after Christmas" and in "5 a.m. on POD 2"."""
    if document.points[index].reference is not Reference.EVENT:
        return day_beside(document.expressions, index, document.layout.folded)
    if index + 1 not in document.points:
        return None
    gap = document.span(index)[1], document.span(index + 1)[0]
    return index + 1 if _ADJACENT.fullmatch(document.layout.folded, *gap) else None


def _for_a_named_event(resolution: Resolution, index: int) -> Anchor | None:
    """ "Two days after the fall": the date of the sentence that told of the fall."""
    document, layout = resolution.document, resolution.document.layout
    start = document.span(index)[0]
    if (beside := _written_beside(document, index)) is not None:
        return beside
    cue = document.points[index].cue
    if cue.startswith(("transfer", "xfer")):
        return DISCHARGE if document.phase(index) is not Phase.HISTORY and start > len(layout.text) * 0.6 else ADMISSION
    words = content_words(" ".join(cue.split()[:3]))
    for other in reversed(document.points_between(max(start - REACH, 0), layout.sentence(start)[0])):
        if words & sentence_words(layout, document.span(other)[0]):
            return other
    return None
