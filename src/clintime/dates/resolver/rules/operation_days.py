"""Rules that date each operation, and say which one a postoperative day counts from."""

import re

from clintime.dates.context import Anchor, DateContext
from clintime.dates.grammar.forms import Reference
from clintime.dates.note_dates.fields import field_role
from clintime.dates.operations import Operation
from clintime.dates.resolver.arithmetic import order
from clintime.dates.resolver.narrative import first_day, in_stay, is_given_a_recent_birth, narrative_position
from clintime.dates.resolver.resolution import Choice, Resolution
from clintime.dates.resolver.rules.word_overlap import content_words, sentence_words
from clintime.dates.todays_counts import is_of_another_day
from clintime.document.layout import Phase
from clintime.document.note import ADMISSION, BIRTH, DISCHARGE, NOTE_DATES, WRITTEN
from clintime.time.amount import Amount, Unit
from clintime.time.minutes import DAY
from clintime.time.moment import Precision

OPERATION_REACH = 12_000
_MOST_OPERATIONS, _MOST_COUNTS = 12, 24
_ORDINALS = {
    "first": 0,
    "index": 0,
    "initial": 0,
    "original": 0,
    "second": 1,
    "third": 2,
    "last": -1,
    "repeat": -1,
    "re": -1,
}
_NEWBORN_AGE = 120 * DAY
_NEW_CLAUSE = re.compile(r";|\band\b|\bthen\b|\bbut\b")
_GOES_HOME = re.compile(r"\b(?:discharged|home|for discharge)\b")


def operations_before(context: DateContext, offset: int) -> list[Operation]:
    return context.operations_between(max(offset - OPERATION_REACH, 0), offset)[-_MOST_OPERATIONS:]


def own_date(context: DateContext, operation: Operation) -> int | None:
    """The date in the operation's own sentence, other than one that counts from it."""
    if operation not in context.own_dates:
        context.own_dates[operation] = _nearest_date(context, operation)
    return context.own_dates[operation]


def _nearest_date(context: DateContext, operation: Operation) -> int | None:
    start, end = operation.span

    def distance(index: int) -> int:
        first, last = context.span(index)
        gap = context.layout.folded[min(last, end) : max(first, start)]
        # "Admitted on 3/4 and had surgery on 3/6": a conjunction or semicolon starts another clause.
        # A capital on a new line, or one of the note's own dates just before, is the end of a header.
        return (
            len(gap)
            + 60 * len(_NEW_CLAUSE.findall(gap))
            + 60 * gap.count("\n") * (first < start and context.layout.text[start].isupper())
            + 40 * (first < start and index in context.roles.values())
            + 40 * (context.points[index].clock is not None and not context.points[index].names_a_day)
        )

    dates = [
        index
        for index in context.points_in_sentence(start)
        if not _counts_from(context, index, operation) and not _is_a_field(context, index)
    ]
    return min(dates, key=distance, default=None)


def _is_a_field(context: DateContext, index: int) -> bool:
    """A header's "Discharge Date: 3/21" has no full stop, and so shares a sentence with the line below it."""
    return context.points[index].day is not None and field_role(context.layout, context.span(index)[0]) in NOTE_DATES


def _counts_from(context: DateContext, index: int, operation: Operation) -> bool:
    when, (start, end) = context.points[index], context.span(index)
    if when.reference is Reference.BIRTH:
        return operation.kind == "delivery"
    if (
        when.reference in (Reference.OPERATION, Reference.EVENT)
        and start <= operation.span[0] < end + 30
        and not operation.happens
    ):
        return True
    if when.reference is not Reference.OPERATION:
        return False
    # "On POD 3 he went back to theatre" dates this operation by an earlier one.
    has_earlier = any(not other.is_history for other in operations_before(context, context.layout.sentence(start)[0]))
    return not (operation.happens and has_earlier)


def date_operation(resolution: Resolution, operation: Operation) -> Choice | None:
    context = resolution.context
    if (own := own_date(context, operation)) is not None:
        return Choice(own)
    if operation.is_history:
        return None
    if operation.kind == "delivery" and context.is_newborn:
        return Choice(birth(resolution, operation.span[0], operation))
    if listed := dated_elsewhere(resolution, operation):
        return Choice(listed)
    if pinned := pinned_by_its_days(resolution, operation):
        return pinned
    if not context.states(ADMISSION) and (day := listed_date(context)) is not None:
        return Choice(day)
    position = narrative_position(resolution, operation.span[0])
    return Choice(
        position if in_stay(resolution, position) is not False and position != DISCHARGE else first_day(context)
    )


