"""A corpus's frozen encoder output, stored so that the network can be retrained without encoding again."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from clintime.document.note import Note
from clintime.neural.vector_cache import read_vectors, write_vectors
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.layers.encoder import JointEncoder
from clintime.timelines.training import with_gold_spans


def store_vectors(path: Path, encoder: JointEncoder, notes: Iterable[Note]) -> None:
    """They are stored under each note's tidy text, which is what the model reads."""
    by_text = {document.note.text: Words(document) for document in map(with_gold_spans, notes)}
    write_vectors(path, by_text, lambda text: encoder.vectors(by_text[text]))


def with_stored_vectors(encoder: JointEncoder, path: Path) -> JointEncoder:
    """A text that the file lacks is encoded as usual."""
    return replace(encoder, stored=read_vectors(path))
