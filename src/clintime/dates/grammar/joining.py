"""Join neighbours that say one thing: "Tuesday 9 March", "3/2 at 9:35 PM", "the evening of POD 2"."""

from collections.abc import Sequence
from dataclasses import replace

from clintime.dates.grammar.forms import Expression, Frequency, When
from clintime.dates.grammar.vocabulary import PART_OF_DAY, part_mod
from clintime.document.note import Span
from clintime.document.patterns import compiled, ends_with, starts_with
from clintime.time.minutes import DAY, HOUR, NOON

_BEFORE_A_CLOCK = r",?~(?:at|@|-|:)?(?:~(?:about|around|approximately))?"


def join(expressions: list[Expression], folded: str) -> list[Expression]:
    joined: list[Expression] = []
    for index, expression in enumerate(expressions):
        limit = expressions[index + 1].span[0] if index + 1 < len(expressions) else len(folded)
        expression = _with_part_of_day(expression, folded, joined, limit)
        both = _as_one(joined[-1], expression, folded) if joined else None
        if both:
            joined[-1] = both
        else:
            joined.append(expression)
    return [_with_half_of_day(joined, index, folded) for index in range(len(joined))]


def day_beside(expressions: Sequence[Expression], index: int, folded: str) -> int | None:
    """The day that a clock time is written next to: "5 a.m. on the day of admission", "POD 7 at 0530"."""
    clock = expressions[index]
    if not clock.when or not _is_only_a_clock(clock.when):
        return None
    for other, pattern in ((index + 1, "on|of|,"), (index - 1, _BEFORE_A_CLOCK)):
        when = expressions[other].when if 0 <= other < len(expressions) else None
        if (
            when
            and _takes_a_clock(when)
            and _gap_is(expressions[min(index, other)], expressions[max(index, other)], folded, pattern)
        ):
            return other
    return None


def _with_half_of_day(expressions: list[Expression], index: int, folded: str) -> Expression:
    """A clock time takes a.m. or p.m. from the day beside it: "half past five that afternoon" is 17:30."""
    time, day = expressions[index], day_beside(expressions, index, folded)
    if day is None or not time.when:
        return time
    return replace(time, meaning=replace(time.meaning, form=When(clock=_clock_on(expressions[day], time, folded))))


def _gap_is(first: Expression, second: Expression, folded: str, pattern: str) -> bool:
    """Whether only white space, this pattern and the brackets of a mask stand between the two."""
    gap = compiled(rf"(?:\*\*\])?~(?:{pattern})?~(?:\[\*\*)?")
    return bool(gap.fullmatch(folded, first.span[1], second.span[0]))


def _with_part_of_day(expression: Expression, folded: str, joined: list[Expression], limit: int) -> Expression:
    when, (start, end) = expression.when, expression.span
    if not when or not (when.names_a_day or when.is_masked) or when.clock is not None:
        return expression
    if part := ends_with(folded, start, rf"(?:the )?(?:early |late )?(?P<part>{PART_OF_DAY}|early hours) of(?: the)?"):
        if joined and joined[-1].span[1] > part.start():
            if joined[-1].rule != "part_of_the_day":
                return expression
            joined.pop()
        start = part.start()
    elif (
        part := starts_with(folded, end, rf"(?P<part>{PART_OF_DAY})(?! (?:sweats|labs|dose))")
    ) and part.end() <= limit:
        end = part.end()
    else:
        return expression
    return replace(expression, span=(start, end), meaning=replace(expression.meaning, mod=part_mod(part["part"])))


def _as_one(first: Expression, second: Expression, folded: str) -> Expression | None:
    span = _with_whole_masks(first.span[0], second.span[1], folded)
    if (
        isinstance(first.meaning.form, Frequency)
        and second.rule in ("as_needed", "once_a_day")
        and _gap_is(first, second, folded, "")
    ):
        return replace(first, span=span)
    one, other = first.when, second.when
    if not one or not other:
        return None
    if (
        first.rule == "weekday"
        and (other.day is not None or other.holiday)
        and _gap_is(first, second, folded, "[,.]|of")
    ):
        mod = first.meaning.mod if second.meaning.mod == "NA" else second.meaning.mod
        return Expression(
            span,
            replace(second.meaning, form=replace(other, weekday=one.weekday), mod=mod, may_be_fraction=False),
            second.rule,
        )
    if (
        (one.day is not None or one.is_masked)
        and one.clock is None
        and _is_only_a_clock(other)
        and _gap_is(first, second, folded, _BEFORE_A_CLOCK)
    ):
        timed = replace(one, clock=_clock_on(first, second, folded))
        return Expression(
            span, replace(first.meaning, form=timed, mod=second.meaning.mod, may_be_fraction=False), first.rule
        )
    return None


def _with_whole_masks(start: int, end: int, folded: str) -> Span:
    """A span that holds one bracket of "[**2150-3-4**]" takes in the other."""
    unclosed = folded.count("[**", start, end) - folded.count("**]", start, end)
    if unclosed > 0 and folded.startswith("**]", end):
        return start, end + 3
    return (start - 3, end) if unclosed < 0 and folded.endswith("[**", 0, start) else (start, end)


def _is_only_a_clock(when: When) -> bool:
    return when.clock is not None and when == When(clock=when.clock)


def _takes_a_clock(when: When) -> bool:
    return (when.names_a_day or when.is_masked) and when.clock is None


def _clock_on(day: Expression, time: Expression, folded: str) -> int:
    clock = (time.when and time.when.clock) or 0
    if time.rule == "noon_or_midnight":
        # "3/4/2024 at midnight" is the start of that day, where "that night at midnight" is its end.
        return 0 if clock == DAY - 1 and day.when and day.when.is_absolute else clock
    says_its_half = time.rule in ("twelve_hour_clock", "military_clock")
    if says_its_half or day.meaning.mod not in ("MIDDLE", "END"):
        return clock
    # "At 12 last night" and "at 2 last night" are past midnight, but "at 4 this evening" is not.
    if compiled("ni(?:gh|te)").search(folded, *day.span) and clock < NOON + HOUR and clock % NOON < 5 * HOUR:
        return clock % NOON
    return clock + NOON if clock < NOON else clock
