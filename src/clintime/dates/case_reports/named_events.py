"""In a case report, the day that "six days after chemotherapy" and "after two weeks of therapy" count from."""

import re

from clintime.dates.case_reports.landmarks import landmarks_of
from clintime.dates.case_reports.position import (
    day_or_operation_reached,
    day_reached,
    looks_back,
)
from clintime.dates.context import Anchor, DateContext
from clintime.dates.grammar.forms import Reference
from clintime.dates.resolver.narrative import REACH
from clintime.dates.resolver.resolution import Resolution
from clintime.dates.resolver.rules.operation_days import last_count
from clintime.dates.resolver.rules.word_overlap import content_words, sentence_words
from clintime.document.note import ADMISSION
from clintime.document.patterns import compiled
from clintime.time.minutes import DAY, WEEK

_ONSET = r"\b(?:illness|symptoms?|fever|disease)\b|^(?:the )?onset(?! of)"
_ITS_START = r"\b(?:initia|first|start|onset|diagnos|commenc|begin|introduc|icu|event|episode|injur|accident|ingest)"
_ITS_END = r"\b(?:complet|end|stop|discontinu|cessation|withdraw|last|finish)"
_ANY_TREATMENT = r"\b(?:therapy|treatment|antibiotic|antimicrobial)"
_OF_THIS_STAY = r"(?:(?:the|his|her) )?(?:[a-z]+ of (?:the )?)?(?:diagnosis|treatment|(?:chemo)?therapy)\b"
_AFTER_AN_ABBREVIATION = re.compile(r"\s+\w+[\s-]+[A-Z]{2,5}\b")


def for_a_named_event(resolution: Resolution, index: int) -> Anchor:
    """ "Six days after chemotherapy": the day on which the story told of it."""
    context = resolution.context
    when, (start, end) = context.points[index], context.span(index)
    is_from_its_start = when.ordinal or bool(compiled(_ITS_START).search(when.cue))
    if compiled(_ONSET).search(when.cue):
        return ADMISSION if (onset := _onset(resolution, start)) is None else onset
    if compiled(_ITS_END).search(when.cue):
        return day_or_operation_reached(resolution, start)
    if (counted := _counted_from_the_same(resolution, index)) is not None:
        return resolution.choices[counted].anchor
    if (place := _earlier_mention(context, when.cue, start, is_from_its_start)) is not None:
        day = day_or_operation_reached(resolution, place)
        # Once the patient has arrived, "after diagnosis" is not after that of an old illness.
        is_old = (resolution.elapsed(day) or 0) < -WEEK and not looks_back(resolution, day_reached(resolution, start))
        return ADMISSION if is_old and compiled(_OF_THIS_STAY).match(when.cue) else day
    if (
        _AFTER_AN_ABBREVIATION.match(context.layout.text, end)
        and (counted := last_count(resolution, index)) is not None
    ):
        return resolution.choices[counted].anchor
    is_ahead = when.offset is not None and when.offset.number >= 0
    return day_or_operation_reached(resolution, start) if is_ahead and not is_from_its_start else ADMISSION


def _counted_from_the_same(resolution: Resolution, index: int) -> int | None:
    """ "Day 1 after insertion" is no new insertion for "day 2 after insertion" to count from."""
    context, start = resolution.context, resolution.context.span(index)[0]
    words, offset = _named(context, index), context.points[index].offset
    for other in reversed(context.points_between(max(start - REACH // 2, 0), start)):
        so_far = context.points[other].offset
        is_counted = other in resolution.choices and context.points[other].reference is Reference.EVENT
        if (
            is_counted
            and offset
            and so_far
            and 0 <= so_far.minutes <= offset.minutes
            and words & _named(context, other)
        ):
            return other
    return None


def _named(context: DateContext, index: int) -> frozenset[str]:
    return content_words(" ".join(context.points[index].cue.split()[:2]))


def start_of_a_course(resolution: Resolution, index: int, minutes: int) -> Anchor:
    """ "After two weeks of therapy" counts from its start, unless the story is already further on than that."""
    context = resolution.context
    cue, start = context.points[index].cue, context.span(index)[0]
    reached, place = (
        day_or_operation_reached(resolution, start),
        _earlier_mention(context, " ".join(cue.split()[:2]), start, False),
    )
    if place is not None:
        began = day_or_operation_reached(resolution, place)
    else:
        began = ADMISSION if compiled(_ANY_TREATMENT).search(cue) else reached
    is_passed = (resolution.elapsed(began) or 0) + minutes <= (resolution.elapsed(reached) or 0)
    return reached if is_passed or looks_back(resolution, began) else began


def _onset(resolution: Resolution, offset: int) -> int | None:
    """The first look back that is short enough to be the present illness."""
    for index in resolution.context.points_between(max(offset - 2 * REACH, 0), offset):
        if index not in resolution.context.unrelated and -90 * DAY <= (resolution.elapsed(index) or 0) < 0:
            return index
    return None


def _earlier_mention(context: DateContext, cue: str, offset: int, is_first: bool) -> int | None:
    """The end of the earlier sentence that shares most words with the cue: the first of them, or the last."""
    layout, outline = context.layout, landmarks_of(context).outline
    words = content_words(" ".join(cue.split()[:4]))
    places, start = [], layout.sentence(offset)[0]
    while words and start > max(offset - 2 * REACH, 0):
        if outline.tells(start - 1) and (shared := len(words & sentence_words(layout, start - 1))):
            places.append((shared, start - 1))
        start = layout.sentence(start - 1)[0]
    side = -1 if is_first else 1
    return max(places, key=lambda place: (place[0], side * place[1]))[1] if places else None
