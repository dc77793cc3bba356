"""Which examples go together, and their padding."""

import random
from collections.abc import Sequence

import torch

_BATCHES_PER_POOL = 20


def _chunks(places: list[int], size: int) -> list[list[int]]:
    return [places[start : start + size] for start in range(0, len(places), size)]


def sorted_batches(lengths: Sequence[int], size: int) -> list[list[int]]:
    return _chunks(sorted(range(len(lengths)), key=lengths.__getitem__), size)


def shuffled_batches(lengths: Sequence[int], size: int, by_length: bool, chance: random.Random) -> list[list[int]]:
    places = chance.sample(range(len(lengths)), len(lengths))
    if by_length:
        # Sorting within pools only, so that each epoch has other batches.
        pools = _chunks(places, size * _BATCHES_PER_POOL)
        places = [place for pool in pools for place in sorted(pool, key=lengths.__getitem__)]
    batches = _chunks(places, size)
    chance.shuffle(batches)
    return batches


def padded(rows: Sequence[Sequence[int]], filler: int = 0) -> torch.Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows])
