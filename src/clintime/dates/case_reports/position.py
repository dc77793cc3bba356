"""Follow a case report, which moves on from the presentation and seldom has a calendar to check against."""

from clintime.dates.case_reports.landmarks import landmarks_of
from clintime.dates.context import Anchor, DateContext
from clintime.dates.operations import Operation
from clintime.dates.resolver.narrative import REACH
from clintime.dates.resolver.resolution import Resolution
from clintime.document.note import ADMISSION, DISCHARGE
from clintime.document.patterns import compiled
from clintime.time.minutes import DAY
from clintime.time.moment import Precision

_LOOK_BACK = 24
_LOOK_BACK_SENTENCES = 3
"""Before the patient arrives, "six months earlier" dates this many of the sentences that follow it."""
_WENT_HOME = (
    r"\b(?:(?:was|were|being|and|then|[a-z]+ly) discharged|(?:after|following) (?:his |her )?discharge|went home)\b"
)


def day_reached(resolution: Resolution, offset: int) -> Anchor:
    """The narrative position: the day that the report has reached at this offset."""
    context, layout = resolution.context, resolution.context.layout
    part = landmarks_of(context).outline.part(offset)
    if part is None:
        return ADMISSION
    arrival = landmarks_of(context).arrivals.get(part)
    has_arrived = arrival is not None and arrival < offset
    since = layout.sentence(arrival)[0] if arrival is not None and has_arrived else part[0]
    latest: Anchor = ADMISSION
    for index in reversed(context.points_between(since, offset)[-_LOOK_BACK:]):
        if _moves_the_narrative(resolution, index, offset, arrival):
            latest, since = as_presentation(resolution, index), layout.sentence(context.span(index)[0])[1]
            break
    is_past = (resolution.elapsed(latest) or 0) < 0
    went_home = context.places(compiled(_WENT_HOME), max(since, offset - REACH), layout.sentence(offset)[0])
    if went_home and not is_past and (resolution.mention_of(DISCHARGE) is None or DISCHARGE in context.given):
        return DISCHARGE
    return latest


def day_or_operation_reached(resolution: Resolution, offset: int) -> Anchor:
    """The same day, but named by an operation that was done on it, which a timeline can then place."""
    day = day_reached(resolution, offset)
    for operation in reversed(resolution.context.operations_between(max(offset - REACH, 0), offset)):
        choice = resolution.choices.get(operation)
        if operation.happens and choice and choice.anchor == day and not isinstance(day, int):
            return operation
    return day


def as_presentation(resolution: Resolution, index: int) -> Anchor:
    """ "In March 2019 she was admitted" is too coarse to count days from, where the admission is not."""
    context, moment = resolution.context, resolution.moment(index)
    if not moment or moment.has_day or not context.points[index].is_absolute:
        return index
    presented = resolution.moment(ADMISSION) or resolution.moment(context.presentation)
    is_as_fine = presented and moment.precision >= min(presented.precision, Precision.MONTH)
    return ADMISSION if presented and is_as_fine and not moment.order(presented) else index


def is_a_day_of_the_case(context: DateContext, index: int) -> bool:
    """Not a citation's or a caption's date, nor how long something has lasted."""
    when = context.points[index]
    has_lasted = context.expressions[index].meaning.is_duration and when.offset is not None and when.offset.number < 0
    return index not in context.unrelated and not when.is_vague and not has_lasted


def looks_back(resolution: Resolution, anchor: Anchor) -> bool:
    """Whether it lies before the presentation, or steps back in time as "two days earlier" does."""
    if isinstance(anchor, str):
        return False
    elapsed, moment = resolution.elapsed(anchor), resolution.moment(anchor)
    if isinstance(anchor, Operation):
        return anchor.is_history or (elapsed or 0) < -DAY
    offset = resolution.context.points[anchor].offset
    if offset and offset.number < 0:
        return True
    return elapsed < 0 if elapsed is not None else moment is not None and not moment.has_day


def _moves_the_narrative(resolution: Resolution, index: int, offset: int, arrival: int | None) -> bool:
    context, layout = resolution.context, resolution.context.layout
    start, choice = context.span(index)[0], resolution.choices.get(index)
    if not is_a_day_of_the_case(context, index) or not (choice or context.points[index].is_absolute):
        return False
    if choice and isinstance(choice.anchor, int) and context.span(choice.anchor)[0] >= offset:
        return False
    sentences = layout.sentence_number(offset) - layout.sentence_number(start)
    is_in_a_table = layout.text.count("\t", *layout.sentence(start)) > 1
    is_on_no_calendar = context.points[index].names_calendar_fields and resolution.moment(index) is None
    if (sentences and is_in_a_table) or is_on_no_calendar:
        return False
    if arrival is None or offset <= arrival:
        return sentences <= _LOOK_BACK_SENTENCES or not looks_back(resolution, index)
    if layout.sentence_number(start) == layout.sentence_number(arrival):
        return not looks_back(resolution, index) and (start > arrival or resolution.moment(index) is not None)
    if not sentences or not looks_back(resolution, index):
        return True
    # "Five days before admission" also dates the next sentence, unless the stay is already under way.
    earlier = context.points_between(arrival, start)[-_LOOK_BACK:]
    return sentences == 1 and not any((resolution.elapsed(other) or 0) >= DAY for other in earlier)
