"""Train a timeline model under each convention, and predict the notes that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from clintime.corpora.splits import of_split
from clintime.document.note import Note
from clintime.formats.records import read_records, write_records
from clintime.time.conventions import CONVENTIONS, Convention
from clintime.timelines.protocol import TimelineModel

Model = TypeVar("Model", bound=TimelineModel)


def blind(note: Note) -> Note:
    """What a model is given: text, spans and time expressions, with no event's time or anchor and no TLINK."""
    return replace(note, links=(), events=tuple(replace(event.timed(None), anchor=None) for event in note.events))


def train_and_predict(
    fit: Callable[[Sequence[Note], Sequence[Note]], Model],
    dataset: Path,
    models: Path,
    predictions: Path,
    conventions: Sequence[Convention] = CONVENTIONS,
) -> dict[Convention, Model]:
    """`fit` gets the training and the development notes, and never a test note."""
    fitted = {}
    for convention in conventions:
        notes = list(read_records(dataset / f"{convention}.jsonl"))
        fitted[convention] = model = fit(of_split(notes, "train"), of_split(notes, "dev"))
        model.save(models / convention)
        unseen = (replace(blind(note), model=model.name) for note in of_split(notes, "dev", "test"))
        write_records(predictions / f"{convention}.jsonl", map(model.predict, unseen))
    return fitted
