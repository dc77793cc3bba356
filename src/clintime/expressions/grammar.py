"""Run the rules over a note and settle their overlaps."""

from collections import defaultdict
from collections.abc import Iterator

from clintime.expressions.forms import Expression, NotATime
from clintime.expressions.joining import join
from clintime.expressions.rule import Rule, Style, compiled
from clintime.expressions.rules import (
    amounts,
    clock_times,
    counted_days,
    frequencies,
    named_dates,
    named_days,
    numeric_dates,
)
from clintime.notes.layout import Layout

RULES = [
    rule
    for module in (frequencies, counted_days, amounts, numeric_dates, named_dates, named_days, clock_times)
    for rule in module.rules
]
"""Between matches of equal length, the earlier rule wins."""

_BY_PATTERN: dict[str, list[tuple[int, Rule]]] = defaultdict(list)
for _priority, _rule in enumerate(RULES):
    _BY_PATTERN[_rule.pattern].append((_priority, _rule))

# An expression starts and ends with a word, but for the x of "x3 days".
_WORD_START = r"(?:(?<![a-z0-9])|(?<=\bx)(?=\d))"
_WORD_END = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"


def find_expressions(layout: Layout, style: Style) -> list[Expression]:
    """Every time expression, in text order. Where matches overlap, the longest stands."""
    taken, kept = bytearray(len(layout.text)), []
    for _, expression in sorted(candidates(layout, style), key=_longest_first):
        start, end = expression.span
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(expression)
    times = [expression for expression in kept if not isinstance(expression.reading.form, NotATime)]
    return join(sorted(times, key=lambda expression: expression.span), layout.folded)


def _longest_first(candidate: tuple[int, Expression]) -> tuple[int, int, int]:
    priority, expression = candidate
    start, end = expression.span
    return start - end, priority, start


def candidates(layout: Layout, style: Style) -> Iterator[tuple[int, Expression]]:
    for pattern, rules in _BY_PATTERN.items():
        for match in compiled(f"{_WORD_START}(?:{pattern}){_WORD_END}").finditer(layout.folded):
            for priority, rule in rules:
                if expression := rule.apply(match, layout, style):
                    yield priority, expression
                    break
