"""From a note's text to its `DateContext`: pick its genre, find its expressions, and settle its date order."""

from dataclasses import replace
from functools import cache

from clintime.dates.case_reports.genre import CaseReport
from clintime.dates.clinical_record import ClinicalRecord
from clintime.dates.context import DateContext
from clintime.dates.counting import Counting
from clintime.dates.date_order import Basis, in_its_order, without_its_date
from clintime.dates.genre import Genre
from clintime.dates.grammar.forms import DateOrder, TableOrder
from clintime.dates.grammar.rule import Style
from clintime.dates.grammar.search import find_expressions
from clintime.dates.resolver.resolution import Resolution
from clintime.dates.resolver.rules.choice import choose_by_rule
from clintime.document.document import Document
from clintime.document.note import NOTE_DATES, Note
from clintime.document.patterns import ends_with
from clintime.time.minutes import DAY

_NEAR_BEFORE, _NEAR_AFTER = 30 * DAY, 60 * DAY
# "A 2/6 murmur", "the left leg is 3/5".
_BEFORE_A_GRADE = r"an?|(?:extremity|extremities|leg|arm|grip|strength|power|weakness) (?:is|are|was|were)|an? \d-"


def date_context(
    document: Document, params: Counting, order: DateOrder | None = None, table_order: TableOrder | None = None
) -> tuple[Note, DateContext]:
    """Only the note's text and given dates are read. A date order that is not known adds a warning to the note."""
    note, layout = document.note, document.layout
    genre: Genre = CaseReport(layout, document.outline) if document.outline else ClinicalRecord()

    @cache
    def read(style: Style) -> DateContext:
        return DateContext(document, genre, find_expressions(layout, style), params)

    context, order, basis = in_its_order(read, layout.folded, order, table_order)
    fractions = _fractions(context)
    kept = [found for index, found in enumerate(context.expressions) if index not in fractions]
    if basis is Basis.UNKNOWABLE:
        kept = list(map(without_its_date, kept))
    if fractions or basis is Basis.UNKNOWABLE:
        context = DateContext(document, genre, kept, params)
    ambiguous = [f"T{index}" for index, found in enumerate(kept) if found.meaning.is_order_ambiguous]
    if ambiguous and basis is not Basis.KNOWN:
        note = replace(note, warnings=(*note.warnings, _order_warning(", ".join(ambiguous), order, basis)))
    return note, context


def _order_warning(ids: str, order: DateOrder, basis: Basis) -> str:
    if basis is Basis.UNKNOWABLE:
        return (
            f"{ids} left empty: the table has both day-first and month-first notes, and no date in this one shows "
            "its order; --date-order sets it"
        )
    meaning = "day first, which fits the note better" if order == "dmy" else "month first"
    return f"no date shows the order of day and month, so it was read {meaning} ({ids}); --date-order sets it"


def _fractions(context: DateContext) -> set[int]:
    """The expressions that are no dates after all: "3/5" with no cue is one only in or near the stay."""
    doubtful = {index for index, found in enumerate(context.expressions) if found.meaning.may_be_fraction}
    if not doubtful:
        return doubtful
    resolution = Resolution(context)
    known = [moment.point for role in NOTE_DATES if (moment := resolution.moment(role))]

    def is_near(index: int) -> bool:
        if ends_with(context.layout.folded, context.span(index)[0], _BEFORE_A_GRADE):
            return False
        choice = choose_by_rule(resolution, index) if known else None
        moment = resolution.trial(index, choice, resolution.moment(choice.anchor)) if choice else None
        return moment is not None and min(known) - _NEAR_BEFORE <= moment.point <= max(known) + _NEAR_AFTER

    return {index for index in doubtful if not is_near(index)}
