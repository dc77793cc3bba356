"""How a grammar rule is written and applied.

Patterns run on the folded note. In them a space stands for white space, and `~` for optional
white space, so that one pattern reads both "POD#2" and i2b2's "POD # 2".
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from clintime.dates.grammar.forms import DateOrder, Expression, Form, NotATime, Reading
from clintime.document.layout import Layout

TILDE = r"\x7e"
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


@dataclass(frozen=True)
class Style:
    """What the whole note says about how to read its parts."""

    order: DateOrder = "mdy"
    is_british: bool = False
    has_military_time: bool = False


@dataclass(slots=True)
class Hit:
    """A match with its surroundings. Indexing finds a named group in any of the rule's patterns."""

    layout: Layout
    style: Style
    matches: tuple[re.Match[str], ...]

    def __getitem__(self, group: str) -> str:
        for match in self.matches:
            if group in match.re.groupindex and (words := match[group]):
                return words
        return ""

    @property
    def text(self) -> str:
        return self.matches[0][0]

    @property
    def start(self) -> int:
        return self.matches[0].start()

    @property
    def as_written(self) -> str:
        return self.layout.text[self.start : self.matches[0].end()]

    def follows(self, pattern: str) -> bool:
        return bool(ends_with(self.layout.folded, self.start, pattern))

    def precedes(self, pattern: str) -> bool:
        return bool(starts_with(self.layout.folded, self.matches[0].end(), pattern))


Reader = Callable[[Hit], Reading | Form | None]


@dataclass(frozen=True)
class Rule:
    name: str
    example: str
    """Text with the expression in square brackets."""
    pattern: str
    read: Reader
    before: str | None = None
    after: str | None = None
    """Context that must be there. What a group named `own` matches in `after` joins the span."""

    def apply(self, match: re.Match[str], layout: Layout, style: Style) -> Expression | None:
        matches, end = [match], match.end()
        if self.after:
            if not (after := starts_with(layout.folded, end, self.after)):
                return None
            matches.append(after)
            end = max(end, after.end("own")) if "own" in after.re.groupindex else end
        if self.before:
            if not (before := ends_with(layout.folded, match.start(), self.before)):
                return None
            matches.append(before)
        reading = self.read(Hit(layout, style, tuple(matches)))
        if reading is None:
            return None
        return Expression(
            (match.start(), end), reading if isinstance(reading, Reading) else Reading(reading), self.name
        )


class Rules(list[Rule]):
    """Rules in order of priority. Of those that share a pattern, the first to read a match has it."""

    def add(
        self, example: str, pattern: str, before: str | None = None, after: str | None = None
    ) -> Callable[[Reader], Reader]:
        def register(read: Reader) -> Reader:
            self.append(Rule(read.__name__, example, pattern, read, before, after))
            return read

        return register

    def block(self, name: str, example: str, pattern: str, before: str | None = None, after: str | None = None) -> None:
        self.append(Rule(name, example, pattern, lambda _: NotATime(), before, after))
