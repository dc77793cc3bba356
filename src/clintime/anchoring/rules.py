"""Choose each expression's anchor by rule."""

import re

from clintime.anchoring.arithmetic import Setting
from clintime.anchoring.document import Anchor
from clintime.anchoring.narrative import earlier_dates, first_day, focus, in_stay, last_day, now
from clintime.anchoring.operation_rules import birth, counted_from, date_operation
from clintime.anchoring.operations import Operation
from clintime.anchoring.resolution import Choice, Resolution
from clintime.anchoring.tense import Tense
from clintime.expressions.forms import Reference
from clintime.expressions.joining import day_beside
from clintime.notes.layout import Phase
from clintime.notes.note import ADMISSION, DISCHARGE
from clintime.time.minutes import DAY, HOUR
from clintime.time.moment import Precision

_CONNECTOR = re.compile(r"\s*(?:-|to|through|thru|until|and|or|&|,)\s*")
_NOT_THE_POINT = {
    "the",
    "his",
    "her",
    "their",
    "this",
    "that",
    "and",
    "she",
    "was",
    "with",
    "starting",
    "stopping",
    "for",
    "had",
    "onset",
    "first",
    "last",
}
_EVENING = 17 * HOUR


def choose_by_rule(resolution: Resolution, node: int | Operation) -> Choice | None:
    if isinstance(node, Operation):
        return date_operation(resolution, node)
    when = resolution.document.points[node]
    if when.month is not None or when.holiday:
        return _for_a_missing_year(resolution, node)
    if when.day is not None or when.weekday is not None:
        return _for_a_missing_month(resolution, node)
    anchor = _for_an_offset(resolution, node)
    return None if anchor is None else Choice(anchor, setting_for(resolution, node, anchor))


def setting_for(resolution: Resolution, index: int, anchor: Anchor) -> Setting:
    """How to complete the expression, should this be its anchor."""
    document = resolution.document
    when, tense = document.points[index], document.tense(index)
    if when.month is None and when.day is None and when.weekday is None and when.holiday is None:
        return Setting(at_night=_is_night(resolution, index, anchor))
    discharge = resolution.moment(DISCHARGE) or (resolution.moment(last_day(document)) if when.month else None)
    is_history = document.phase(index) in (Phase.HISTORY, Phase.BACKGROUND)
    if anchor == last_day(document):
        return Setting(tense if tense is not Tense.NEUTRAL or when.month else Tense.PAST)
    if isinstance(anchor, str):
        in_course = when.month or document.phase(index) is Phase.COURSE
        return Setting(Tense.PAST if is_history or tense is Tense.NEUTRAL else tense, discharge if in_course else None)
    if isinstance(anchor, int) and anchor > index:
        return Setting(Tense.PAST, resolution.moment(anchor))
    # The story moves forward from an earlier date, but not past the end of the stay.
    if in_stay(resolution, anchor) and tense is not Tense.FUTURE:
        return Setting(Tense.PAST, discharge) if discharge else Setting(Tense.FUTURE, resolution.moment(anchor))
    return Setting(Tense.FUTURE, resolution.moment(anchor))


def _is_night(resolution: Resolution, index: int, anchor: Anchor) -> bool:
    document = resolution.document
    if document.points[index].offset is not None or not isinstance(anchor, int):
        return False
    clock = document.points[anchor].clock
    return document.expressions[anchor].reading.mod == "END" or (clock is not None and clock >= _EVENING)


def _for_an_offset(resolution: Resolution, index: int) -> Anchor | None:
    document = resolution.document
    when, (start, _) = document.points[index], document.span(index)
    match when.reference:
        case Reference.ADMISSION if when.cue == "day":
            return _for_a_bare_day(resolution, index)
        case Reference.ADMISSION:
            return first_day(document) if document.states(first_day(document)) else ADMISSION
        case Reference.DISCHARGE:
            return DISCHARGE
        case Reference.BIRTH:
            return birth(resolution, start)
        case Reference.OPERATION:
            return counted_from(resolution, index) or ADMISSION
        case Reference.EVENT:
            return _for_a_named_event(resolution, index)
        case Reference.NOW if when.cue == "in":
            is_plan = document.tense(index) is Tense.FUTURE or (
                document.tense(index) is Tense.NEUTRAL and start > len(document.layout.text) * 0.7
            )
            return last_day(document) if is_plan and not (when.offset and when.offset.is_clock) else None
        case Reference.NOW:
            return now(resolution, index)
    beside = day_beside(document.expressions, index, document.layout.folded)
    return _for_the_day_being_told(resolution, index) if beside is None else beside