def dated_elsewhere(resolution: Resolution, operation: Operation) -> Operation | None:
    """The earlier, dated mention of the same operation, such as its line under "Procedures"."""
    context = resolution.context
    earlier = [
        other
        for other in operations_before(context, operation.span[0])
        if other in resolution.choices
        and not other.is_history
        and in_stay(resolution, other) is not False
        and own_date(context, other) is not None
    ]
    words = sentence_words(context.layout, operation.span[0])
    shared = {other: len(words & sentence_words(context.layout, other.span[0])) for other in earlier}
    best = max(reversed(earlier), key=shared.__getitem__, default=None)
    if best and shared[best] and (context.phase(best) is Phase.PROCEDURES or not operation.is_repeat):
        return best
    listed = [other for other in earlier if context.phase(other) is Phase.PROCEDURES]
    if listed and operation.happens:
        return listed[min(operation.is_repeat, len(listed) - 1)]
    return earlier[-1] if earlier and not operation.happens else None


def listed_date(context: DateContext) -> int | None:
    """The date of the first operation under "Procedures", which dictation may put after the course."""
    for operation in context.operations:
        if context.phase(operation) is Phase.PROCEDURES and operation.kind != "procedure" and not operation.is_history:
            dates = context.points_in_sentence(operation.span[0])
            return next((index for index in dates if context.points[index].year and context.points[index].day), None)
    return None


def pinned_by_its_days(resolution: Resolution, operation: Operation) -> Choice | None:
    """ "Discharged on POD 4" and "POD 2 (3/5/19)" give the day of an operation that has no date."""
    context, layout = resolution.context, resolution.context.layout
    start = operation.span[0]
    later = [
        other
        for other in context.operations_between(start + 1, start + OPERATION_REACH)
        if other.happens and other.is_repeat
    ]
    for index in context.points_between(
        max(layout.sentence(start)[0], start - 60), later[0].span[0] if later else start + OPERATION_REACH
    ):
        when, span = context.points[index], context.span(index)
        if when.reference is not Reference.OPERATION or not when.offset or when.offset.unit is not Unit.DAY:
            continue
        back = when.offset.times(-1)
        for other in (index - 1, index + 1):
            if other in context.points and context.points[other].day is not None:
                gap = layout.folded[min(span[1], context.span(other)[1]) : max(span[0], context.span(other)[0])]
                if re.fullmatch(r"\s*(?:[,(]|,? which was)\s*", gap):
                    return Choice(other, shift=back)
        is_alone = len(context.points_in_sentence(span[0])) == 1
        if (
            is_alone
            and context.is_summary
            and resolution.moment(DISCHARGE)
            and _GOES_HOME.search(layout.folded, *layout.sentence(span[0]))
        ):
            return Choice(DISCHARGE, shift=back)
        if is_todays_count(context, index):
            return Choice(WRITTEN, shift=back)
    return None


def is_todays_count(context: DateContext, index: int) -> bool:
    """A progress note's bare "POD 4" says what today is."""
    return not context.is_summary and context.states(WRITTEN) and not is_of_another_day(context, index)


def birth(resolution: Resolution, offset: int, other_than: Operation | None = None) -> Anchor:
    """The given or stated date of birth, else the delivery, else the admission, as i2b2 has it."""
    context = resolution.context
    if context.born and is_given_a_recent_birth(resolution):
        # The text may add the clock time, which hours of life need.
        deliveries = [found for found in operations_before(context, offset) if found.kind == "delivery"]
        mentions: list[Anchor] = [context.roles[BIRTH]] if BIRTH in context.roles else []
        for mention in (*mentions, *deliveries):
            moment = resolution.moment(mention)
            if mention != other_than and moment and moment.precision is Precision.MINUTE and moment.day == context.born:
                return mention
        return BIRTH
    born, admitted = resolution.moment(context.roles.get(BIRTH)), resolution.moment(first_day(context))
    if born and (not admitted or admitted.point - born.point < _NEWBORN_AGE):
        return context.roles[BIRTH]
    for found in context.operations_between(0, min(offset, OPERATION_REACH))[:_MOST_OPERATIONS]:
        if (
            found.kind == "delivery"
            and found != other_than
            and found in resolution.choices
            and own_date(context, found) is not None
        ):
            return found
    return ADMISSION


