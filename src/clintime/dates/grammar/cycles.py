"""Count each day of a treatment cycle from the day of that cycle that the note dates: "C1D1 was 2/14"."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from clintime.dates.grammar.forms import Expression, Reference, When
from clintime.dates.grammar.rules.cycle_days import CURRENT_CYCLE, CYCLE, cycle_number
from clintime.document.folding import BREAK
from clintime.document.layout import Layout
from clintime.document.note import Span
from clintime.document.patterns import compiled, ends_with, starts_with
from clintime.time.amount import SAME_DAY, Amount, Unit

_LONGEST_GAP = 60
_HEAD_OF_NOTE = 250
_ANOTHER_CLAUSE = (
    r"[;.](?!\d)|[a-z\d)]~,~[a-z]|\b(?:and|but|then|until|till|through|to|by|since|from|before|after|next|last|prior"
    r"|who|which|when|while)\b"
)
_GIVEN = r"(?:start|commenc|initiat|administer|receiv|infus|deliver|(?:re)?schedul|plann|occurr)ed"
# In "fever on C1D10 resolved on 3/1" the date is another day's.
_ANOTHER_VERB = rf"\b(?!{_GIVEN})[a-z]+ed\b"
_TODAY = r"(?:presents|returns|here|comes in)(?: [a-z]+){0,3} (?:for|on)|(?:is|now|currently)(?: on| at)?"
_OVER = r"(?:completed|finished|ended|after|post|s/p|before|prior to|during|since|of)(?: (?:the|his|her))?"


@dataclass(frozen=True, slots=True)
class _DatedDay:
    cycle: int
    day: int
    date: Span


def with_cycle_anchors(expressions: list[Expression], layout: Layout) -> list[Expression]:
    """A day whose cycle has no date is left without `counted_from`, since no other date can stand in."""
    if not any(found.when and found.when.cycle is not None for found in expressions):
        return expressions
    expressions = _with_cycle_numbers(expressions, layout)
    days = {found.span: day for found in expressions if (day := _cycle_and_day(found))}
    dates = [found for found in expressions if found.when and found.when.names_a_day and found.span not in days]
    mentions = days | dict(_whole_cycles(layout, expressions))
    own = {span: _DatedDay(*day, date) for span, day in mentions.items() if (date := _date_of(span, dates, layout))}
    # In "C1D1 1/24, C2D1 2/14" a date between two mentions belongs to one of them.
    own = {span: dated for span, dated in own.items() if span == _closest(dated.date, own, layout)}
    for span in _todays(days, layout):
        if not any(dated.cycle == days[span][0] for dated in own.values()):
            own[span] = _DatedDay(*days[span], span)
    stated = {dated.date for dated in own.values()}
    return [
        _counted(found, *days[found.span], own)
        if found.span in days
        else replace(found, meaning=replace(found.meaning, may_be_fraction=False))
        if found.span in stated
        else found
        for found in expressions
    ]


def _cycle_and_day(found: Expression) -> tuple[int, int] | None:
    when = found.when
    return (when.cycle, int(when.offset.number)) if when and when.cycle is not None and when.offset else None


def _with_when(found: Expression, when: When) -> Expression:
    return replace(found, meaning=replace(found.meaning, form=when))


def _with_cycle_numbers(expressions: list[Expression], layout: Layout) -> list[Expression]:
    """Give "day 8 of this cycle", and a bare "day 8" after "C2D1", the cycle that was last named."""
    numbered = []
    cycle_paragraph: int | None = None
    for found in expressions:
        when, start = found.when, found.span[0]
        if when and (when.ordinal or when.reference is Reference.OPERATION):
            paragraph = layout.paragraph_number(start)
            is_bare = when.cue == "day" or found.rule == "second_of_two_days"
            if when.cycle == CURRENT_CYCLE or (is_bare and paragraph == cycle_paragraph):
                named = [*compiled(rf"\b{CYCLE}").finditer(layout.folded, 0, start)]
                cycle = cycle_number(named[-1]) if named else CURRENT_CYCLE
                when = replace(when, reference=Reference.EVENT, cycle=cycle, cue="cycle")
            cycle_paragraph = None if when.cycle is None else paragraph
        numbered.append(_with_when(found, when) if when else found)
    return numbered


def _whole_cycles(layout: Layout, expressions: list[Expression]) -> Iterator[tuple[Span, tuple[int, int]]]:
    """The date in "cycle 2 began on 2/14" is that of its day 1."""
    for match in compiled(rf"\b{CYCLE}(?![a-z\d/-])").finditer(layout.folded):
        is_in_a_day = any(found.span[0] <= match.start() < found.span[1] for found in expressions)
        if not is_in_a_day and not ends_with(layout.folded, match.start(), _OVER):
            yield match.span(), (cycle_number(match), 1)


def _date_of(mention: Span, dates: list[Expression], layout: Layout) -> Span | None:
    """The date that the mention's clause gives it, before or after."""
    before = [found.span for found in dates if found.span[1] <= mention[0]][-1:]
    after = [found.span for found in dates if found.span[0] >= mention[1]][:1]
    linked = [date for date in (*after, *before) if _is_linked(mention, date, layout)]
    return min(linked, key=lambda date: _distance(mention, date, layout), default=None)


