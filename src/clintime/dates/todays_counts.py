"""The counts by which a note of one day says what that day is: "HD 5", "DOL 19", "POD#1 s/p colectomy"."""

import re
from typing import TYPE_CHECKING

from clintime.dates.grammar.forms import Reference
from clintime.dates.tense import is_a_plan
from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN
from clintime.time.amount import Unit

if TYPE_CHECKING:
    from clintime.dates.context import DateContext

_HEAD_OF_NOTE = 250
_OF_ANOTHER_DAY = re.compile(r"\b(?:on|since|until|by|through|(?:yesterday|tomorrow)(?: was| is|,)?)[\s(]*$")
_SAID_TO_BE_TODAY = re.compile(r"\b(?:now|today|currently|(?<!tomorrow\s)is)[\s,:(]*$")
_NARRATED = re.compile(r"\b(?:[a-z]{3,}ed|was|home|out|off) +$")
_NAMES_ITS_OPERATION = re.compile(r"[\s,]*(?:s/p|status post|from|after|following|today)\b")
_A_NUMBERED_DAY = re.compile(r"p\.?[op]\.?d|post.*day|day.*\+|d\s*\+")


def hospital_day(context: "DateContext") -> int | None:
    """The hospital day or day of life that heads the note. It dates the admission or the note, given the other."""
    if DISCHARGE in context.roles or (ADMISSION in context.roles and context.states(WRITTEN)):
        return None
    counted = (Reference.ADMISSION,) if context.born else (Reference.ADMISSION, Reference.BIRTH)
    for index in context.points_between(0, _HEAD_OF_NOTE):
        when = context.points[index]
        is_a_count = when.ordinal and when.cue != "day" and when.reference in counted
        if is_a_count and not is_of_another_day(context, index) and not _is_narrated(context, index):
            return index
    return None


def is_of_another_day(context: "DateContext", index: int) -> bool:
    """As in "extubated on POD 1"."""
    return bool(_OF_ANOTHER_DAY.search(context.layout.words_before(context.span(index)[0])))


def _is_narrated(context: "DateContext", index: int) -> bool:
    """ "Extubated POD 1" is of another day, where "s/p colectomy, POD 2" is today's count."""
    return bool(_NARRATED.search(context.layout.words_before(context.span(index)[0])))


def postoperative_days(context: "DateContext") -> list[int]:
    """The postoperative days that can only be the note's own day."""
    if context.is_summary or not context.states(WRITTEN):
        return []
    layout = context.layout
    counts = [
        index
        for index, when in context.points.items()
        if when.reference is Reference.OPERATION
        and when.offset is not None
        and when.offset.unit is Unit.DAY
        and _A_NUMBERED_DAY.search(layout.folded, *context.span(index))
    ]
    said = [index for index in counts if _SAID_TO_BE_TODAY.search(layout.words_before(context.span(index)[0]))]

    def is_a_heading(index: int) -> bool:
        span = context.span(index)
        heads_the_note = index == counts[0] and span[0] < _HEAD_OF_NOTE and not said
        return (heads_the_note or bool(_NAMES_ITS_OPERATION.match(layout.words_after(span[1])))) and not (
            _is_narrated(context, index) or is_of_another_day(context, index) or is_a_plan(layout, span)
        )

    return [index for index in counts if index in said or is_a_heading(index)]
