"""Choose anchors in a case report, so that every day of the story chains back to the presentation."""

import re

from clintime.dates.case_reports.landmarks import landmarks_of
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
from clintime.dates.resolver.arithmetic import Setting
from clintime.dates.resolver.narrative import REACH
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.calendar_dates import anchor_for_calendar_fields
from clintime.dates.resolver.rules.choice import (
    counts_something_else,
    is_past_midnight,
    other_end_of_stay,
    written_beside,
)
from clintime.dates.resolver.rules.operation_days import birth, last_count, named_operation, operations_before, own_date
from clintime.dates.resolver.rules.word_overlap import content_words, sentence_words
from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN
from clintime.document.patterns import compiled
from clintime.time.minutes import DAY, MONTH, WEEK

_OUR_CASE = r"\b(?:(?:our|this|the|present) (?:patient|case)|we (?:report|present|describe))\b"
_ONSET = r"\b(?:illness|symptoms?|fever|disease)\b|^(?:the )?onset(?! of)"
_ITS_START = r"\b(?:initia|first|start|onset|diagnos|commenc|begin|introduc|icu|event|episode|injur|accident|ingest)"
_ITS_END = r"\b(?:complet|end|stop|discontinu|cessation|withdraw|last|finish)"
_ANY_TREATMENT = r"\b(?:therapy|treatment|antibiotic|antimicrobial)"
_READMITTED = r"\b(?:re-?(?:admitted|hospitali[sz]ed)|admitted again|again admitted)\b"
_WITHIN_THE_STAY = r"readmitted|[a-z]+ to (?:[a-z]+ ){0,3}(?:icu|intensive)"
_PERFORMED = r"\b(?:underwent|performed|undertaken|carried out)\b"
_AFTER_AN_ABBREVIATION = re.compile(r"\s+\w+[\s-]+[A-Z]{2,5}\b")
_CUE_LENGTH = 60


def choose_in_a_case(resolution: Resolution, node: Node) -> Choice | None:
    context = resolution.context
    if isinstance(node, Operation):
        return _date_operation(resolution, node)
    if _is_about_others(context, node):
        return None
    if context.points[node].names_calendar_fields:
        return anchor_for_calendar_fields(resolution, node)
    anchor = _for_an_offset(resolution, node)
    if anchor is None:
        return None
    if _is_the_presentation(resolution, node, anchor):
        return Choice(ADMISSION, Setting(is_today=True))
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
            return None if counts_something_else(context, index) else _anchor_for_a_bare_day(resolution, index)
        case Reference.ADMISSION:
            return _start_of_the_stay(resolution, index) if when.ordinal else ADMISSION
        case Reference.DISCHARGE:
            return _end_of_the_stay(resolution, index)
        case Reference.BIRTH:
            return birth(resolution, context.span(index)[0])
        case Reference.NOW if WRITTEN in context.given and not context.states(ADMISSION):
            return WRITTEN
    beside = written_beside(context, index)
    return _for_a_step(resolution, index) if beside is None else beside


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
        return _for_a_follow_up(resolution, index, minutes)
    if when.reference is Reference.OPERATION or (when.reference is Reference.EVENT and names_an_operation(when.cue)):
        return _for_a_postoperative_day(resolution, index)
    if when.reference is Reference.EVENT:
        return _for_a_named_event(resolution, index)
    if minutes > 0 and when.cue and context.expressions[index].meaning.is_duration:
        return _start_of_a_course(resolution, index, minutes)
    if minutes >= 0:
        return day_or_operation_reached(resolution, start)
    day = day_reached(resolution, start)
    if when.reference is Reference.NOW and (resolution.elapsed(day) or 0) < MONTH:
        return ADMISSION
    is_beside = day in context.points_in_sentence(start) and when.reference is not Reference.NOW
    # In a history, "two days earlier" is earlier than the presentation, not than the last look back.
    return ADMISSION if looks_back(resolution, day) and not (is_beside and resolution.moment(day)) else day


def _anchor_for_a_bare_day(resolution: Resolution, index: int) -> Anchor:
    """ "Day 3" is a hospital day, unless that is long past and the report has been counting from an operation."""
    context, counted = resolution.context, last_count(resolution, index)
    offset = context.points[index].offset
    reached = resolution.elapsed(day_reached(resolution, context.span(index)[0])) or 0
    is_past = offset is not None and offset.minutes < reached
    return (
        resolution.choices[counted].anchor if counted is not None and is_past else _start_of_the_stay(resolution, index)
    )


def _start_of_the_stay(resolution: Resolution, index: int) -> Anchor:
    """What a hospital day counts from: a readmission, if that came later than the count could reach."""
    context = resolution.context
    start, offset = context.span(index)[0], context.points[index].offset
    for place, _ in context.places(compiled(_READMITTED), max(start - REACH, 0), start)[-1:]:
        day = day_reached(resolution, min(context.layout.sentence(place)[1] - 1, start))
        if offset and 0 <= offset.minutes < (resolution.elapsed(day) or 0):
            return day
    return ADMISSION


