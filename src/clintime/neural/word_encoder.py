"""A transformer's vector for each word of a note of any length, from overlapping windows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch

from clintime.document.note import Span
from clintime.neural.transformer import Transformer

WINDOW = 160
"""Word pieces in a window. MiniLM was tuned on 128, and attention costs the square of the length."""
_MARGIN = 10
_WINDOWS_AT_ONCE = 16
_LONGEST_WORD = 40


@dataclass(frozen=True)
class Pieces:
    """A note cut into word pieces. `owners` has the number of the word that each piece is part of."""

    ids: torch.Tensor
    owners: torch.Tensor
    words: int


class WordEncoder(torch.nn.Module):
    def __init__(self, transformer: Transformer) -> None:
        super().__init__()
        self.transformer = transformer
        self.network = transformer.network
        self._size = min(WINDOW, transformer.max_length - 4)
        # Whatever the tokenizer puts around a text, such as BERT's [CLS] and [SEP].
        probe = transformer.tokenizer("a", return_special_tokens_mask=True)
        special, ids = probe["special_tokens_mask"], probe["input_ids"]
        self._opening = torch.tensor(ids[: special.index(0)], dtype=torch.long)
        self._closing = torch.tensor(ids[len(ids) - special[::-1].index(0) :], dtype=torch.long)

    @property
    def width(self) -> int:
        return self.transformer.width

    def pieces(self, text: str, words: Sequence[Span]) -> Pieces:
        """The words are joined by single spaces, so line ends and odd spacing change nothing."""
        if not words:
            return Pieces(torch.zeros(0, dtype=torch.long), torch.zeros(0, dtype=torch.long), 0)
        # A lone surrogate would stop the tokenizer.
        spelled = [text[start:end][:_LONGEST_WORD].encode(errors="replace").decode() for start, end in words]
        found = self.transformer.tokenizer(
            " ".join(spelled), add_special_tokens=False, return_offsets_mapping=True, truncation=False, verbose=False
        )
        word_ends = np.cumsum([len(word) + 1 for word in spelled])
        owners = np.searchsorted(word_ends, [end for _, end in found["offset_mapping"]], side="right")
        owned = torch.from_numpy(owners).long().clamp(max=len(words) - 1)
        return Pieces(torch.tensor(found["input_ids"], dtype=torch.long), owned, len(words))

    def forward(self, pieces: Pieces) -> torch.Tensor:
        """(words, width): the mean of each word's pieces, each read in the window where it has most context."""
        device = self.network.device
        total = torch.zeros(pieces.words, self.width, device=device)
        count, owners = len(pieces.ids), pieces.owners.to(device)
        windows = _windows(count, self._size)
        for first in range(0, len(windows), _WINDOWS_AT_ONCE):
            group = windows[first : first + _WINDOWS_AT_ONCE]
            rows = [torch.cat([self._opening, pieces.ids[slice(*read)], self._closing]) for read, _ in group]
            states = self.network(input_ids=torch.stack(rows).to(device)).last_hidden_state[:, len(self._opening) :]
            kept = [
                state[start - read[0] : end - read[0]]
                for state, (read, (start, end)) in zip(states, group, strict=True)
            ]
            total.index_add_(0, owners[group[0][1][0] : group[-1][1][1]], torch.cat(kept).float())
        return total / torch.bincount(owners, minlength=pieces.words).clamp(min=1)[:, None]

    @torch.no_grad()
    def encode(self, text: str, words: Sequence[Span]) -> torch.Tensor:
        """The words' vectors with no gradient, returned on the CPU whatever device did the work."""
        self.eval()
        return self.forward(self.pieces(text, words)).cpu()


def _windows(count: int, size: int) -> list[tuple[Span, Span]]:
    """For each window, the pieces that it reads and those whose vectors are kept. Equal lengths need no padding."""
    if count <= size:
        return [((0, count), (0, count))] if count else []
    overlap = min(2 * _MARGIN, size // 2)
    number = -(-(count - overlap) // (size - overlap))
    length = -(-(count + (number - 1) * overlap) // number)
    starts = [place * (count - length) // (number - 1) for place in range(number)]
    cuts = [
        0,
        *((start + length + following) // 2 for start, following in pairwise(starts)),
        count,
    ]
    return [((start, start + length), (cuts[place], cuts[place + 1])) for place, start in enumerate(starts)]
