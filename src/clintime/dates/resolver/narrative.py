"""Follow a record's narrative: which day is "now", and which day the text has reached (its narrative position)."""

import re

from clintime.dates.context import SHORT_NOTE, Anchor, DateContext
from clintime.dates.grammar.forms import Reference
from clintime.dates.resolver.arithmetic import order
from clintime.dates.resolver.resolution import Resolution
from clintime.dates.tense import Tense
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, WRITTEN
from clintime.time.minutes import DAY, YEAR
from clintime.time.moment import Moment

ARRIVES = re.compile(
    r"\b(?=[abcfiopru])(?<!prior to )(?<!before )"
    r"(?:admitted|(?:on|at|upon|after|following) (?:admission|arrival|presentation)"
    r"|presented|presents"
    r"|arrived|brought (?:in|to|her|him)|came (?:in|to)|reached|in (?:the |our )?(?:ed|er|a&e|emergency))\b"
    r"(?![^.]{0,30}\b(?:outside|another|local|county|community|osh|referring)\b)"
)
LEAVES = re.compile(
    r"\b(?:(?:is|was|being) discharged|(?:at|on|by|upon) (?:discharge|d/c)|went home|discharged (?:home|to)|leaving"
    r"|going (?:out|home))\b"
)
BORN = re.compile(r"\b(?:born|delivered|delivery|svd|birth|apgars)\b")
REACH = 4000
"""How far back, in characters, an anchor is looked for."""
_LOOK_BACK = 12
_HEADER_LENGTH = 400


def first_day(context: DateContext) -> str:
    """Where the narrative starts from."""
    is_one_day = not context.is_summary and not context.starts_at_admission and not context.states(ADMISSION)
    return WRITTEN if is_one_day else ADMISSION


def last_day(context: DateContext) -> str:
    """Where plans start from."""
    if context.is_summary:
        return WRITTEN if context.states(WRITTEN) and not context.states(DISCHARGE) else DISCHARGE
    return ADMISSION if context.starts_at_admission else WRITTEN


def now(resolution: Resolution, offset: int, minutes_away: int) -> str:
    """The day that "today", "ago" and "in two weeks" count from, for words that point so far from it."""
    context = resolution.context
    if context.is_summary and context.knows_today:
        return ADMISSION if _is_in_the_admitting_doctors_words(context, offset) else WRITTEN
    if not context.is_summary or minutes_away > 0:
        return last_day(context)
    phase = context.layout.section(offset).phase
    written, discharged = resolution.moment(WRITTEN), resolution.moment(DISCHARGE)
    if written and discharged and written.point - discharged.point > 7 * DAY and phase is not Phase.COURSE:
        return WRITTEN
    if not context.is_history(offset) or offset > max(len(context.layout.text) * 0.6, SHORT_NOTE):
        is_early = offset < len(context.layout.text) / 2
        return ADMISSION if minutes_away < -21 * DAY or (phase is Phase.EXAMINATION and is_early) else last_day(context)
    # A letter opens in the present, where a titled history is in the admitting doctor's words.
    is_the_present = phase is Phase.OPENING and minutes_away == 0
    sentence = context.layout.folded[slice(*context.layout.sentence(offset))]
    return last_day(context) if is_the_present or LEAVES.search(sentence) else ADMISSION


def _is_in_the_admitting_doctors_words(context: DateContext, offset: int) -> bool:
    """A summary's history and first examination are copied from the admission note, with their "today"."""
    layout = context.layout
    phase, sentence = layout.section(offset).phase, layout.sentence(offset)
    if LEAVES.search(layout.folded, *sentence):
        return False
    if phase is Phase.EXAMINATION:
        return any(section.phase is Phase.COURSE for section in layout.sections) and offset < context.course_start
    return context.is_history(offset) and (phase is not Phase.OPENING or bool(context.places(ARRIVES, *sentence)))


def end_of_stay(resolution: Resolution) -> Moment | None:
    """The last day that the note can tell of. A progress note knows nothing of a discharge that is yet to come."""
    first, second = (DISCHARGE, WRITTEN) if resolution.context.is_summary else (WRITTEN, DISCHARGE)
    return resolution.moment(first) or resolution.moment(second)


def in_stay(resolution: Resolution, node: Anchor) -> bool | None:
    """None when the dates needed to tell are missing."""
    moment, first = resolution.moment(node), resolution.moment(ADMISSION)
    if not moment or not first:
        return None
    last = end_of_stay(resolution)
    return moment.has_day and order(moment, first) >= 0 and (not last or order(moment, last) <= 0)


