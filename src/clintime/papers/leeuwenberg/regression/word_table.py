"""The words of some notes in one table, so that an example is a list of rows."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence

import torch

from clintime.document.note import Note
from clintime.neural.batching import padded
from clintime.neural.device import Batch
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.embeddings.tokens import TokenizedText, plain

Rows = tuple[int, ...]
_MIN_COUNT = 2


def training_vocabulary(notes: Iterable[Note]) -> list[str]:
    """The words that get a learned vector. Rare ones get none, so that training meets unknown words too."""
    counts = Counter(plain(word) for note in notes for word in TokenizedText(note.text).spelled)
    return sorted(word for word, count in counts.items() if count >= _MIN_COUNT)


class WordTable:
    """Row 0 is padding. A word's id is its place in the vocabulary, from 1; 0 is any other word."""

    def __init__(self, notes: Sequence[Note], embeddings: Embeddings, vocabulary: Sequence[str]) -> None:
        id_of = {word: place for place, word in enumerate(vocabulary, 1)}
        self._notes: dict[str, tuple[TokenizedText, int]] = {}
        ids, vectors = [0], [torch.zeros(1, embeddings.width)]
        for text in dict.fromkeys(note.text for note in notes):
            words = TokenizedText(text)
            self._notes[text] = words, len(ids)
            ids += [id_of.get(plain(word), 0) for word in words.spelled]
            vectors.append(embeddings.encode(text))
        self._ids, self._vectors = torch.tensor(ids), torch.cat(vectors)

    def words(self, note: Note) -> TokenizedText:
        return self._notes[note.text][0]

    def rows(self, note: Note, places: Iterable[int]) -> Rows:
        """Never empty: in a note with no words, an encoder reads one row of padding."""
        first = self._notes[note.text][1]
        return tuple(first + place for place in places) or (0,)

    def batch(self, name: str, runs: Sequence[Rows]) -> Batch:
        rows = padded(runs)
        return {
            f"{name}_vectors": torch.nn.functional.embedding(rows, self._vectors),
            f"{name}_ids": self._ids[rows],
            f"{name}_lengths": torch.tensor([*map(len, runs)]),
        }

    def digest(self) -> str:
        digest = hashlib.sha256(self._vectors.numpy().data)
        digest.update(self._ids.numpy().data)
        return digest.hexdigest()
