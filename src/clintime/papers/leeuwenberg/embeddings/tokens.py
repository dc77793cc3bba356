"""A note as the words that embeddings give vectors for."""

import re
from bisect import bisect_left, bisect_right

from clintime.document.layout import Layout
from clintime.document.note import Span

_DIGIT = re.compile(r"\d")


def plain(word: str) -> str:
    """Lower case with every digit 0, so that dates and doses of one shape are one word."""
    return _DIGIT.sub("0", word.lower())


class TokenizedText:
    """The words depend on the text alone, so vectors can be cached whatever the note's labels are."""

    def __init__(self, text: str) -> None:
        layout = Layout(text)
        self.spans: list[Span] = []
        self.sentences: list[range] = []
        for sentence in layout.sentences:
            if tokens := layout.tokens(sentence):
                self.sentences.append(range(len(self.spans), len(self.spans) + len(tokens)))
                self.spans += tokens
        self.spelled = [text[start:end] for start, end in self.spans]

    def __len__(self) -> int:
        return len(self.spans)

    def covering(self, span: Span) -> range:
        """The words that the span touches; for a blank span, its neighbour. Empty only in a note with no words."""
        first = min(bisect_right(self.spans, span[0], key=lambda word: word[1]), max(len(self) - 1, 0))
        last = bisect_left(self.spans, span[1], key=lambda word: word[0])
        return range(first, min(max(last, first + 1), len(self)))

    def around(self, words: range, margin: int) -> range:
        return range(max(words.start - margin, 0), min(words.stop + margin, len(self)))

    def sentence(self, words: range) -> range:
        """From the start of the first word's sentence to the end of the last one's."""
        if not words:
            return words
        first, last = (bisect_right(self.sentences, words[end], key=lambda found: found.start) - 1 for end in (0, -1))
        return range(self.sentences[first].start, self.sentences[last].stop)
