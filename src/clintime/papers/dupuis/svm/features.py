"""Three bags of words side by side: around the mention, its previous timex, and its previous absolute timex."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.sparse import csr_matrix

from clintime.document.note import Note, Timex
from clintime.evaluation.anchors.classes import neighbours
from clintime.papers.dupuis.token_windows import TokenWindows
from clintime.time.conventions import Convention

Bag = Counter[str]
_NUMBER_WORDS = re.compile(r"\b(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b")
_windows = lru_cache(maxsize=1)(TokenWindows)


@dataclass(frozen=True, slots=True)
class BagOfWords:
    convention: Convention
    window: int
    loses_numbers: bool = False
    """The authors' 2015 run normalises numbers in the vocabulary only, so that none is ever counted."""

    def bag(self, note: Note, timex: Timex) -> Bag:
        near = neighbours(note, timex, self.convention)
        # The authors' window ends one token early.
        after = self.window - (self.convention == "published")
        texts = {
            "mention": self._around(note, timex, self.window, after),
            "previous": self._around(note, near.previous, 1, 0),
            "previous_absolute": self._around(note, near.previous_absolute, 1, 0),
        }
        return Counter(f"{part}:{word}" for part, text in texts.items() for word in self._words(text.lower()))

    def _around(self, note: Note, timex: Timex | None, before: int, after: int) -> str:
        tokens = _windows(note.text)
        if timex is None or (self.convention == "published" and not tokens.is_aligned(timex.span)):
            return ""
        return f"{tokens.before(timex.span, before)} {timex.text} {tokens.after(timex.span, after)}"

    def _words(self, text: str) -> list[str]:
        if self.convention == "standard":
            return re.findall(r"\w+", re.sub(r"\d+", "0", text))
        # Each digit or number word becomes N, and scikit-learn then drops tokens of one character.
        words = re.findall(r"\w\w+", _NUMBER_WORDS.sub("N", re.sub(r"\d", "N", text)))
        return [word.lower() for word in words if not (self.loses_numbers and "N" in word)]


def vocabulary_of(bags: Iterable[Bag]) -> list[str]:
    return sorted({word for bag in bags for word in bag})


def vectors(bags: Sequence[Bag], vocabulary: Sequence[str]) -> csr_matrix:
    places = {word: place for place, word in enumerate(vocabulary)}
    cells = [
        (count, row, places[word]) for row, bag in enumerate(bags) for word, count in bag.items() if word in places
    ]
    counts, rows, columns = np.array(cells, np.int32).reshape(-1, 3).T
    return csr_matrix((counts.astype(float), (rows, columns)), (len(bags), len(vocabulary)))