def earlier_dates(resolution: Resolution, offset: int) -> list[int]:
    """The dates that the narrative could still be on, nearest first."""
    context = resolution.context
    fields = {
        index
        for role, index in context.roles.items()
        if role == BIRTH
        or (role != ADMISSION and context.phase(index) is Phase.OPENING and context.span(index)[0] < _HEADER_LENGTH)
    }
    return [
        index
        for index in reversed(context.points_between(max(offset - REACH, 0), offset)[-_LOOK_BACK:])
        if index not in fields
        and index not in context.unrelated
        and not context.points[index].is_vague
        and (context.points[index].is_absolute or index in resolution.choices)
    ]


def narrative_position(
    resolution: Resolution, offset: int, needs_a_day: bool = True, looks_ahead: bool = False
) -> Anchor:
    """The day being told at this place: the last date or landmark, unless the section starts afresh."""
    context, layout = resolution.context, resolution.context.layout
    section = layout.section(offset)
    is_at_the_end = section.phase in (Phase.PLAN, Phase.DISCHARGE) or not (
        context.is_summary or context.starts_at_admission
    )
    latest: Anchor = last_day(context) if is_at_the_end else first_day(context)
    since = section.start
    for index in earlier_dates(resolution, offset):
        start = context.span(index)[0]
        if start < section.start:
            break
        if not _is_an_aside(resolution, index, offset, needs_a_day, looks_ahead):
            latest, since = index, layout.sentence(start)[1]
            break
    landmark = _last_landmark(resolution, max(since, offset - REACH), offset)
    return latest if landmark is None else landmark


def is_nested(resolution: Resolution, index: int) -> bool:
    """Whether it only serves the expression before it, as in "the day after Christmas"."""
    outer = resolution.choices.get(index - 1)
    return (
        outer is not None
        and outer.anchor == index
        and resolution.context.points[index - 1].reference is Reference.EVENT
    )


def _is_an_aside(resolution: Resolution, index: int, offset: int, needs_a_day: bool, looks_ahead: bool) -> bool:
    """Whether the text mentions this date in passing, and the narrative does not move to it."""
    context, layout = resolution.context, resolution.context.layout
    start, when, moment = context.span(index)[0], context.points[index], resolution.moment(index)
    choice = resolution.choices.get(index)
    waits_for_this = choice is not None and isinstance(choice.anchor, int) and context.span(choice.anchor)[0] >= offset
    if waits_for_this or is_nested(resolution, index):
        return True
    if layout.sentence_number(offset) == layout.sentence_number(start):
        return False
    is_fine = (
        moment.has_day
        if moment
        else when.names_a_day or when.is_masked or when.clock is not None or bool(when.offset and when.offset.is_clock)
    )
    if not is_fine and needs_a_day:
        return True
    if in_stay(resolution, index) is False and not context.is_history(offset) and not looks_ahead:
        # A date outside the stay, in the middle of the course, is a look back or a plan. It holds for one sentence.
        return (
            context.is_history(start)
            or layout.sentence_number(offset) - layout.sentence_number(start) > 1
            or context.tense(index) is Tense.FUTURE
        )
    return when.reference is Reference.NOW and bool(when.offset and when.offset.number > 0) and not looks_ahead


def is_given_a_recent_birth(resolution: Resolution) -> bool:
    """Whether days of life can count from the given date of birth, which in a mother's note is not the baby's."""
    born, day = resolution.context.born, resolution.moment(ADMISSION) or resolution.moment(WRITTEN)
    return born is not None and (day is None or day.point - born.point < 2 * YEAR)


def _last_landmark(resolution: Resolution, start: int, end: int) -> Anchor | None:
    context = resolution.context
    marks: list[tuple[int, Anchor]] = [
        (place, first_day(context)) for place, _ in context.places(ARRIVES, start, end)[-1:]
    ]
    if context.is_summary and not context.is_history(end):
        marks += [(place, DISCHARGE) for place, _ in context.places(LEAVES, start, context.layout.sentence(end)[0])]
    marks += [
        (found.span[0], found)
        for found in context.operations_between(start, end)
        if found.happens and found in resolution.choices
    ]
    if context.is_newborn and (BIRTH in context.roles or is_given_a_recent_birth(resolution)):
        marks += [(place, context.roles.get(BIRTH, BIRTH)) for _, place in context.places(BORN, start, end)]
    return max(marks, key=lambda mark: mark[0])[1] if marks else None
