"""Randomness as a function of the seed and the step, so that a checkpoint needs no generator's state."""

import hashlib
import random

import torch


def _derived(seed: int, *purpose: object) -> int:
    return int.from_bytes(hashlib.sha256(repr((seed, *purpose)).encode()).digest()[:7])


def seed_torch(seed: int, *purpose: object) -> None:
    torch.manual_seed(_derived(seed, *purpose))


def generator(seed: int, *purpose: object) -> random.Random:
    return random.Random(_derived(seed, *purpose))
