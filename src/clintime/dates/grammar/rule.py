"""How a grammar rule is written and applied."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from clintime.dates.grammar.forms import DateOrder, Expression, Form, Meaning, NotATime
from clintime.document.layout import Layout
from clintime.document.patterns import ends_with, starts_with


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
    def end(self) -> int:
        return self.matches[0].end()

    @property
    def as_written(self) -> str:
        return self.layout.text[self.start : self.end]

    def follows(self, pattern: str) -> bool:
        return bool(ends_with(self.layout.folded, self.start, pattern))

    def precedes(self, pattern: str) -> bool:
        return bool(starts_with(self.layout.folded, self.end, pattern))


Patterns = str | tuple[str, ...]
Reader = Callable[[Hit], Meaning | Form | None]


@dataclass(frozen=True)
class Rule:
    name: str
    example: str
    """Text with the expression in square brackets. Those of a mask, "[**" and "**]", are text."""
    patterns: tuple[str, ...]
    """Other ways to write the same thing, which may share the names of their groups."""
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
        meaning = self.read(Hit(layout, style, tuple(matches)))
        if meaning is None:
            return None
        return Expression(
            (match.start(), end), meaning if isinstance(meaning, Meaning) else Meaning(meaning), self.name
        )


class Rules(list[Rule]):
    """Rules in order of priority. Of those that share a pattern, the first to read a match has it."""

    def add(
        self, example: str, pattern: Patterns, before: str | None = None, after: str | None = None
    ) -> Callable[[Reader], Reader]:
        def register(read: Reader) -> Reader:
            self.append(Rule(read.__name__, example, _as_tuple(pattern), read, before, after))
            return read

        return register

    def block(
        self, name: str, example: str, pattern: Patterns, before: str | None = None, after: str | None = None
    ) -> None:
        """Add a rule for words that are no time, so that no shorter match inside them stands."""
        self.append(Rule(name, example, _as_tuple(pattern), lambda _: NotATime(), before, after))


def _as_tuple(pattern: Patterns) -> tuple[str, ...]:
    return (pattern,) if isinstance(pattern, str) else pattern