def counted_from(resolution: Resolution, index: int) -> Operation | None:
    """The operation that the cue names, else the last one of this stay that the text has mentioned."""
    context = resolution.context
    when, (start, end) = context.points[index], context.span(index)
    earlier = _earlier_operations(resolution, index)
    ahead = [
        found
        for found in context.operations_between(start, end + OPERATION_REACH)[:_MOST_OPERATIONS]
        if not found.is_history
    ]
    # "He had a colectomy and went home on POD 5": an operation is dated only once its sentence has been read.
    told = context.operations_between(context.layout.sentence(start)[0], start)
    if not earlier and told and not told[0].is_history and own_date(context, told[0]) != index:
        return told[0]
    if not earlier or (when.offset and when.offset.number < 0 and not resolution.moment(earlier[-1])):
        return next((found for found in ahead if found.happens), ahead[0] if ahead else None)
    if named := named_operation(context, earlier, when.cue):
        return named
    narrated = [found for found in earlier if context.phase(found) is not Phase.PROCEDURES]
    operation = narrated[-1] if narrated else earlier[0]
    operation = _still_counted_from(resolution, index, operation) or operation
    return earlier[0] if when.offset and _ends_after_discharge(resolution, operation, when.offset) else operation


def last_count(resolution: Resolution, index: int) -> int | None:
    """The last expression before this one that counts from an operation."""
    context, start = resolution.context, resolution.context.span(index)[0]
    for other in reversed(context.points_between(max(start - OPERATION_REACH, 0), start)[-_MOST_COUNTS:]):
        is_a_count = context.points[other].reference is Reference.OPERATION and other in resolution.choices
        if is_a_count and other not in context.unrelated:
            return other
    return None


def _still_counted_from(resolution: Resolution, index: int, operation: Operation) -> Operation | None:
    """After "back to theatre on POD 3", a count that goes on to "POD 5" has not restarted."""
    context, counted = resolution.context, last_count(resolution, index)
    if counted is None or not isinstance(earlier := resolution.choices[counted].anchor, Operation):
        return None
    own, so_far, returned = (
        context.points[index].offset,
        context.points[counted].offset,
        resolution.choices[operation],
    )
    is_dated_by_a_count = (
        isinstance(returned.anchor, int) and context.points[returned.anchor].reference is Reference.OPERATION
    )
    goes_on = own and so_far and own.unit is so_far.unit and own.number > so_far.number
    return earlier if goes_on and is_dated_by_a_count and not resolution.depends_on(earlier, index) else None


def _earlier_operations(resolution: Resolution, index: int) -> list[Operation]:
    """The operations before the mention, from the likeliest group that has any."""
    context = resolution.context
    settled = [
        found
        for found in operations_before(context, context.span(index)[0])
        if found in resolution.choices and not resolution.depends_on(found, index)
    ]
    if context.is_history(context.span(index)[0]) and context.phase(index) is not Phase.OPENING:
        current = settled
    else:
        current = [found for found in settled if not found.is_history and in_stay(resolution, found) is not False]
    for pool in (current, settled):
        done = [found for found in pool if found.happens or own_date(context, found) is not None]
        for group in ([found for found in done if found.kind != "procedure"], done):
            if group:
                return group
    return current[:1] or settled[-1:]


def named_operation(context: DateContext, operations: list[Operation], cue: str) -> Operation | None:
    for word in re.findall(r"[a-z]+", re.sub(r"\bre-?(?=op|ex|do)", "re ", cue))[:3]:
        if word in _ORDINALS:
            dated = [
                found for found in operations if own_date(context, found) is not None or found.is_repeat
            ] or operations
            return (
                operations[0]
                if word != "second" and not _ORDINALS[word]
                else dated[min(_ORDINALS[word], len(dated) - 1)]
            )
    if cue == "delivery":
        return next((found for found in operations if found.kind == "delivery"), None)
    words = content_words("transplant infusion infused sct" if cue == "transplant" else cue)
    return next(
        (found for found in reversed(operations) if words & sentence_words(context.layout, found.span[0])), None
    )


def _ends_after_discharge(resolution: Resolution, operation: Operation, offset: Amount) -> bool:
    moment, last = resolution.moment(operation), resolution.moment(DISCHARGE)
    return bool(moment and last and offset.unit is Unit.DAY and order(moment.shifted(offset), last) > 0)
