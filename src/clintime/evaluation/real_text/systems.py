"""Run timeline models on gold notes as `clintime timeline` does, and score them."""

from collections.abc import Sequence
from dataclasses import replace

from clintime.corpora.splits import of_split
from clintime.dates.counting import Counting
from clintime.dates.find import Anchorer, find_dates
from clintime.document.document import Document
from clintime.document.gold import unlabelled
from clintime.document.note import Event, Note
from clintime.evaluation.measures.matching import paired
from clintime.evaluation.real_text.scores import score_labelled, score_start_hours
from clintime.formats.metrics import Metrics
from clintime.timelines.events import with_events
from clintime.timelines.placer import Placer
from clintime.timelines.protocol import TimelineModel

RAW_TEXT, GIVEN_SPANS = "raw_text", "given_spans"
Predictions = dict[str, dict[str, list[Note]]]
"""By model, then by what it was given."""


def predict(
    gold: Sequence[Note], params: Counting, anchorer: Anchorer, joint: TimelineModel, baselines: Sequence[TimelineModel]
) -> Predictions:
    """`joint` sees the text alone, and then with the gold events' bare spans. The baselines place its events."""
    predictions: Predictions = {model.name: {RAW_TEXT: [], GIVEN_SPANS: []} for model in (*baselines, joint)}
    for note in gold:
        spans = tuple(Event(event.id, event.span, event.text) for event in note.events)
        for given, events in ((RAW_TEXT, ()), (GIVEN_SPANS, spans)):
            document = Document(replace(unlabelled(note), events=events))
            dated = find_dates(document, params, None, anchorer)
            brought = document.note.events if given == GIVEN_SPANS else None
            placed = {joint.name: Placer(joint, None, joint.name).place(dated, document, brought)}
            found = with_events(dated, placed[joint.name].events, may_add=False)
            placed |= {model.name: model.predict(found, document) for model in baselines}
            for name, result in placed.items():
                predictions[name][given].append(document.restored(replace(result, model=name)))
    return predictions


def score(predictions: Predictions, gold: Sequence[Note]) -> Metrics:
    """By model, split and what the model was given."""
    measure = score_labelled if "source" in gold[0].meta else score_start_hours
    splits = {split: notes for split in ("dev", "test") if (notes := of_split(gold, split))}
    return {
        model: {
            split: {given: measure(paired(predicted, notes)) for given, predicted in runs.items()}
            for split, notes in splits.items()
        }
        for model, runs in predictions.items()
    }
