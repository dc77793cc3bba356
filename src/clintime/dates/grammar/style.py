"""Decide, for a whole note, whether its numeric dates put the day or the month first."""

import re

from clintime.dates.grammar.forms import DateOrder
from clintime.dates.grammar.rule import Style

# Each opens with a digit, and only then looks behind, since a search skips quickly to its first character.
_FULL_DATE = re.compile(r"(\d(?<![\d./-].)\d?) ?([/.-]) ?(\d\d?) ?\2 ?(?:\d{4}|\d\d)(?![./-]?\d)")
_YEARLESS_DATE = re.compile(r"\b(?:on|since|until) (\d\d?)(/)(\d\d?)(?![./]?\d)")
_MILITARY_TIME = re.compile(r"[012](?<![\d./-].)(?:(?<=0)\d|(?<=at 1)[0-8]|(?<=at 2)[1-3])[0-5]\d(?![\d./-]\d|\d)")
_DAY_THEN_MONTH = re.compile(r"\d(?<!\w.)\d?(?:st|nd|rd|th)? (?:jan|feb|march|apr|june|july|aug|sep|oct|nov|dec)")
_BRITISH_WORDS = "tds qds bd nocte mane gp nhs a&e tto theatre paracetamol oedema paed anaes caesarean"
_BRITISH = [
    *(re.compile(rf"{word}(?<!\w{word})") for word in _BRITISH_WORDS.split()),
    re.compile(r"haem(?<!\whaem)[ao]"),
    re.compile(r"/52(?<=\d/52)\b"),
]


def style_of(folded: str, order: DateOrder | None) -> tuple[Style, bool]:
    """The note's style, and whether its date order is certain."""
    is_british = sum(bool(sign.search(folded)) for sign in _BRITISH) >= 2
    is_british = is_british or len(_DAY_THEN_MONTH.findall(folded)) >= 2
    order = order or _stated_order(folded, _FULL_DATE) or _stated_order(folded, _YEARLESS_DATE)
    settled: DateOrder = order or ("dmy" if is_british else "mdy")
    return Style(settled, is_british or order == "dmy", bool(_MILITARY_TIME.search(folded))), order is not None


def _stated_order(folded: str, pattern: re.Pattern[str]) -> DateOrder | None:
    pairs = [(int(match[1]), int(match[3])) for match in pattern.finditer(folded)]
    day_first = sum(1 <= second <= 12 < first <= 31 for first, second in pairs)
    month_first = sum(1 <= first <= 12 < second <= 31 for first, second in pairs)
    if day_first == month_first:
        return None
    return "dmy" if day_first > month_first else "mdy"
