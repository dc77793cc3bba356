"""A plain lower-case copy of a note for patterns to run on, with every offset unchanged."""

import re
from itertools import pairwise

from clintime.document.patterns import CONTEXT, compiled, ends_with

BREAK = "¶"
"""Stands for a line end that is more than a hard wrap, so that `\\s` never crosses one."""

_PLAIN = (
    dict.fromkeys("\r\t\f\v\u00a0\u2007\u2009\u200a\u200b\u202f\ufeff¶", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u2028\u2029\u0085", "\n")
    | {"\u00d7": "x", "\u2044": "/"}
)
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")
_LIST_ITEM = re.compile(r"[-*#•>]|\d{1,2} ?[.)] |[a-z][a-z /&]{0,40}:")
_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?|oct(?:ober)?"
    "|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_OPENS_WITH_A_DATE = re.compile(rf"{_MONTH}[ ,.]*\d(?!\d{{3}} ?:)")
_SHORTEST_WRAPPED_LINE = 45

_WEEKDAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day"
_ON = rf"(?:on|the|date(?: [a-z]+){{0,2}}~:?|[a-z]{{3,}}ed|seen|since|from|until|by|{_WEEKDAY},?)"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:19|20)\d\d(?![\d/]|~[:)-])"
_DAYLESS_MONTH = rf"(?!may\x20(?!of|at|and)[a-z]){_MONTH}(?!\.?\x20\d\d?\b)"
_UNIT = "(?:minute|hour|day|week|month|year)"
# What stands before and after a line end that falls inside a time expression, which is at the | of each example.
_RUNS_ON = [
    (rf"{_ON} {_DAY}-?(?: of)?|\d(?:st|nd|rd|th)(?: of)?|\d-", rf"(?:of )?{_DAYLESS_MONTH}"),  # on 23|November
    (r"(?<![\d./])\d\d?", rf"{_MONTH}[\s.,{BREAK}]+{_YEAR}"),  # 23|November|2021
    (rf"(?:on|dated|{_WEEKDAY},?) {_MONTH}\.?", _DAY),  # on November|23. She
    (rf"{_MONTH}\.?", rf"{_DAY}[\s,{BREAK}]+{_YEAR}|of {_YEAR}"),  # November|23, 2021
    (rf"{_DAY}(?: of |-| ){_MONTH}[,-]?|{_MONTH}\.? {_DAY},?|in {_MONTH}", rf"-?{_YEAR}"),  # 23 November|2021
    (r"\d[/-]\d\d?[/-]", r"\d\d(?:\d\d)?(?![\d/])"),  # 11/23/|21. She
    (r"\d/", r"\d\d?/\d\d"),  # 11/|23/2021
    (r"\d-\d\d?", rf"-{_YEAR}"),  # 11-23|-2021
    (rf"on|in|of|since|until|last|next|early|late|{_WEEKDAY},", rf"{_MONTH}|{_WEEKDAY}"),  # last|Monday
    (r"\d[:.]\d\d|at \d\d?", r"[ap]\.?m\b(?!~:| labs)"),  # 9:35|PM
    (r"\d|two|three|four|five|six|seven|eight|nine|ten|few|several", rf"{_UNIT}s\b(?!~:| of\b)"),  # THREE|DAYS
    (rf"{_UNIT}s?", r"ago\b|later\b(?![\s,]+[a-z])"),  # DAYS|AGO
]
_BREAK_BEFORE_A_TIME = re.compile(
    rf"{BREAK}(?: *{BREAK})?(?= *(?:-?\d|of\s|{_MONTH}|{_WEEKDAY}|[ap]\.?m\b|{_UNIT}s|ago|later))"
)
_HYPHENATED = re.compile(r"-\s{1,3}(?=(?:u?ary|ruary|ril|gust|(?:tem|to|vem|cem)?ber)\b)")


def fold(text: str) -> str:
    r"""A line end stays where it only wraps a sentence, and becomes `BREAK` elsewhere.

    >>> fold("Stent on 23\nNovember.\nWell.")
    'stent on 23\nnovember.¶well.'
    """
    # As bytes, only A to Z are lowered, where `str.lower` can change a text's length.
    lower = text.encode(errors="surrogatepass").lower().decode(errors="surrogatepass")
    lines = _FANCY.sub(lambda found: _PLAIN[found[0]], re.sub(r"\r(?!\n)", "\n", lower)).split("\n")
    pieces, position = [lines[0]], len(lines[0]) + 1
    for previous, line in pairwise(lines):
        opening = line.lstrip()
        capital = bool(opening) and text[position + len(line) - len(opening)].isupper()
        is_short = len(previous.strip()) < _SHORTEST_WRAPPED_LINE
        after_short_line = is_short and capital and not _OPENS_WITH_A_DATE.match(opening)
        is_break = not opening or not previous.strip() or after_short_line or _LIST_ITEM.match(opening)
        pieces += [BREAK if is_break else "\n", line]
        position += len(line) + 1
    return _with_whole_months(_BREAK_BEFORE_A_TIME.sub(_as_a_wrap_inside_a_time, "".join(pieces)))


def _as_a_wrap_inside_a_time(gap: re.Match[str]) -> str:
    folded = gap.string
    above = folded[max(gap.start() - CONTEXT, 0) : gap.start()].replace(BREAK, "\n")
    runs_on = not above.endswith("\n") and any(
        compiled(rf"\s*(?:{after})").match(folded, gap.end()) and ends_with(above, len(above), before)
        for before, after in _RUNS_ON
    )
    return gap[0].replace(BREAK, "\n") if runs_on else gap[0]


def _with_whole_months(folded: str) -> str:
    """Close up a hyphenated "novem- ber". The gap moves to a side where the date goes on, so its span is whole."""
    for gap in _HYPHENATED.finditer(folded):
        head, tail = ends_with(folded, gap.start(), "[a-z]{2,6}"), compiled("[a-z]+").match(folded, gap.end())
        if head and tail and compiled(_MONTH).fullmatch(month := head[0] + tail[0]):
            padding = " " * len(gap[0])
            closed = month + padding if compiled(r" \d").match(folded, tail.end()) else padding + month
            folded = folded[: head.start()] + closed + folded[tail.end() :]
    return folded
