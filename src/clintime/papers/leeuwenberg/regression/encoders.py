"""A run of word vectors to one vector. Padding is on the right, and never changes the result."""

from collections.abc import Sequence

import torch
from torch import nn

from clintime.neural.device import Float32Lstm


class Cnn(nn.Module):
    def __init__(self, inputs: int, filters: int, widths: Sequence[int]) -> None:
        super().__init__()
        self.width = filters * len(widths)
        self.convolutions = nn.ModuleList(nn.Conv1d(inputs, filters, width, padding=width - 1) for width in widths)

    def forward(self, vectors: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """Padding must be zeros."""
        padding, channels = vectors.shape[1] - lengths, vectors.transpose(1, 2).contiguous()
        pooled = []
        for convolution in self.convolutions:
            found = convolution(channels)
            is_padding = torch.arange(found.shape[2], device=found.device) >= (found.shape[2] - padding)[:, None]
            pooled.append(found.masked_fill(is_padding[:, None], -torch.inf).max(2).values)
        return nn.functional.leaky_relu(torch.cat(pooled, 1))


class Lstm(nn.Module):
    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.width = size
        # The authors' code lacks `batch_first`, and so recurs across events instead of words.
        self.lstm = Float32Lstm(inputs, size, batch_first=True)

    def forward(self, vectors: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        states = self.lstm.states(vectors)
        return states[torch.arange(len(states), device=states.device), lengths - 1]
