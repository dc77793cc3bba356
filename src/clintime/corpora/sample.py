"""`sample`: fictional, model-labelled notes that ship with the project. See docs/sample.md."""

from dataclasses import replace
from pathlib import Path

from clintime.corpora.sample_links import derive_links
from clintime.corpora.splits import SPLITS, in_split
from clintime.document.note import Note
from clintime.formats.markup.reader import read_markup
from clintime.problems import InputError

# What the `render` stage writes beside the layout of the i2b2 release, which cannot hold every label.
LOSSLESS = "notes.jsonl"
SECOND_LABELS = "second.jsonl"


def read_sample(root: Path) -> list[Note]:
    notes: dict[str, Note] = {}
    for split in SPLITS:
        for path in sorted((root / split).glob("*.note")):
            if path.stem in notes:
                raise InputError(path, f"a note of this name is also in {notes[path.stem].meta['split']}/")
            note = in_split(read_markup(path), split)
            notes[path.stem] = replace(note, links=derive_links(note))
    if not notes:
        raise InputError(root, f"no .note files in {', '.join(SPLITS)}")
    return list(notes.values())


def read_second_labels(root: Path, notes: list[Note]) -> list[Note]:
    """Test notes labelled again, blind, on the same text and spans."""
    first = {note.id: note for note in notes}
    second = []
    for path in sorted((root / "second").glob("*.note")):
        note = read_markup(path)
        if note.id not in first or _marked(note) != _marked(first[note.id]):
            raise InputError(path, "a second labelling needs a first one with the same name, text and spans")
        second.append(in_split(note, first[note.id].meta["split"]))
    return second


def _marked(note: Note) -> object:
    return note.text, [event.span for event in note.events], [timex.span for timex in note.timexes]
