"""Cut a note's words into a transformer's pieces, and a note of any length into overlapping windows. No torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from clintime.document.note import Span

WINDOW = 160
"""Word pieces in a window. MiniLM was tuned on 128, and attention costs the square of the length."""
_MARGIN = 10
_LONGEST_WORD = 40
_REMEMBERED_WORDS = 50_000


@dataclass(frozen=True)
class Pieces:
    """A note cut into word pieces. `owners` has the number of the word that each piece is part of."""

    ids: NDArray[np.int64]
    owners: NDArray[np.int64]
    words: int


class PieceCutter:
    def __init__(self, tokenizer: Tokenizer, window: int) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer, self.window = tokenizer, window
        # Whatever the tokenizer puts around a text, such as BERT's [CLS] and [SEP].
        probe = tokenizer.encode("a")
        special = probe.special_tokens_mask
        self._opening = np.array(probe.ids[: special.index(0)], dtype=np.int64)
        self._closing = np.array(probe.ids[len(special) - special[::-1].index(0) :], dtype=np.int64)
        self._known: dict[str, list[int]] = {}

    def cut(self, text: str, words: Sequence[Span]) -> Pieces:
        """Each word is cut as if one space stood before it, so line ends and odd spacing change nothing."""
        if len(self._known) > _REMEMBERED_WORDS:
            self._known.clear()
        spelled = [f" {text[start:end][:_LONGEST_WORD]}" for start, end in words]
        spelled[:1] = [word[1:] for word in spelled[:1]]
        ids = [self._known.get(word) or self._ids(word) for word in spelled]
        owners = np.repeat(np.arange(len(ids)), [len(own) for own in ids] or 0)
        return Pieces(np.array([piece for own in ids for piece in own], dtype=np.int64), owners, len(ids))

    def windows(self, pieces: Pieces) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        """The ids of each window as a row, and for each piece its place among all the rows' outputs.

        A piece is read from the window where it has most context.
        """
        spans = windows(len(pieces.ids), self.window)
        rows = np.stack([np.concatenate([self._opening, pieces.ids[slice(*read)], self._closing]) for read, _ in spans])
        places = [
            np.arange(*kept) - read[0] + len(self._opening) + row * rows.shape[1]
            for row, (read, kept) in enumerate(spans)
        ]
        return rows, np.concatenate(places)

    def _ids(self, word: str) -> list[int]:
        # A lone surrogate would stop the tokenizer.
        ids: list[int] = self.tokenizer.encode(word.encode(errors="replace").decode(), add_special_tokens=False).ids
        self._known[word] = ids
        return ids


def windows(count: int, size: int) -> list[tuple[Span, Span]]:
    """For each window, the pieces that it reads and those whose vectors are kept. Equal lengths need no padding."""
    if count <= size:
        return [((0, count), (0, count))] if count else []
    overlap = min(2 * _MARGIN, size // 2)
    number = -(-(count - overlap) // (size - overlap))
    length = -(-(count + (number - 1) * overlap) // number)
    starts = [place * (count - length) // (number - 1) for place in range(number)]
    cuts = [0, *((start + length + following) // 2 for start, following in pairwise(starts)), count]
    return [((start, start + length), (cuts[place], cuts[place + 1])) for place, start in enumerate(starts)]
