"""Train a timeline model under each convention, and predict the notes that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.formats.records import read_records, write_records
from clintime.notes.note import Note
from clintime.time.conventions import CONVENTIONS
from clintime.timelines.protocol import TimelineModel


def train_and_predict(
    fit: Callable[[Sequence[Note]], TimelineModel], dataset: Path, models: Path, predictions: Path
) -> None:
    """Once per convention: fit on the training notes, and place the others' events with their gold times hidden."""
    for convention in CONVENTIONS:
        notes = list(read_records(dataset / f"{convention}.jsonl"))
        model = fit(of_split(notes, "train"))
        model.save(models / convention)
        blind = (
            replace(note, model=model.name, events=tuple(event.timed(None) for event in note.events))
            for note in of_split(notes, "dev", "test")
        )
        write_records(predictions / f"{convention}.jsonl", map(model.predict, blind))
