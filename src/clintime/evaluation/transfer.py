"""Score a model on a corpus that it was not trained on, whose events are labelled and whose dates are not."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from clintime.corpora.splits import of_split
from clintime.document.document import Document
from clintime.document.note import Note
from clintime.evaluation.measures.shares import share_true
from clintime.evaluation.measures.starts import score_starts
from clintime.evaluation.measures.timelines import link_verdicts
from clintime.formats.metrics import Metrics
from clintime.timelines.placer import Placer
from clintime.timelines.positions import admission
from clintime.timelines.training import with_gold_spans


def place_gold_spans(placer: Placer, dated: Note, gold: Note) -> Note:
    """What `clintime timeline` gives for the gold note's text and spans. `dated` is the `dates` record of that text."""
    document = with_gold_spans(gold)
    return document.restored(placer.place(Document(dated).note, document, document.note.events))


def from_admission(note: Note) -> Note:
    """The note with minute 0 at its admission, as in `t2s2`. Dated or not, the admission is taken at noon."""
    shift = note.zero - admission(note).point
    events = tuple(
        replace(event, start=event.start and event.start.shifted(shift), end=event.end and event.end.shifted(shift))
        for event in note.events
    )
    return replace(note, origin=None, events=events)


def score_transfer(predict: Callable[[Note], Note], inputs: Sequence[Note], gold: Sequence[Note]) -> Metrics:
    """By split, against whatever the corpus has: start times, TLINKs or both."""
    by_id = {note.id: note for note in inputs}
    scores: Metrics = {}
    for split in ("dev", "test"):
        pairs = [(from_admission(predict(by_id[note.id])), note) for note in of_split(gold, split)]
        if any(event.start for _, note in pairs for event in note.events):
            scores[split] = score_starts(pairs)
        if verdicts := [verdict for pair in pairs for verdict in link_verdicts(*pair)]:
            links = {"notes": len(pairs), "links": len(verdicts), "tlinks": share_true(verdicts)}
            scores[split] = scores.get(split, {}) | links
    return scores
