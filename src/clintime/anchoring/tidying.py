"""Read a note as it was written, not as it was saved: no carriage returns, hard wraps or invisible characters."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from clintime.notes.folding import hard_wraps
from clintime.notes.note import Note, Span

_UNSEEN = re.compile("[\u00ad\u200b\u2060\ufeff]+|\r(?=\n)")
_LOOKS_ALIKE = str.maketrans(
    dict.fromkeys("\u00a0\u2007\u2009\u200a\u202f", " ") | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
)


class Tidied:
    """A text with some stretches replaced, which can say where each of its spans came from."""

    def __init__(self, text: str, changes: list[tuple[Span, str]]) -> None:
        pieces, position, lost = [], 0, 0
        self._ends: list[int] = []
        self._lost = [0]
        for (start, end), replacement in changes:
            pieces += [text[position:start], replacement]
            position, lost = end, lost + end - start - len(replacement)
            self._ends.append(end - lost)
            self._lost.append(lost)
        self.text = "".join([*pieces, text[position:]])

    def source(self, span: Span) -> Span:
        start, end = span
        return start + self._lost[bisect_right(self._ends, start)], end + self._lost[bisect_left(self._ends, end)]


class Tidying:
    def __init__(self, note: Note) -> None:
        self._source = note.text
        plain = note.text if note.text.isascii() else note.text.translate(_LOOKS_ALIKE)
        self._visible = Tidied(plain, [(found.span(), "") for found in _UNSEEN.finditer(plain)])
        text = self._visible.text
        gaps = [(gap, "" if _is_a_split_word(text, gap) else " ") for gap in hard_wraps(text)]
        self._unwrapped = Tidied(text, gaps)
        self.note = replace(note, text=self._unwrapped.text)

    def restored(self, found: Note) -> Note:
        """What was found in the tidy note, with the spans and words of the original."""
        if found.text == self._source:
            return found

        def source(span: Span) -> Span:
            return self._visible.source(self._unwrapped.source(span))

        text = self._source
        timexes = [replace(timex, span=source(timex.span)) for timex in found.timexes]
        events = [replace(event, span=source(event.span)) for event in found.events]
        return replace(
            found,
            text=text,
            timexes=tuple(replace(timex, text=text[slice(*timex.span)]) for timex in timexes),
            events=tuple(replace(event, text=text[slice(*event.span)]) for event in events),
        )


def _is_a_split_word(text: str, gap: Span) -> bool:
    """ "Follow-" at the end of a line, and "up" on the next."""
    start, end = gap
    return text[start - 1 : start + 1] == "-\n" and text[start - 2].isalnum() and text[end].isalnum()
