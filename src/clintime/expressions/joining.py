"""Join neighbours that say one thing: "Tuesday 9 March", "3/2 at 9:35 PM", "the evening of POD 2"."""

from dataclasses import replace

from clintime.expressions.forms import Expression, Frequency, When
from clintime.expressions.rule import compiled, ends_with, starts_with
from clintime.expressions.vocabulary import PART_OF_DAY, part_mod
from clintime.time.minutes import DAY, HOUR, NOON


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
    return joined


def _with_part_of_day(expression: Expression, folded: str, joined: list[Expression], limit: int) -> Expression:
    when, (start, end) = expression.when, expression.span
    if not when or not (when.names_a_day or when.is_masked) or when.clock is not None:
        return expression
    if part := ends_with(folded, start, rf"(?:the )?(?:early |late )?(?P<part>{PART_OF_DAY}|early hours) of"):
        if joined and joined[-1].span[1] > part.start():
            if joined[-1].rule != "part_of_the_day":
                return expression
            joined.pop()
        start = part.start()
    elif (part := starts_with(folded, end, rf"(?P<part>{PART_OF_DAY})(?! (?:sweats|labs|dose))")) and part.end() <= limit:
        end = part.end()
    else:
        return expression
    return replace(expression, span=(start, end), reading=replace(expression.reading, mod=part_mod(part["part"])))


def _as_one(first: Expression, second: Expression, folded: str) -> Expression | None:
    def gap_is(pattern: str) -> bool:
        return bool(compiled(rf"~(?:{pattern})?~").fullmatch(folded, first.span[1], second.span[0]))

    span = first.span[0], second.span[1]
    if isinstance(first.reading.form, Frequency) and second.rule in ("as_needed", "once_a_day") and gap_is(""):
        return replace(first, span=span)
    one, other = first.when, second.when
    if not one or not other:
        return None
    if first.rule == "weekday" and (other.day is not None or other.holiday) and gap_is(r"[,.]"):
        mod = first.reading.mod if second.reading.mod == "NA" else second.reading.mod
        return Expression(span, replace(second.reading, form=replace(other, weekday=one.weekday), mod=mod, doubtful=False), second.rule)
    if _takes_a_clock(one) and _is_only_a_clock(other) and gap_is(r",?~(?:at|@|-)?"):
        return _timed(first, second, span)
    if _is_only_a_clock(one) and _takes_a_clock(other) and gap_is(r",|on|of"):
        return _timed(second, first, span)
    return None


def _is_only_a_clock(when: When) -> bool:
    return when == When(clock=when.clock) and when.clock is not None


def _takes_a_clock(when: When) -> bool:
    return (when.names_a_day or when.is_masked) and when.clock is None


def _timed(day: Expression, time: Expression, span: tuple[int, int]) -> Expression | None:
    if not day.when or not time.when or time.when.clock is None:
        return None
    clock = time.when.clock
    says_its_half = time.rule in ("twelve_hour_clock", "military_clock", "noon_or_midnight")
    if not says_its_half and clock < NOON and (day.reading.mod == "MIDDLE" or (day.reading.mod == "END" and clock >= 5 * HOUR)):
        clock += NOON
    if time.rule == "noon_or_midnight" and clock == DAY - 1 and day.when.is_absolute:
        clock = 0
    reading = replace(day.reading, form=replace(day.when, clock=clock), mod=time.reading.mod, doubtful=False)
    return Expression(span, reading, day.rule)
