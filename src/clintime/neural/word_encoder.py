"""A transformer's vector for each word of a note of any length, from overlapping windows."""

from collections.abc import Sequence

import torch
from tokenizers import Tokenizer

from clintime.document.note import Span
from clintime.neural.pieces import WINDOW, PieceCutter, Pieces
from clintime.neural.transformer import Transformer

_WINDOWS_AT_ONCE = 16


class WordEncoder(torch.nn.Module):
    def __init__(self, transformer: Transformer) -> None:
        super().__init__()
        self.transformer = transformer
        self.network = transformer.network
        # A copy, since the cutter switches truncation off.
        tokenizer = Tokenizer.from_str(transformer.tokenizer.backend_tokenizer.to_str())
        self.cutter = PieceCutter(tokenizer, min(WINDOW, transformer.max_length - 4))

    @property
    def width(self) -> int:
        return self.transformer.width

    def forward(self, pieces: Pieces) -> torch.Tensor:
        """(words, width): the mean of each word's pieces."""
        device = self.network.device
        total = torch.zeros(pieces.words, self.width, device=device)
        if not len(pieces.ids):
            return total
        rows, places, owners = (
            torch.from_numpy(array).to(device) for array in (*self.cutter.windows(pieces), pieces.owners)
        )
        states = [self.network(input_ids=group).last_hidden_state for group in torch.split(rows, _WINDOWS_AT_ONCE)]
        total.index_add_(0, owners, torch.cat(states).flatten(0, 1).index_select(0, places).float())
        return total / torch.bincount(owners, minlength=pieces.words).clamp(min=1)[:, None]

    @torch.no_grad()
    def encode(self, text: str, words: Sequence[Span]) -> torch.Tensor:
        """The words' vectors with no gradient, returned on the CPU whatever device did the work."""
        self.eval()
        return self.forward(self.cutter.cut(text, words)).cpu()
