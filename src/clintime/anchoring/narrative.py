"""Follow the story: which day is "now", and which day is being told."""

import re

from clintime.anchoring.document import Anchor, Document
from clintime.anchoring.resolution import Resolution
from clintime.anchoring.tense import Tense
from clintime.expressions.forms import Reference
from clintime.notes.layout import Phase
from clintime.notes.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN
from clintime.time.minutes import DAY

_ARRIVES = re.compile(
    r"(?<!prior to )(?<!before )\b(?:admitted|(?:on|at|upon|after|following) (?:admission|arrival|presentation)|presented|presents|arrived|brought (?:in|to)"
    r"|came (?:in|to)|in (?:the|our) (?:ed|er|emergency))\b"
)
_LEAVES = re.compile(
    r"\b(?:(?:was|being) discharged|(?:at|on|by|upon) (?:discharge|d/c)|went home|discharged (?:home|to))\b"
)
_REACH = 4000
_LOOK_BACK = 12


def first_day(document: Document) -> str:
    """Where the story starts from."""
    is_one_day = not document.is_summary and not document.is_story and not document.states(ADMISSION)
    return WRITTEN if is_one_day else ADMISSION


def last_day(document: Document) -> str:
    """Where plans start from."""
    if document.is_summary:
        return WRITTEN if document.states(WRITTEN) and not document.states(DISCHARGE) else DISCHARGE
    return ADMISSION if document.is_story else WRITTEN


def now(resolution: Resolution, index: int) -> str:
    """The day that "today", "ago" and "in two weeks" count from."""
    document = resolution.document
    written, discharged = resolution.moment(WRITTEN), resolution.moment(DISCHARGE)
    if not document.is_summary:
        return last_day(document)
    when, phase = document.points[index], document.phase(index)
    direction = when.offset.number if when.offset else when.direction or 0
    if written and discharged and written.point - discharged.point > 7 * DAY and phase is not Phase.COURSE:
        return WRITTEN
    if phase in (Phase.HISTORY, Phase.BACKGROUND) and direction <= 0:
        return ADMISSION
    is_long_ago = direction < 0 and (when.offset is None or when.offset.minutes < -DAY)
    is_early = document.span(index)[0] < len(document.layout.text) * (0.6 if is_long_ago else 0.3)
    if phase in (Phase.OPENING, Phase.PROCEDURES, Phase.EXAMINATION) and direction <= 0 and is_early:
        return (
            ADMISSION
            if direction < 0 or not _LEAVES.search(document.layout.words_before(document.span(index)[0]))
            else last_day(document)
        )
    return ADMISSION if is_long_ago and when.offset and when.offset.minutes < -21 * DAY else last_day(document)


def in_stay(resolution: Resolution, node: Anchor, days_before: int = 0) -> bool | None:
    """None when the dates needed to tell are missing."""
    moment, first = resolution.moment(node), resolution.moment(ADMISSION)
    if not moment or not first:
        return None
    last = resolution.moment(DISCHARGE) or resolution.moment(WRITTEN)
    return (
        moment.has_day
        and moment.day.point >= first.day.point - days_before * DAY
        and (not last or moment.order(last) <= 0)
    )


def earlier_dates(resolution: Resolution, offset: int) -> list[int]:
    """The dates that the story could still be on, nearest first."""
    document = resolution.document
    asides = {document.roles.get(BIRTH)} | {
        index for role, index in document.roles.items() if role != ADMISSION and _is_in_header(document, index)
    }
    return [
        index
        for index in reversed(document.points_between(max(offset - _REACH, 0), offset)[-_LOOK_BACK:])
        if index not in asides and (document.points[index].is_absolute or index in resolution.choices)
    ]


def _is_in_header(document: Document, index: int) -> bool:
    return document.phase(index) is Phase.OPENING and document.span(index)[0] < 400


def focus(resolution: Resolution, offset: int, needs_a_day: bool = True, looks_ahead: bool = False) -> Anchor:
    """The day being told at this place: the last date or landmark, unless the section starts afresh."""
    document, layout = resolution.document, resolution.document.layout
    section = layout.section(offset)
    default: Anchor = last_day(document) if section.phase in (Phase.PLAN, Phase.DISCHARGE) else first_day(document)
    if not document.is_summary and document.states(WRITTEN):
        default = WRITTEN
    latest, since = default, section.start
    for index in earlier_dates(resolution, offset):
        start, end = document.span(index)
        if start < section.start:
            break
        if not _is_an_aside(resolution, index, offset, needs_a_day, looks_ahead):
            latest, since = index, layout.sentence(start)[1]
            break
    landmark = _last_landmark(resolution, max(since, offset - _REACH), offset)
    return latest if landmark is None else landmark


def _is_an_aside(resolution: Resolution, index: int, offset: int, needs_a_day: bool, looks_ahead: bool) -> bool:
    """Whether the story mentions this date without moving to it."""
    document, layout = resolution.document, resolution.document.layout
    start, when, moment = document.span(index)[0], document.points[index], resolution.moment(index)
    distance = layout.sentence_number(offset) - layout.sentence_number(start)
    is_coarse = (
        not moment.has_day
        if moment
        else not when.names_a_day and when.clock is None and not (when.offset and when.offset.is_clock)
    )
    if is_coarse and not when.is_masked and needs_a_day:
        return distance > 0
    if distance == 0:
        return False
    is_a_plan = when.reference is Reference.NOW and bool(when.offset and when.offset.number > 0)
    return (is_a_plan and not looks_ahead) or (
        document.phase(index) is Phase.COURSE
        and in_stay(resolution, index) is False
        and document.tense(index) is Tense.FUTURE
    )


def _last_landmark(resolution: Resolution, start: int, end: int) -> Anchor | None:
    document = resolution.document
    folded = document.layout.folded
    marks: list[tuple[int, Anchor]] = [
        (found.start(), first_day(document)) for found in _ARRIVES.finditer(folded, start, end)
    ]
    if document.is_summary:
        marks += [
            (found.start(), DISCHARGE) for found in _LEAVES.finditer(folded, start, document.layout.sentence(end)[0])
        ]
    marks += [
        (operation.span[0], operation)
        for operation in document.operations_between(start, end)
        if operation.happens and operation in resolution.choices
    ]
    return max(marks, key=lambda mark: mark[0])[1] if marks else None