def _closest(date: Span, own: dict[Span, _DatedDay], layout: Layout) -> Span:
    return min((span for span in own if own[span].date == date), key=lambda span: _distance(span, date, layout))


def _gap(one: Span, other: Span, layout: Layout) -> str:
    return layout.folded[min(one[1], other[1]) : max(one[0], other[0])]


def _distance(mention: Span, date: Span, layout: Layout) -> tuple[bool, bool, int]:
    gap = _gap(mention, date, layout)
    return "\n" in gap or BREAK in gap, "," in gap, len(gap)


def _is_linked(mention: Span, date: Span, layout: Layout) -> bool:
    gap = _gap(mention, date, layout)
    if len(gap) > _LONGEST_GAP or compiled(rf"{_ANOTHER_CLAUSE}|\b{CYCLE}").search(gap):
        return False
    if BREAK in gap and not compiled(rf"~:~{BREAK}~").fullmatch(gap):
        return False
    if date > mention:
        return not compiled(rf"{_ANOTHER_VERB}|^~\)?~,~[a-z]").search(gap)
    # "Today she reports a rash on C2D3" does not make today C2D3.
    return not compiled(r"(?<!is\s)(?<!now\s)\bon~$").search(gap)


def _todays(days: dict[Span, tuple[int, int]], layout: Layout) -> list[Span]:
    """The days that are the note's own: "here for C2D8", or a lone "C2D8" that heads the note."""
    folded = layout.folded
    said = [span for span in days if ends_with(folded, span[0], _TODAY) and not _is_another_visit(span, layout)]
    headings = [span for span in days if ends_with(folded, span[0], rf"(?:^|[{BREAK}\n]|(?:note|visit)~[:,-])")]
    is_a_title = (
        len(headings) == 1
        and headings[0][0] < _HEAD_OF_NOTE
        and not starts_with(folded, headings[0][1], r"(?:[a-z]+ )?(?:was|were|will|is|due|[a-z]+ed)")
    )
    return said or (headings if is_a_title else [])


def _is_another_visit(mention: Span, layout: Layout) -> bool:
    return bool(compiled(r"\b(?:next|will|was|last|be|if|when)\b").search(layout.words_before(mention[0])))


def _counted(found: Expression, cycle: int, day: int, own: dict[Span, _DatedDay]) -> Expression:
    """Regimens reuse cycle numbers, so the last day 1 given holds, else the last other day, else the next."""
    same = sorted(span for span, dated in own.items() if dated.cycle == cycle)
    if not same:
        return found
    earlier = [span for span in same if span <= found.span]
    dated = own.get(found.span) or own[max(earlier, key=lambda span: (own[span].day == 1, span), default=same[0])]
    if dated.date == found.span:
        return _with_when(found, When(reference=Reference.NOW, offset=SAME_DAY))
    offset = Amount(day - dated.day, Unit.DAY)
    return _with_when(
        found, When(reference=Reference.EVENT, offset=offset, cue="cycle", cycle=cycle, counted_from=dated.date)
    )
