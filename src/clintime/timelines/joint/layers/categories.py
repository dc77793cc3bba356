"""Features that are classes, as a vector."""

from collections.abc import Sequence
from itertools import accumulate

import torch
from torch import Tensor, nn

NEVER = -1e4
"""The log probability of what cannot be. It is finite, so that gradients stay finite too."""


class Categories(nn.Module):
    """The sum of one learned vector for each column's value."""

    def __init__(self, sizes: Sequence[int], width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(sum(sizes), width) * 0.1)
        self.offsets: Tensor
        self.register_buffer("offsets", offsets_of(sizes), persistent=False)

    def forward(self, values: Tensor) -> Tensor:
        # A one-hot matrix product, since the gradient of `nn.Embedding` is slow on a CPU and not repeatable on a GPU.
        chosen = self.table.new_zeros(*values.shape[:-1], self.table.shape[0]).scatter(-1, values + self.offsets, 1.0)
        return chosen @ self.table


def offsets_of(sizes: Sequence[int]) -> Tensor:
    """Where each column's classes begin, when those of all columns are numbered through."""
    return torch.tensor([0, *accumulate(sizes[:-1])])
