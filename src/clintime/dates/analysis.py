"""From a note's text to its `DateContext`."""

from dataclasses import replace

from clintime.dates.case_reports.genre import CaseReport
from clintime.dates.clinical_record import ClinicalRecord
from clintime.dates.context import DateContext
from clintime.dates.counting import Counting
from clintime.dates.genre import Genre
from clintime.dates.grammar.forms import DateOrder, TableOrder
from clintime.dates.grammar.search import find_expressions
from clintime.dates.grammar.style import style_of
from clintime.dates.resolver.resolution import Resolution
from clintime.dates.resolver.rules.choice import choose_by_rule
from clintime.document.document import Document
from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, Note
from clintime.time.minutes import DAY

_FAR, _SLACK, _CLEARLY = 300.0, 10.0, 3.0
_NEAR_BEFORE, _NEAR_AFTER = 30 * DAY, 60 * DAY


def date_context(
    document: Document, params: Counting, order: DateOrder | None = None, table_order: TableOrder | None = None
) -> tuple[Note, DateContext]:
    """Only the note's text and its three dates are read. A guessed date order adds a warning to the note."""
    note, layout = document.note, document.layout
    style, is_certain = style_of(layout.folded, order)
    genre: Genre = CaseReport(layout, document.outline) if document.outline else ClinicalRecord()
    context = DateContext(document, genre, find_expressions(layout, style), params)
    if not is_certain and any(found.reading.swappable for found in context.expressions):
        other = replace(style, order="mdy" if style.order == "dmy" else "dmy")
        swapped = DateContext(document, genre, find_expressions(layout, other), params)
        # One date alone proves nothing by lying far from the stay; a weekday that it contradicts does.
        spread, is_alone = _spread(context), sum(found.reading.swappable for found in context.expressions) == 1
        if _spread(swapped) * _CLEARLY < spread and (spread > _FAR * 5 or not is_alone):
            style, context = other, swapped
    if doubted := _doubted(context):
        kept = [found for index, found in enumerate(context.expressions) if index not in doubted]
        context = DateContext(document, genre, kept, params)
    guessed = next((found for found in context.expressions if found.reading.swappable), None)
    if guessed and not is_certain:
        reading = "day first, which fits the note better" if style.order == "dmy" else "month first"
        words = note.text[slice(*guessed.span)]
        warning = f"no date shows the order of day and month, so {words!r} was read {reading}; --date-order sets it"
        note = replace(note, warnings=(*note.warnings, warning))
    return note, context


def _spread(context: DateContext) -> float:
    """How far, in days, the ambiguous dates lie outside the stay, plus its length. The wrong order scatters them."""
    resolution = Resolution(context).run(choose_by_rule)
    known = [moment.point for role in NOTE_DATES if (moment := resolution.moment(role))]
    doubtful = (index for index, found in enumerate(context.expressions) if found.reading.swappable)
    points = [moment.point for index in doubtful if (moment := resolution.moment(index))]
    weekdays = (
        (when.weekday, resolution.moment(index)) for index, when in context.points.items() if when.year and when.day
    )
    if any(weekday is not None and moment and moment.datetime.weekday() != weekday for weekday, moment in weekdays):
        return 10 * _FAR
    admitted, discharged = resolution.moment(ADMISSION), resolution.moment(DISCHARGE)
    if not known or not points or (admitted and discharged and discharged.point < admitted.point):
        return _FAR
    outside = sum(min(max(min(known) - point, point - max(known), 0) / DAY, _FAR) for point in points) / len(points)
    return _SLACK + outside + (max(known) - min(known)) / DAY


def _doubted(context: DateContext) -> set[int]:
    """ "3/5" with no cue is a date only if it lands in or near the stay."""
    doubtful = {index for index, found in enumerate(context.expressions) if found.reading.doubtful}
    if not doubtful:
        return doubtful
    resolution = Resolution(context)
    known = [moment.point for role in NOTE_DATES if (moment := resolution.moment(role))]

    def is_near(index: int) -> bool:
        choice = choose_by_rule(resolution, index) if known else None
        moment = resolution.trial(index, choice, resolution.moment(choice.anchor)) if choice else None
        return moment is not None and min(known) - _NEAR_BEFORE <= moment.point <= max(known) + _NEAR_AFTER

    return {index for index in doubtful if not is_near(index)}
