"""A corpus's labelled notes, from wherever in a workspace the pipeline has put them."""

from dataclasses import replace
from pathlib import Path

from clintime.document.gold import UNFINISHED
from clintime.document.note import Note
from clintime.formats.records import read_records
from clintime.problems import InputError


def labelled_notes(data: Path, corpus: str) -> list[Note]:
    """The parsed notes where those have times, since they include undated ones; else the notes joined to labels."""
    path = data / "parsed" / corpus / "notes.jsonl"
    if not path.is_file():
        raise InputError(corpus, "is not among the corpora of `run.parse` or `run.join`")
    notes, dataset = list(read_records(path)), data / "datasets" / corpus / "timelines/standard.jsonl"
    if not dataset.is_file():
        return notes
    finished, joined = {note.id for note in notes}, list(read_records(dataset))
    if not any(event.timing for note in notes for event in note.events):
        notes = [note for note in joined if note.id in finished]
    return notes + [replace(note, meta=note.meta | {UNFINISHED: "yes"}) for note in joined if note.id not in finished]
