"""A plain lower-case copy of a note for patterns to run on, with every offset unchanged."""

import re
import string
from itertools import pairwise

BREAK = "¶"
"""Stands for a line end that is more than a hard wrap, so that `\\s` never crosses one."""

_PLAIN = str.maketrans(
    dict(zip(string.ascii_uppercase, string.ascii_lowercase, strict=True))
    | dict.fromkeys("\r\t\f\v\u00a0\u2007\u2009\u200a\u200b\u202f\ufeff¶", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u2018\u2019\u02bc", "'")
    | dict.fromkeys("\u2028\u2029\u0085", "\n")
    | {"\u00d7": "x", "\u2044": "/"}
)
_LIST_ITEM = re.compile(r"[-*#•>]|\d{1,2} ?[.)] |[a-z][a-z /&]{0,40}:")
_MONTH = re.compile(r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b[ ,.]*\d")
_WRAPPED_LINE = 45


def fold(text: str) -> str:
    lines = re.sub(r"\r(?!\n)", "\n", text).translate(_PLAIN).split("\n")
    pieces, position = [lines[0]], len(lines[0]) + 1
    for previous, line in pairwise(lines):
        opening = line.lstrip()
        capital = bool(opening) and text[position + len(line) - len(opening)].isupper()
        after_short_line = len(previous.strip()) < _WRAPPED_LINE and capital and not _MONTH.match(opening)
        is_break = not opening or not previous.strip() or after_short_line or _LIST_ITEM.match(opening)
        pieces += [BREAK if is_break else "\n", line]
        position += len(line) + 1
    return "".join(pieces)
