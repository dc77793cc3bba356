"""Static word vectors, and GloVe's text format."""

import codecs
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np
import torch

from clintime.formats.atomic import write_json
from clintime.formats.files import read_json
from clintime.neural.checkpoints import read_tensors, write_tensors
from clintime.papers.leeuwenberg.embeddings.tokens import plain
from clintime.problems import InputError

_WORDS, _VECTORS = "words.json", "vectors.safetensors"
_FORMAT = "GloVe's text format has a word and its numbers on each line"


def spellings(word: str) -> tuple[str, str, str]:
    """What to look a word up as, best first."""
    return word, word.lower(), plain(word)


class Glove:
    def __init__(self, words: Sequence[str], vectors: torch.Tensor) -> None:
        self.words, self.vectors = list(words), vectors
        self._rows = {word: row for row, word in enumerate(words)}
        self._with_unknown = torch.cat([vectors, vectors.mean(0, keepdim=True)])

    def look_up(self, words: Iterable[str]) -> torch.Tensor:
        """An unknown word gets the mean vector, as in the authors' code."""
        rows = [next((self._rows[known] for known in spellings(word) if known in self._rows), -1) for word in words]
        return self._with_unknown[torch.tensor(rows, dtype=torch.long)]

    def save(self, folder: Path) -> None:
        write_json(folder / _WORDS, self.words)
        write_tensors(folder / _VECTORS, {"vectors": self.vectors})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(read_json(folder / _WORDS), read_tensors(folder / _VECTORS)[0]["vectors"])


def read_glove(path: Path, max_words: int | None = None, wanted: Collection[str] = ()) -> Glove:
    """The file's first `max_words`, and any later one that is `wanted`. A repeated word keeps its first vector."""
    vectors: dict[str, np.ndarray] = {}
    size = 0
    for number, line in _lines(path):
        size = size or len(line.split()) - 1
        # From the right, because some published files have words with spaces in them.
        spelled, *numbers = line.rsplit(maxsplit=size)
        if not size or len(numbers) < size or _is_overlong(spelled):
            raise InputError(path, f"expected {size or 'some'} numbers; {_FORMAT}", number)
        word = spelled.decode(errors="replace")
        if word not in vectors and (max_words is None or len(vectors) < max_words or word in wanted):
            try:
                vectors[word] = np.array(numbers, dtype=np.float32)
            except ValueError:
                raise InputError(path, f"a value is not a number; {_FORMAT}", number) from None
            if not np.isfinite(vectors[word]).all():
                raise InputError(path, "a value is not finite", number)
    if not vectors:
        raise InputError(path, f"has no vectors; {_FORMAT}")
    return Glove(list(vectors), torch.from_numpy(np.stack(list(vectors.values()))))


def _is_overlong(word: bytes) -> bool:
    """A line with too many numbers reads as a word that ends in a decimal."""
    *others, last = word.split()
    return bool(others) and b"." in last and last.lstrip(b"-").replace(b".", b"", 1).isdigit()


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    """Streamed, since such files run to gigabytes."""
    try:
        with path.open("rb") as stream:
            for number, line in enumerate(stream, 1):
                if number == 1:
                    line = line.removeprefix(codecs.BOM_UTF8)
                    if line.startswith((b"\x1f\x8b", b"PK\x03\x04")):
                        raise InputError(path, "is compressed; unpack it first")
                    if len(fields := line.split()) == 2 and all(map(bytes.isdigit, fields)):
                        continue  # word2vec's and fastText's header: the count and the size.
                if line.strip():
                    yield number, line
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None