def _end_of_the_stay(resolution: Resolution, index: int) -> Anchor:
    """ "Two days after discharge", told before the last discharge is, counts from an earlier one."""
    context = resolution.context
    stated, offset, start = context.roles.get(DISCHARGE), context.points[index].offset, context.span(index)[0]
    is_told_later = stated is not None and context.span(stated)[0] > context.layout.sentence(start)[1]
    return day_reached(resolution, start) if is_told_later and offset and offset.number > 0 else DISCHARGE


def _is_the_presentation(resolution: Resolution, index: int, anchor: Anchor) -> bool:
    """ "Five days later he was admitted" cannot lie after the admission that it tells of."""
    context = resolution.context
    when, (start, end) = context.points[index], context.span(index)
    landmarks = landmarks_of(context)
    arrival = landmarks.arrivals.get(part) if (part := landmarks.outline.part(start)) else None
    if (
        arrival is None
        or not end <= arrival < context.layout.sentence(start)[1]
        or when.reference is not Reference.THEN
    ):
        return False
    since = resolution.elapsed(anchor)
    is_later = (
        since is not None and when.offset is not None and when.offset.number > 0 and since + when.offset.minutes > DAY
    )
    return is_later and not compiled(_WITHIN_THE_STAY).match(context.layout.folded, arrival)


def _earlier_operations(resolution: Resolution, index: int) -> list[Operation]:
    """Those of the present illness, if there are any."""
    settled = [
        found
        for found in operations_before(resolution.context, resolution.context.span(index)[0])
        if found in resolution.choices and not resolution.depends_on(found, index)
    ]
    return [found for found in settled if not looks_back(resolution, found)] or settled


def _main_operation(operations: list[Operation]) -> Operation | None:
    """The last that was done; else the first that is spoken of, since later mentions refer back to it."""
    surgeries = [found for found in operations if found.kind != "procedure"]
    return next((found for found in reversed(surgeries) if found.happens), next(iter(surgeries), None))


def _for_a_postoperative_day(resolution: Resolution, index: int) -> Anchor:
    context = resolution.context
    when, (start, end) = context.points[index], context.span(index)
    operations = _earlier_operations(resolution, index)
    done = [found for found in operations if found.happens] or operations
    if when.cue and done and (named := named_operation(context, done, when.cue)):
        return named
    counted = last_count(resolution, index)
    so_far = None if counted is None else context.points[counted].offset
    main = _main_operation(operations)
    if counted is not None and so_far and when.offset and when.offset.minutes > so_far.minutes:
        earlier = resolution.choices[counted].anchor
        if not looks_back(resolution, earlier) or not main or looks_back(resolution, main):
            return earlier
    if main or when.cue == "transplant":
        # With no operation, "day +4" is a hospital day.
        return main or ADMISSION
    if when.offset and when.offset.number < 0 and (ahead := context.operations_between(end, end + REACH)):
        return ahead[0]
    # No list of operations is complete, so the last thing that "was performed" stands in.
    layout = context.layout
    performed = list(compiled(_PERFORMED).finditer(layout.folded, max(start - REACH, 0), layout.sentence(start)[0]))
    return day_or_operation_reached(resolution, layout.sentence(performed[-1].start())[1] - 1 if performed else start)


def _for_a_follow_up(resolution: Resolution, index: int, minutes: int) -> Anchor:
    """It counts from the operation, else from the discharge; a check within weeks may still be in the stay."""
    operation = _main_operation(_earlier_operations(resolution, index))
    if operation and not looks_back(resolution, operation):
        return operation
    has_left = day_reached(resolution, resolution.context.span(index)[0]) == DISCHARGE
    return DISCHARGE if has_left or minutes >= 4 * WEEK else ADMISSION


def _for_a_named_event(resolution: Resolution, index: int) -> Anchor:
    """ "Six days after chemotherapy": the day on which the story told of it."""
    context = resolution.context
    when, (start, end) = context.points[index], context.span(index)
    is_from_its_start = when.ordinal or bool(compiled(_ITS_START).search(when.cue))
    if compiled(_ONSET).search(when.cue):
        return ADMISSION if (onset := _onset(resolution, start)) is None else onset
    if compiled(_ITS_END).search(when.cue):
        return day_or_operation_reached(resolution, start)
    if (place := _earlier_mention(context, when.cue, start, is_from_its_start)) is not None:
        return day_or_operation_reached(resolution, place)
    if (
        _AFTER_AN_ABBREVIATION.match(context.layout.text, end)
        and (counted := last_count(resolution, index)) is not None
    ):
        return resolution.choices[counted].anchor
    is_ahead = when.offset is not None and when.offset.number >= 0
    return day_or_operation_reached(resolution, start) if is_ahead and not is_from_its_start else ADMISSION


def _start_of_a_course(resolution: Resolution, index: int, minutes: int) -> Anchor:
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
