"""Give the models a note as it was typed, whatever saving did to it, and their spans back in the saved text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from clintime.document.note import Event, Note, Span, Timex

Mention = TypeVar("Mention", Timex, Event)

_PLAIN = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u202f\0", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2212", "-")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
)
_LONE_CR = re.compile(r"\r(?!\r?\n)")
# White space that ends a line, CRLF's CR included; soft hyphens and characters with no width.
_UNSEEN = re.compile(r"(?<![ \t\r])[ \t\r]++(?=\n)|[\u00ad\u200b\ufeff]+")
_NUMBERED = re.compile(r"(\d{1,2}) ?[.)] ")
_ITEM = re.compile(r"[-*•>] |# (?!\d)|[A-Z][A-Za-z /&]{0,40}:")
_MARGINS = range(36, 133)
_LEAST_EVIDENCE = 2


class TidyText:
    """`note` has LF line ends, ordinary spaces, hyphens and quotes, and no hard wraps."""

    def __init__(self, saved: Note) -> None:
        self._saved = saved
        text = _LONE_CR.sub("\n", saved.text).translate(_PLAIN)
        # Where each cut ends in the saved text and in the plain one.
        self._saved_ends, self._plain_ends = [0], [0]
        for cut in _UNSEEN.finditer(text):
            self._plain_ends.append(self._plain_ends[-1] + cut.start() - self._saved_ends[-1])
            self._saved_ends.append(cut.end())
        text = _unwrapped(_UNSEEN.sub("", text))
        spans = {each.span: (self._in_plain(each.span[0]), self._in_plain(each.span[1])) for each in saved.mentions}
        self._given = {(each.id, spans[each.span]): each.span for each in saved.mentions}
        if text == saved.text or not text.strip() or any(start == end for start, end in spans.values()):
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
        start, end = mention.span
        span = self._given.get((mention.id, mention.span)) or (
            self._in_saved(start, bisect_right(self._plain_ends, start) - 1),
            self._in_saved(end, max(bisect_left(self._plain_ends, end) - 1, 0)),
        )
        return _at(mention, span, self._saved.text)

    def _in_saved(self, offset: int, cut: int) -> int:
        return offset - self._plain_ends[cut] + self._saved_ends[cut]

    def _in_plain(self, offset: int) -> int:
        cut = bisect_right(self._saved_ends, offset) - 1
        moved = offset - self._saved_ends[cut] + self._plain_ends[cut]
        return min([moved, *self._plain_ends[cut + 1 : cut + 2]])


def _at(mention: Mention, span: Span, text: str) -> Mention:
    return replace(mention, span=span, text=text[span[0] : span[1]])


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
