"""Decide, for a whole note, whether its numeric dates put the day or the month first."""

import re
from collections.abc import Iterator

from clintime.dates.grammar.forms import DateOrder
from clintime.dates.grammar.rule import Style
from clintime.dates.grammar.search import find_expressions
from clintime.document.folding import BREAK, fold
from clintime.document.layout import Layout
from clintime.document.patterns import CONTEXT

# A pattern that opens with a digit, and only then looks behind, lets the search skip quickly to each digit.
_FULL_DATE = re.compile(r"(\d(?<![\d./-].)\d?) ?([/.-]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)(?![./-]?\d)")
_YEARLESS_DATE = re.compile(r"\b(?:on|since|until) (\d\d?)(/)(\d\d?)(?![./]?\d)")
_MILITARY_TIME = re.compile(r"[012](?<![\d./-].)(?:(?<=0)\d|(?<=at 1)[0-8]|(?<=at 2)[1-3])[0-5]\d(?![\d./-]\d|\d)")
_DAY_THEN_MONTH = re.compile(r"\d(?<!\w.)\d?(?:st|nd|rd|th)? (?:jan|feb|march|apr|june|july|aug|sep|oct|nov|dec)")
_BRITISH_WORDS = "tds qds bd nocte mane gp nhs a&e tto theatre paracetamol oedema paed anaes caesarean hpc mum fbc u&e"
_BRITISH = [
    *(re.compile(rf"{word}(?<!\w{word})") for word in _BRITISH_WORDS.split()),
    re.compile(r"haem(?<!\whaem)[ao]"),
    re.compile(r"/52(?<=\d/52)\b"),
    re.compile(r"/7(?<=\d/7) (?:hx|history|ago)\b"),
    re.compile("rrhoea"),
]


def style_of(folded: str, order: DateOrder | None) -> tuple[Style, bool]:
    """The note's style, and whether its date order is certain."""
    is_british = sum(bool(sign.search(folded)) for sign in _BRITISH) >= 2
    is_british = is_british or len(_DAY_THEN_MONTH.findall(folded)) >= 2
    order = order or _usual_order(folded, _FULL_DATE) or _usual_order(folded, _YEARLESS_DATE)
    settled: DateOrder = order or ("dmy" if is_british else "mdy")
    return Style(settled, is_british or order == "dmy", bool(_MILITARY_TIME.search(folded))), order is not None


def proven_orders(text: str) -> set[DateOrder]:
    """The orders that the text's unambiguous numeric dates show. Dates with a year outweigh those without.

    >>> proven_orders("Seen 25/04/2020 and 03/05/2020. MRN 04-25-77, BP 110/70.")
    {'dmy'}
    """
    folded = fold(text)
    return _shown_orders(folded, _FULL_DATE) or _shown_orders(folded, _YEARLESS_DATE)


def _usual_order(folded: str, pattern: re.Pattern[str]) -> DateOrder | None:
    """The order that most of the unambiguous dates have."""
    orders = _shown_orders(folded, pattern)
    if len(orders) < 2:
        return next(iter(orders), None)
    votes = [order for order, match in _unambiguous(folded, pattern) if _is_a_date(folded, match)]
    lead = votes.count("dmy") - votes.count("mdy")
    return "dmy" if lead > 0 else "mdy" if lead < 0 else None


def _shown_orders(folded: str, pattern: re.Pattern[str]) -> set[DateOrder]:
    orders: set[DateOrder] = set()
    for order, match in _unambiguous(folded, pattern):
        if order not in orders and _is_a_date(folded, match):
            orders.add(order)
    return orders


def _unambiguous(folded: str, pattern: re.Pattern[str]) -> Iterator[tuple[DateOrder, re.Match[str]]]:
    for match in pattern.finditer(folded):
        first, second = int(match[1]), int(match[3])
        if 1 <= min(first, second) <= 12 < max(first, second) <= 31:
            yield "dmy" if first > second else "mdy", match


def _is_a_date(folded: str, match: re.Match[str]) -> bool:
    """Ask the grammar, which knows identifiers and scores, about the words around the match alone."""
    before = folded[max(match.start(1) - CONTEXT, 0) : match.start(1)].replace(BREAK, "\n\n")
    after = folded[match.start(1) : match.end() + CONTEXT // 2].replace(BREAK, "\n\n")
    return any(
        found.span[0] <= len(before) < found.span[1] and found.when and found.when.day
        for found in find_expressions(Layout(before + after), Style())
    )
