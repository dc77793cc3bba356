"""In a case report, the stay or operation that "day 3", "POD 2" and "at 1-year follow-up" count from."""

from clintime.dates.case_reports.position import (
    day_or_operation_reached,
    day_reached,
    looks_back,
)
from clintime.dates.context import Anchor
from clintime.dates.operations import Operation
from clintime.dates.resolver.narrative import REACH
from clintime.dates.resolver.resolution import Resolution
from clintime.dates.resolver.rules.operation_days import last_count, named_operation, operations_before
from clintime.document.note import ADMISSION, DISCHARGE
from clintime.document.patterns import compiled
from clintime.time.minutes import WEEK

_READMITTED = (
    r"\b(?:re-?(?:admitted|hospitali[sz]ed)|admitted again|again admitted"
    r"|(?:was|is) (?:admitted|hospitali[sz]ed)(?! (?:to|in|into) (?:[a-z]+ ){0,3}(?:[a-z]?icu|intensive|unit|ward)))\b"
)
_AFTERMATH = r"\b(?:post~-?~op|sutures|stitches|drains?\b|uneventful|discharged|extubated)"
_PERFORMED = r"\b(?:underwent|performed|undertaken|carried out)\b"


def for_a_bare_day(resolution: Resolution, index: int) -> Anchor:
    """ "Day 3" is a hospital day, unless that is long past or the report is telling of an operation's aftermath."""
    context, counted = resolution.context, last_count(resolution, index)
    if operation := _recovering_from(resolution, index):
        return operation
    offset = context.points[index].offset
    reached = resolution.elapsed(day_reached(resolution, context.span(index)[0])) or 0
    is_past = offset is not None and offset.minutes < reached
    return (
        resolution.choices[counted].anchor if counted is not None and is_past else start_of_the_stay(resolution, index)
    )


def _recovering_from(resolution: Resolution, index: int) -> Operation | None:
    """The operation in "the postoperative course was simple, and she left on day 4", if no hospital day came first."""
    context, start = resolution.context, resolution.context.span(index)[0]
    operation = _main_operation(_earlier_operations(resolution, index))
    if not operation or operation.kind != "surgery" or looks_back(resolution, operation):
        return None
    before = context.points_between(max(start - REACH, 0), context.layout.sentence(operation.span[0])[1])
    counts_hospital_days = any(context.points[other].ordinal for other in before)
    is_recovering = compiled(_AFTERMATH).search(context.layout.folded, operation.span[1], start)
    return operation if is_recovering and not counts_hospital_days else None


def start_of_the_stay(resolution: Resolution, index: int) -> Anchor:
    """What a hospital day counts from: a readmission, if that came later than the count could reach."""
    context = resolution.context
    start, offset = context.span(index)[0], context.points[index].offset
    for place, _ in context.places(compiled(_READMITTED), max(start - REACH, 0), start)[-1:]:
        day = day_reached(resolution, min(context.layout.sentence(place)[1] - 1, start))
        if offset and 0 <= offset.minutes < (resolution.elapsed(day) or 0):
            return day
    return ADMISSION


def end_of_the_stay(resolution: Resolution, index: int) -> Anchor:
    """ "Two days after discharge", told before the last discharge is, counts from an earlier one."""
    context = resolution.context
    stated, offset, start = context.roles.get(DISCHARGE), context.points[index].offset, context.span(index)[0]
    is_told_later = stated is not None and context.span(stated)[0] > context.layout.sentence(start)[1]
    return day_reached(resolution, start) if is_told_later and offset and offset.number > 0 else DISCHARGE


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


def for_a_postoperative_day(resolution: Resolution, index: int) -> Anchor:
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


def for_a_follow_up(resolution: Resolution, index: int, minutes: int) -> Anchor:
    """It counts from the operation, else from the discharge; a check within weeks may still be in the stay."""
    operation = _main_operation(_earlier_operations(resolution, index))
    if operation and not looks_back(resolution, operation):
        return operation
    has_left = day_reached(resolution, resolution.context.span(index)[0]) == DISCHARGE
    return DISCHARGE if has_left or minutes >= 4 * WEEK else ADMISSION
