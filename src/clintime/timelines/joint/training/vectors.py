"""A corpus's frozen encoder output, stored so that the network can be retrained without encoding again."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch

from clintime.neural.vector_cache import cached, write_vectors
from clintime.timelines.joint.encoder import Encoder
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.model import WORDS_AT_ONCE


def _encoded(encoder: Encoder, text: str) -> torch.Tensor:
    words = Words(text)
    parts = [encoder.vectors(words, part) for part in words.parts(WORDS_AT_ONCE)]
    return torch.cat(parts) if parts else torch.zeros(0, encoder.module.width)


def store_vectors(path: Path, encoder: Encoder, texts: Iterable[str]) -> None:
    write_vectors(path, texts, lambda text: _encoded(encoder, text))


def with_stored_vectors(encoder: Encoder, path: Path) -> Encoder:
    """A text that the file lacks is encoded as usual."""
    of_text = cached(path, lambda text: _encoded(encoder, text))
    return replace(encoder, stored=lambda words, part: of_text(words.text)[part])
