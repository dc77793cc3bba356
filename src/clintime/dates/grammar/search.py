"""Run the rules over a note and settle their overlaps."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

from clintime.dates.grammar.cycles import with_cycle_anchors
from clintime.dates.grammar.forms import Expression, NotATime
from clintime.dates.grammar.joining import join
from clintime.dates.grammar.openings import Scanner
from clintime.dates.grammar.rule import Rule, Style
from clintime.dates.grammar.rules import (
    amounts,
    bare_hours,
    clock_times,
    counted_days,
    cycle_days,
    fractions,
    frequencies,
    identifiers,
    masked_dates,
    named_dates,
    named_days,
    numeric_dates,
    page_numbers,
    weekdays,
    years,
)
from clintime.document.layout import Layout

RULES = [
    rule
    for module in (
        identifiers,
        page_numbers,
        masked_dates,
        frequencies,
        cycle_days,
        counted_days,
        amounts,
        fractions,
        numeric_dates,
        years,
        named_dates,
        weekdays,
        named_days,
        bare_hours,
        clock_times,
    )
    for rule in module.rules
]
"""Between matches of equal length, the earlier rule wins."""


@cache
def _scanner() -> tuple[Scanner, list[list[tuple[int, Rule]]]]:
    """With the rules that share each of its patterns."""
    by_pattern: dict[str, list[tuple[int, Rule]]] = defaultdict(list)
    for priority, rule in enumerate(RULES):
        for pattern in rule.patterns:
            by_pattern[pattern].append((priority, rule))
    return Scanner(list(by_pattern)), list(by_pattern.values())


def find_expressions(layout: Layout, style: Style) -> list[Expression]:
    """Every time expression, in text order. Where matches overlap, the longest stands."""
    taken, kept = bytearray(len(layout.text)), []
    for _, expression in sorted(candidates(layout, style), key=_longest_first):
        start, end = expression.span
        if not any(taken[start:end]):
            taken[start:end] = b"\1" * (end - start)
            kept.append(expression)
    times = [expression for expression in kept if not isinstance(expression.meaning.form, NotATime)]
    return with_cycle_anchors(join(sorted(times, key=lambda expression: expression.span), layout.folded), layout)


def _longest_first(candidate: tuple[int, Expression]) -> tuple[int, int, int]:
    priority, expression = candidate
    start, end = expression.span
    return start - end, priority, start


def candidates(layout: Layout, style: Style) -> Iterator[tuple[int, Expression]]:
    scanner, rules = _scanner()
    for number, match in scanner.scan(layout.folded):
        for priority, rule in rules[number]:
            if expression := rule.apply(match, layout, style):
                yield priority, expression
                break
