"""Regular expressions for a note's words.

Patterns run on the folded note. In them a space stands for white space, and `~` for optional
white space, so that one pattern reads both "POD#2" and i2b2's "POD # 2".
"""

import re
from functools import cache

TILDE = r"\x7e"
"""A real tilde, as in "~3 days"."""
CONTEXT = 64
"""How many characters a rule can see before its match."""


def expanded(pattern: str) -> str:
    return pattern.replace(" ", r"\s{1,12}").replace("~", r"\s{0,4}")


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(expanded(pattern))


def ends_with(text: str, position: int, pattern: str) -> re.Match[str] | None:
    """Whether the pattern, starting at a word, runs up to this position."""
    return _as_ending(pattern).search(text, position - CONTEXT, position)


def starts_with(text: str, position: int, pattern: str) -> re.Match[str] | None:
    """Whether the pattern follows this position and ends with a word."""
    return _as_opening(pattern).match(text, position)


@cache
def _as_ending(pattern: str) -> re.Pattern[str]:
    return compiled(rf"(?<![a-z](?=[a-z]))(?:{pattern})~$")


@cache
def _as_opening(pattern: str) -> re.Pattern[str]:
    return compiled(rf"~(?:{pattern})(?:(?<![a-z])|(?![a-z]))")
