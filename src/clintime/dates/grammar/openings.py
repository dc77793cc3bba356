"""Find the matches of many patterns in one pass, by trying each only where its first letters stand.

The first letters are worked out from the patterns themselves, so a new rule needs nothing more.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from re import _compiler, _parser  # type: ignore[attr-defined]
from typing import Any

from clintime.document.patterns import expanded

_LENGTH, _OF_THE_NEXT = 4, 3
"""How many characters of a word decide which patterns are tried at it, and of the next word after a determiner."""
_DETERMINER = r"(?:the|a|his|her|\d\d?)"
"""Half of all tries would be at these, since so many patterns may open with one. Each is shorter than `_LENGTH`."""
_LONGEST = _LENGTH + _OF_THE_NEXT
_WIDEST_CLASS = 8
# An expression starts and ends with a word, but for the x of "x3 days".
WORD_START = r"(?:(?<![a-z0-9])|(?<=\bx)(?=\d))"
WORD_END = r"(?:(?<![a-z0-9])|(?![a-z0-9]))"
_PREFIX = rf"{_DETERMINER}\s.{{0,{_OF_THE_NEXT}}}|\S{{1,{_LENGTH - 1}}}.?"
# A match takes the rest of its word, so that the search does not stop at each letter.
_PREFIXES = re.compile(rf"{WORD_START}(?=({_PREFIX}))(?:[a-z]++|.)\s*+", re.DOTALL)
_CAN_GROW = re.compile(rf"\S{{1,{_LENGTH - 1}}}|{_DETERMINER} \S{{0,{_OF_THE_NEXT - 1}}}")
_STANDS_FOR = {"CATEGORY_DIGIT": "0", "CATEGORY_SPACE": " "}


class Scanner:
    """Gives what `finditer` would for each pattern. No pattern may start with white space."""

    def __init__(self, patterns: Sequence[str]) -> None:
        # Parsing is most of the cost of starting up, so one parse serves both the openings and the compiler.
        self._parsed = [_parser.parse(expanded(f"(?:{pattern}){WORD_END}")) for pattern in patterns]
        self._compiled = cache(lambda number: _compiler.compile(self._parsed[number]))
        self._by_opening: dict[str, set[int]] = defaultdict(set)
        for number, parsed in enumerate(self._parsed):
            for opening in _openings_of(parsed):
                self._by_opening[opening].add(number)
        self._worth_trying = lru_cache(maxsize=20_000)(self._starting_with)

    def scan(self, folded: str) -> Iterator[tuple[int, re.Match[str]]]:
        """Each match, with the number of its pattern."""
        reached, worth_trying = [0] * len(self._parsed), self._worth_trying
        for prefix in _PREFIXES.finditer(folded):
            if patterns := worth_trying(prefix[1]):
                start = prefix.start()
                for number, pattern in patterns:
                    if (match := pattern.match(folded, start)) and start >= reached[number]:
                        reached[number] = match.end()
                        yield number, match

    def _starting_with(self, prefix: str) -> tuple[tuple[int, re.Pattern[str]], ...]:
        """Most prefixes add no pattern to those of their own first characters, which are cached too."""
        shorter = self._worth_trying(prefix[:-1]) if prefix else ()
        if not (own := self._by_opening.get("".join(map(_character_class, prefix)))):
            return shorter
        return tuple((number, self._compiled(number)) for number in sorted(own.union(dict(shorter))))


def openings(pattern: str) -> set[str]:
    """Every match starts with one of these, where 0 is any digit and a space any white space.

    >>> sorted(openings("(?:the )?days?"))
    ['day', 'days', 'the  ', 'the day']
    """
    return _openings_of(_parser.parse(expanded(pattern)))


def _openings_of(parsed: Any) -> set[str]:
    finished: set[str] = set()
    return _extended({""}, parsed, finished) | finished


def _character_class(character: str) -> str:
    return "0" if character.isdecimal() else " " if character.isspace() else character


def _extended(prefixes: set[str], steps: Any, finished: set[str]) -> set[str]:
    """Extend each prefix by these steps of a parsed pattern. One that cannot grow joins `finished`."""
    for kind, argument in steps:
        if not prefixes:
            break
        match kind.name:
            case "LITERAL" | "IN" if characters := _characters(
                [(kind, argument)] if kind.name == "LITERAL" else argument
            ):
                longer = {prefix + character for prefix in prefixes for character in characters}
                prefixes = set(filter(_CAN_GROW.fullmatch, longer))
                finished |= longer - prefixes
            case "SUBPATTERN":
                prefixes = _extended(prefixes, argument[-1], finished)
            case "BRANCH":
                prefixes = {prefix for branch in argument[1] for prefix in _extended(prefixes, branch, finished)}
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                prefixes = _repeated(prefixes, finished, *argument)
            case "ASSERT" | "ASSERT_NOT" | "AT":
                pass
            case _:
                finished |= prefixes
                return set()
    return prefixes


def _repeated(prefixes: set[str], finished: set[str], least: int, most: int, steps: Any) -> set[str]:
    reached = set() if least else set(prefixes)
    for count in range(1, min(most, _LONGEST) + 1):
        prefixes = _extended(prefixes, steps, finished)
        if not prefixes:
            break
        if count >= min(least, _LONGEST):
            reached |= prefixes
    return reached


def _characters(members: Any) -> set[str]:
    """Nothing for a class too wide to list."""
    found: set[str] = set()
    for kind, argument in members:
        if kind.name == "LITERAL":
            found.add(_character_class(chr(argument)))
        elif kind.name == "RANGE":
            found.update(_character_class(chr(code)) for code in range(argument[0], argument[1] + 1))
        elif kind.name == "CATEGORY" and argument.name in _STANDS_FOR:
            found.add(_STANDS_FOR[argument.name])
        else:
            return set()
    return found if len(found) <= _WIDEST_CLASS else set()
