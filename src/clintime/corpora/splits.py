"""Splits by note that never change when notes are added."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace

from clintime.document.note import Note

SPLITS = ("train", "dev", "test")


def name_hash(name: str) -> int:
    return int(hashlib.sha256(name.encode()).hexdigest(), 16)


def held_out(names: Iterable[str], count: int) -> set[str]:
    """So many of the names, the same ones on every machine."""
    return set(sorted(names, key=name_hash)[:count])


def in_split(note: Note, split: str) -> Note:
    return replace(note, meta=note.meta | {"split": split})


def of_split(notes: Iterable[Note], *splits: str) -> list[Note]:
    return [note for note in notes if note.meta.get("split") in splits]
