"""A frozen encoder's output for a corpus, kept so that no note is encoded twice."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

import torch

from clintime.neural.checkpoints import read_tensors, write_tensors
from clintime.problems import InputError

Encode = Callable[[str], torch.Tensor]
"""A note's text to a vector for each of its words."""

_FORMAT = 1


def _key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:24]


def write_vectors(path: Path, texts: Iterable[str], encode: Encode) -> None:
    vectors = {}
    for text in texts:
        if (key := _key(text)) not in vectors:
            vectors[key] = encode(text).half()
    write_tensors(path, vectors, {"format": _FORMAT})


def read_vectors(path: Path) -> Callable[[str], torch.Tensor | None]:
    """A function that gives a text's vectors, or None where the file lacks them."""
    stored, facts = read_tensors(path)
    if facts.get("format") != _FORMAT:
        raise InputError(path, f"format {facts.get('format')!r} is not {_FORMAT}, the newest that this release reads")
    return lambda text: stored[key].float() if (key := _key(text)) in stored else None


def cached(path: Path, encode: Encode) -> Encode:
    """Reads the file's vectors, and calls `encode` for any other text."""
    look_up = read_vectors(path)
    return lambda text: encode(text) if (vectors := look_up(text)) is None else vectors
