"""Train a timeline model under each convention, and predict the notes that it has not seen."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from clintime.corpora.splits import of_split
from clintime.document.document import Document
from clintime.document.gold import unlabelled
from clintime.document.note import Note
from clintime.formats.records import read_records, write_records
from clintime.time.conventions import CONVENTIONS, Convention
from clintime.timelines.events import unplaced
from clintime.timelines.protocol import FittedModel, TimelineModel

ModelT = TypeVar("ModelT", bound=FittedModel)


def blind(note: Note) -> Note:
    """What a model is given: text, spans and time expressions, with no event's time or anchor and no TLINK."""
    return replace(note, links=(), events=tuple(map(unplaced, note.events)))


def with_gold_spans(gold: Note) -> Document:
    """The document of a user who brings this note's text and events, and none of its dates or times."""
    return Document(replace(unlabelled(gold), events=blind(gold).events))


def predict_saved(model: TimelineModel, note: Note) -> Note:
    """Place the events of a note that has its dates already, reading its tidy text as the commands do."""
    document = Document(note)
    return document.restored(model.predict(document.note, document))


def train_and_predict(
    fit: Callable[[Sequence[Note], Sequence[Note]], ModelT],
    dataset: Path,
    models: Path,
    predictions: Path,
    conventions: Sequence[Convention] = CONVENTIONS,
    predict: Callable[[ModelT, Note], Note] = predict_saved,
) -> dict[Convention, ModelT]:
    """`fit` gets the training and the development notes, and never a test note."""
    fitted = {}
    for convention in conventions:
        notes = list(read_records(dataset / f"{convention}.jsonl"))
        fitted[convention] = model = fit(of_split(notes, "train"), of_split(notes, "dev"))
        model.save(models / convention)
        unseen = (replace(blind(note), model=model.name) for note in of_split(notes, "dev", "test"))
        write_records(predictions / f"{convention}.jsonl", (predict(model, note) for note in unseen))
    return fitted
