"""Tokens around a mention, for the anchoring paper's models. A pattern stands in for its spaCy tokenizer."""

import re
from bisect import bisect_left, bisect_right

from clintime.document.note import Span

# As in spaCy, "02/13/2004" and "4:30" are one token each.
_TOKEN = re.compile(r"\d+(?:[/:.]\d+)+|\w+|[^\w\s]")


class TokenWindows:
    def __init__(self, text: str) -> None:
        self._text = text
        spans = [match.span() for match in _TOKEN.finditer(text)]
        self._starts, self._ends = [start for start, _ in spans], [end for _, end in spans]

    def before(self, span: Span, count: int) -> str:
        last = bisect_left(self._starts, span[0])
        return self._text[self._starts[max(last - count, 0)] : span[0]] if count and last else ""

    def after(self, span: Span, count: int) -> str:
        first = bisect_right(self._ends, span[1])
        ends = self._ends[first : first + count]
        return self._text[span[1] : ends[-1]] if ends else ""

    def is_aligned(self, span: Span) -> bool:
        return span[0] in self._starts and span[1] in self._ends