def _for_the_day_being_told(resolution: Resolution, index: int) -> Anchor | None:
    document = resolution.document
    when, (start, _) = document.points[index], document.span(index)
    is_coarse = when.offset is not None and (when.offset.minutes > 27 * DAY or when.offset.minutes < -27 * DAY)
    is_loose = document.expressions[index].rule in ("that_time", "then")
    told = focus(
        resolution, start, needs_a_day=not is_coarse and not is_loose, looks_ahead=document.tense(index) is Tense.FUTURE
    )
    looks_back = when.offset is not None and when.offset.number < 0
    if (
        looks_back
        and isinstance(told, int)
        and in_stay(resolution, told) is not True
        and told not in document.points_in_sentence(start)
    ):
        # In a history, "two days earlier" is earlier than the presentation, not than the last aside.
        return first_day(document)
    return told


def _for_a_bare_day(resolution: Resolution, index: int) -> Anchor | None:
    """ "Day 3" is a hospital day, unless the note has been counting something else."""
    document = resolution.document
    start = document.span(index)[0]
    if re.search(r"\b(?:cycle|c\d)\b", document.layout.words_before(start)[-30:]):
        return None
    return birth(resolution, start) if document.is_newborn else ADMISSION


def _for_a_named_event(resolution: Resolution, index: int) -> Anchor | None:
    """ "Two days after the fall": the date of the sentence that told of the fall."""
    document, layout = resolution.document, resolution.document.layout
    start, end = document.span(index)
    if index + 1 in document.points and re.fullmatch(
        r"\s*(?:after|before|prior to|following|of|from)?\s*", layout.folded[end : document.span(index + 1)[0]]
    ):
        return index + 1
    cue = document.points[index].cue
    if cue.startswith(("transfer", "xfer")):
        return DISCHARGE if document.phase(index) is not Phase.HISTORY and start > len(layout.text) * 0.6 else ADMISSION
    words = [word for word in re.findall("[a-z]{3,}", cue) if word not in _NOT_THE_POINT][:1]
    reach = max(start - 4000, 0)
    for found in reversed(list(re.finditer(rf"\b{words[0][:6]}", layout.folded[reach:start])) if words else []):
        place = reach + found.start()
        dates = [other for other in document.points_in_sentence(place) if other < index]
        if dates:
            return min(dates, key=lambda other: abs(document.span(other)[0] - place))
    return None


def _range_end(resolution: Resolution, index: int) -> int | None:
    """ "From March 4 to April 2, 2016": the far end has what the near one leaves out."""
    document = resolution.document
    following = document.points.get(index + 1)
    if following and following.month and (following.year or not document.points[index].month):
        if _CONNECTOR.fullmatch(document.layout.folded, document.span(index)[1], document.span(index + 1)[0]):
            return index + 1
    return None


def _for_a_missing_year(resolution: Resolution, index: int) -> Choice | None:
    document, layout = resolution.document, resolution.document.layout
    when, (start, _) = document.points[index], document.span(index)

    def at(anchor: Anchor) -> Choice:
        return Choice(anchor, setting_for(resolution, index, anchor))

    if (far_end := _range_end(resolution, index)) is not None:
        return at(far_end)
    if when.reference is Reference.NOW:
        return at(now(resolution, index))
    if when.reference is Reference.THEN:
        return at(focus(resolution, start, needs_a_day=False))
    by_stay = at(
        last_day(document)
        if document.tense(index) is Tense.FUTURE and resolution.moment(last_day(document))
        else first_day(document)
    )
    if not resolution.moment(by_stay.anchor) and resolution.moment(last_day(document)):
        by_stay = at(last_day(document))
    stay = resolution.moment(by_stay.anchor)
    for other in earlier_dates(resolution, start):
        moment, place = resolution.moment(other), document.span(other)[0]
        if not moment or (stay and layout.paragraph_number(place) != layout.paragraph_number(start)):
            continue
        if not stay:
            return at(other)
        # An old history goes on in its own year, unless the date falls just before or in the stay.
        is_recent = (value := _value(resolution, index, by_stay)) is not None and -45 * DAY < value - stay.point
        is_close = layout.sentence_number(start) - layout.sentence_number(place) <= (
            0 if moment.precision is Precision.YEAR else 3
        )
        if (
            stay.point - moment.point > 300 * DAY
            and is_close
            and not (is_recent and when.day)
            and document.points[other].offset is None
        ):
            return at(other)
        break
    return by_stay


def _value(resolution: Resolution, index: int, choice: Choice) -> int | None:
    moment = resolution.trial(index, choice)
    return moment.point if moment else None


def _for_a_missing_month(resolution: Resolution, index: int) -> Choice | None:
    """A weekday, or "the 21st"."""
    document = resolution.document
    when, (start, _) = document.points[index], document.span(index)
    anchor: Anchor | None = _range_end(resolution, index) if when.day else None
    if anchor is None and when.reference is Reference.NOW:
        anchor = now(resolution, index)
    elif (
        anchor is None
        and (document.tense(index) is Tense.FUTURE or not (document.is_summary or document.is_story))
        and not when.reference
    ):
        anchor = last_day(document)
    elif anchor is None:
        anchor = focus(resolution, start)
        if not when.reference and when.weekday is not None and in_stay(resolution, anchor) is False:
            anchor = first_day(document)
    return Choice(anchor, setting_for(resolution, index, anchor))
