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
_NARROWEST, _WIDEST = 36, 140
_HEADING = re.compile(r"[A-Z][A-Za-z /&'-]{0,40}:(?!\d)")
_ITEM = re.compile(r"[-*#•>]\s|\d{1,2} ?[.)] ")
_RUNS_ON = re.compile(r"(?:,|\b(?:the|an?|of|and|on|in|at|to|with|for))$")
_CELLS = re.compile(r"\t|\|| {4}")


def fold(text: str) -> str:
    lines = re.sub(r"\r(?!\n)", "\n", text).translate(_PLAIN).split("\n")
    wrapped = {text.index("\n", start) for start, _ in hard_wraps(text)}
    pieces, position = [lines[0]], len(lines[0]) + 1
    for previous, line in pairwise(lines):
        opening = line.lstrip()
        capital = bool(opening) and text[position + len(line) - len(opening)].isupper()
        after_short_line = len(previous.strip()) < _WRAPPED_LINE and capital and not _MONTH.match(opening)
        is_break = not opening or not previous.strip() or after_short_line or _LIST_ITEM.match(opening)
        pieces += [" " if position - 1 in wrapped else BREAK if is_break else "\n", line]
        position += len(line) + 1
    return "".join(pieces)


def hard_wraps(text: str) -> list[tuple[int, int]]:
    """The white space around each line end that is only there because the next word did not fit."""
    lines = text.split("\n")
    width = max(len(line.rstrip()) for line in lines)
    if not _NARROWEST <= width <= _WIDEST:
        return []
    gaps, position, evidence = [], 0, 0
    for previous, line in pairwise(lines):
        ending, opening = previous.rstrip(), line.lstrip()
        start, position = position + len(ending), position + len(previous) + 1
        if not ending or not opening or len(ending) + 1 + len(opening.split(maxsplit=1)[0]) <= width:
            continue
        is_mid_sentence = ending[-1] not in ".:;!?"
        is_a_heading = _HEADING.match(opening) and not (is_mid_sentence and _RUNS_ON.search(ending[-12:].lower()))
        is_an_item = _ITEM.match(opening) and not (
            is_mid_sentence and opening[0].isdigit() and not _ITEM.match(ending.lstrip())
        )
        if not (is_a_heading or is_an_item or _CELLS.search(ending.lstrip())):
            gaps.append((start, position + len(line) - len(opening)))
            evidence += is_mid_sentence * (2 if opening[0].islower() else 1)
    # In any note the longest line is full, so one that ends a sentence proves nothing.
    return gaps if evidence >= 2 else []
