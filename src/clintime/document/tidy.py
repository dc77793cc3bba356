"""Undo what saving did to a note, so that the models read it as it was typed, and move spans between the two."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from clintime.document.markup import Edit, emphasis_edits, escape_edits, html_edits
from clintime.document.note import Event, Note, Span, Timex

Mention = TypeVar("Mention", Timex, Event)

_PLAIN = (
    dict.fromkeys("\u00a0\u2007\u2009\u202f\0", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
)
_FANCY = re.compile(f"[{''.join(_PLAIN)}]")
_LONE_CR = re.compile(r"\r(?!\r?\n)")
# Soft hyphens and characters with no width. A search skips ahead quickly only to a class that is not repeated.
_INVISIBLE = re.compile(r"[\u00ad\u200b\ufeff][\u00ad\u200b\ufeff]*")
_NUMBERED = re.compile(r"(\d{1,2}) ?[.)] ")
_ITEM = re.compile(r"[-*•>] |# (?!\d)|[A-Z][A-Za-z /&]{0,40}:")
_MARGINS = range(36, 133)
"""The columns at which editors and terminals wrap."""
_LEAST_EVIDENCE = 2
"""How many sentences must run on across a line end before the note counts as wrapped."""


class TidyText:
    """`note` has no markup and no hard wraps, and has LF line ends and ordinary spaces, hyphens and quotes."""

    def __init__(self, saved: Note) -> None:
        self._saved = saved
        self._steps: list[_Step] = []
        text = saved.text
        # HTML is read twice, since exports often escape it again: "two&amp;nbsp;days".
        for edits_of in (escape_edits, html_edits, html_edits, emphasis_edits, _invisible_edits):
            if edits := list(edits_of(text)):
                self._steps.append(step := _Step(text, edits))
                text = step.text
        text = _unwrapped(_plain(text.replace("\r", "\n")))
        spans = {mention.span: self._in_tidy(mention.span) for mention in saved.mentions}
        self._given = {(mention.id, spans[mention.span]): mention.span for mention in saved.mentions}
        if text == saved.text or not text.strip() or any(start >= end for start, end in spans.values()):
            self.note = saved
        else:
            timexes = tuple(_at(timex, spans[timex.span], text) for timex in saved.timexes)
            events = tuple(_at(event, spans[event.span], text) for event in saved.events)
            self.note = replace(saved, text=text, timexes=timexes, events=events)

    def restored(self, result: Note) -> Note:
        """The result for `note`, with the saved text and its offsets. Spans that the user gave are unchanged."""
        if self.note is self._saved:
            return result
        timexes, events = tuple(map(self._restored, result.timexes)), tuple(map(self._restored, result.events))
        return replace(result, text=self._saved.text, timexes=timexes, events=events)

    def _restored(self, mention: Mention) -> Mention:
        span = self._given.get((mention.id, mention.span)) or self._in_saved(mention.span)
        return _at(mention, span, self._saved.text)

    def _in_tidy(self, span: Span) -> Span:
        for step in self._steps:
            span = _moved(span, step.before, step.after)
        return span

    def _in_saved(self, span: Span) -> Span:
        for step in reversed(self._steps):
            span = _moved(span, step.after, step.before)
        return span


class _Step:
    """A text after some edits, with the span that each edit has in the text before and after."""

    def __init__(self, text: str, edits: Iterable[Edit]) -> None:
        self.before: list[Span] = [(0, 0)]
        self.after: list[Span] = [(0, 0)]
        pieces = []
        for start, end, replacement in edits:
            kept = text[self.before[-1][1] : start]
            new_start = self.after[-1][1] + len(kept)
            pieces += [kept, replacement]
            self.before.append((start, end))
            self.after.append((new_start, new_start + len(replacement)))
        self.text = "".join(pieces) + text[self.before[-1][1] :]


def _moved(span: Span, source: list[Span], target: list[Span]) -> Span:
    """The same words on the other side of a step. An edit that the span covers in part is taken whole."""
    start, end = span
    passed = bisect_right(source, start, key=lambda edit: edit[1]) - 1
    is_inside = passed + 1 < len(source) and source[passed + 1][0] <= start
    last = max(bisect_left(source, end, key=lambda edit: edit[0]) - 1, 0)
    return (
        target[passed + 1][0] if is_inside else target[passed][1] + start - source[passed][1],
        target[last][1] + max(end - source[last][1], 0),
    )


def _plain(text: str) -> str:
    """`str.translate` is far slower on a text with any character outside ASCII."""
    return _FANCY.sub(lambda found: _PLAIN[found[0]], text)


def _invisible_edits(text: str) -> list[Edit]:
    """With the white space that ends a line, CRLF's CR included."""
    plain, end = _plain(_LONE_CR.sub("\n", text)), -1
    edits = [Edit(*match.span(), "") for match in _INVISIBLE.finditer(plain)]
    for line in plain.split("\n")[:-1]:
        end += len(line) + 1
        if blanks := len(line) - len(line.rstrip(" \t\r")):
            edits.append(Edit(end - blanks, end, ""))
    return sorted(edits)


def _at(mention: Mention, span: Span, text: str) -> Mention:
    words = text[span[0] : span[1]]
    return mention if (span, words) == (mention.span, mention.text) else replace(mention, span=span, text=words)


def _unwrapped(text: str) -> str:
    """Wraps become spaces, if the note keeps to a margin and its sentences run on across it."""
    lines = text.split("\n")
    margin = max(map(len, lines))
    if margin not in _MARGINS:
        return text
    wraps, is_in_capitals = list(_wraps(lines, margin)), text.isupper()
    evidence = sum(
        is_a_wrap and (is_in_capitals or not line.lstrip()[0].isupper()) and not above.endswith((".", ":"))
        for is_a_wrap, (above, line) in zip(wraps, pairwise(lines), strict=True)
    )
    if evidence < _LEAST_EVIDENCE:
        return text
    return lines[0] + "".join((" " if wrap else "\n") + line for wrap, line in zip(wraps, lines[1:], strict=True))


def _wraps(lines: list[str], margin: int) -> Iterator[bool]:
    """For each line end: the next word would not have fitted before it, and opens no item or heading."""
    number = int(first[1]) if (first := _NUMBERED.match(lines[0].lstrip())) else 0
    for above, line in pairwise(lines):
        opening = line.lstrip()
        is_full = bool(above and opening) and len(above) + 1 + len(opening.partition(" ")[0]) > margin
        if numbered := _NUMBERED.match(opening):
            # "seen on January" runs on into "19. She", unless the list has come to 18.
            is_an_item = not is_full or above.endswith((".", ":")) or 0 < number == int(numbered[1]) - 1
            number = int(numbered[1]) if is_an_item else number
        else:
            is_an_item = bool(_ITEM.match(opening))
        yield is_full and not is_an_item
