"""A note's words, and the features that the network reads for each beside the encoder's vector."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from clintime.document.document import Document
from clintime.document.folding import BREAK
from clintime.document.layout import Phase
from clintime.document.note import TIMEX_TYPES, Span, Timex

Ints = NDArray[np.int64]

WORDS_AT_ONCE = 6000
"""A longer note is read in parts, which keeps memory flat. An ordinary note is far shorter."""
PHASES = {phase: number for number, phase in enumerate(Phase)}
STORY, ASIDE = len(PHASES), len(PHASES) + 1
"""A case report has these in place of a record's phases: the patient's story, and the tables and text around it."""
PHASE_COUNT = len(PHASES) + 2
SPELLINGS = 1 << 13
"""Words and their endings are hashed into so many rows."""
_SHAPES = tuple(map(re.compile, (r"[a-z]+", r"[A-Z][a-z]+", r"[A-Z]+", r"[A-Za-z]+", r"\d+", r"[\d./-]+", r".", r".*")))
CAPITALS, LAST_SHAPE_OF_LETTERS = 2, 3
_LONGEST_TITLE = 5
_OPENINGS = 4
"""A word opens nothing, or else some of a sentence, a line and a paragraph."""
_TABS_IN_A_ROW = 2
"""A sentence with so many tabs is a row of a table."""
FEATURE_SIZES = (PHASE_COUNT, len(_SHAPES), _OPENINGS, 1 + 2 * len(TIMEX_TYPES))
PHASE_COLUMN, SHAPE_COLUMN, OPENING_COLUMN = range(3)

_DIGITS = re.compile(r"\d+")


class Words:
    """A document's words, with the number of each one's sentence, paragraph, section and phase."""

    def __init__(self, document: Document) -> None:
        layout, text = document.layout, document.note.text
        self.text, self.folded = text, layout.folded
        sentences = [tokens for sentence in layout.sentences if (tokens := layout.tokens(sentence))]
        self.spans = [token for tokens in sentences for token in tokens]
        self._starts, self._ends = np.array(self.spans, dtype=np.int64).reshape(-1, 2).T
        spelled = [_spelling(text[start:end]) for start, end in self.spans]
        self._spelled = np.array(spelled, dtype=np.int64).reshape(-1, 3)
        characters = np.frombuffer(self.folded.encode("utf-32-le", errors="replace"), dtype=np.uint32)
        self._initials = characters[self._starts]
        self.is_comma = np.isin(self._initials, [*map(ord, ",;:()")])
        breaks = np.flatnonzero(characters == ord(BREAK))
        self._starts_line = np.searchsorted(breaks, self._starts) > np.searchsorted(
            breaks, np.append(0, self._ends)[:-1]
        )
        sizes = np.array([len(tokens) for tokens in sentences], dtype=np.int64)
        self.sentence: Ints = np.repeat(np.arange(len(sizes)), sizes)
        self.paragraph: Ints = np.repeat([layout.paragraph_number(tokens[0][0]) for tokens in sentences], sizes)
        self.section: Ints = np.searchsorted([part.start for part in layout.sections], self._starts, "right") - 1
        self.phase: Ints = np.array([PHASES[part.phase] for part in layout.sections])[self.section]
        if outline := document.outline:
            spans = ((tokens[0][0], tokens[-1][1]) for tokens in sentences)
            in_story = [outline.tells(start) and text.count("\t", start, end) < _TABS_IN_A_ROW for start, end in spans]
            self.phase = np.repeat(np.where(in_story, STORY, ASIDE), sizes)

    def __len__(self) -> int:
        return len(self.spans)

    def covering(self, spans: Sequence[Span]) -> Ints:
        """The first and last word of each span. A span of blanks takes the word after it."""
        starts, ends = np.array(spans, dtype=np.int64).reshape(-1, 2).T
        first = np.minimum(np.searchsorted(self._ends, starts, "right"), len(self) - 1)
        return np.stack([first, np.maximum(np.searchsorted(self._starts, ends) - 1, first)], axis=1)

    def parts(self, limit: int) -> list[slice]:
        """Runs of whole sentences, of about `limit` words at most."""
        count = -(-len(self) // limit)
        cuts = np.searchsorted(self.sentence, self.sentence[np.arange(count) * len(self) // max(count, 1)]).tolist()
        return [slice(start, end) for start, end in zip(cuts, [*cuts[1:], len(self)], strict=False) if start < end]

    def features(self, timexes: Sequence[Timex]) -> Ints:
        """A row for each word: a column for each of `FEATURE_SIZES`, then two of spelling."""
        spelled, starts_line = self._spelled, self._starts_line
        opening = np.diff(self.sentence, prepend=-1) + starts_line + (np.diff(self.paragraph, prepend=0) > 0)
        inside = np.zeros(len(self), dtype=np.int64)
        for timex, (first, last) in zip(timexes, self.covering([timex.span for timex in timexes]), strict=True):
            kind = TIMEX_TYPES.index(timex.type) if timex.type in TIMEX_TYPES else 0
            inside[first : last + 1], inside[first] = 2 * kind + 2, 2 * kind + 1
        return np.column_stack([self.phase, spelled[:, 0], np.minimum(opening, _OPENINGS - 1), inside, spelled[:, 1:]])

    def headings(self, part: slice) -> Ints:
        """For each word, the last word of the title and of the label that it stands under, counted from 1; or 0.

        A label is whatever has a colon after it. A title is a label in capitals or at a line's end, or a short line.
        """
        numbers, is_colon = np.arange(len(self)), self._initials == ord(":")
        ends_line = np.append(self._starts_line[1:], True)
        is_word = self._spelled[:, 0] <= LAST_SHAPE_OF_LETTERS
        is_label = is_word & np.append(is_colon[1:], False)
        in_line = numbers - np.maximum.accumulate(numbers * self._starts_line)
        is_title = is_label & ((self._spelled[:, 0] == CAPITALS) | np.append(ends_line[1:], True))
        is_title |= is_word & ends_line & (in_line < _LONGEST_TITLE)
        marks = np.stack([is_title, is_label | is_title], axis=1)[part]
        headings: Ints = np.maximum.accumulate(marks * np.arange(1, len(marks) + 1)[:, None])
        return np.vstack([np.zeros_like(headings[:1]), headings[:-1]])


@lru_cache(maxsize=1 << 15)
def _spelling(word: str) -> tuple[int, int, int]:
    shape = next(number for number, pattern in enumerate(_SHAPES) if pattern.fullmatch(word))
    plain = _DIGITS.sub("0", word.lower()).encode(errors="replace")
    return shape, zlib.crc32(plain) % SPELLINGS, zlib.crc32(b"-" + plain[-3:]) % SPELLINGS
