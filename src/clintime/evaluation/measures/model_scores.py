"""All that the `score` stage says of one timeline model."""

from collections.abc import Sequence
from dataclasses import replace

from clintime.corpora.splits import of_split
from clintime.document.note import Event, Note
from clintime.evaluation.measures.calibration import score_days_and_bounds
from clintime.evaluation.measures.matching import NotePairs, paired
from clintime.evaluation.measures.timelines import COLUMNS, have_bounds, link_accuracy, nine_columns, score_timelines
from clintime.formats.metrics import Metrics, lookup
from clintime.time.coarsening import coarsen
from clintime.time.conventions import Convention
from clintime.time.timing import BoundedPeriod, TimeLabel


def as_scored(predicted: Note, convention: Convention) -> Note:
    """The authors' code coarsens a model's start and duration before scoring them, so `published` does too."""

    def coarse(event: Event) -> Event:
        if not event.duration or not have_bounds([event.duration]):
            return event
        label = coarsen(TimeLabel(event.start, BoundedPeriod.of(event.duration)), convention)
        duration = label.duration.length if label.duration else event.duration
        return replace(event, start=label.start, duration=duration, end=label.start and label.start.plus(duration))

    return replace(predicted, events=tuple(map(coarse, predicted.events))) if convention == "published" else predicted


def score_pairs(pairs: NotePairs, convention: Convention) -> Metrics:
    scores = score_timelines([(as_scored(predicted, convention), gold) for predicted, gold in pairs], convention)
    if convention == "standard":
        # No `published` start is within a day, since that coarsening adds one.
        scores |= score_days_and_bounds(pairs)
    if any(predicted.links for predicted, _ in pairs):
        scores["own_links_satisfied"] = link_accuracy((predicted, predicted) for predicted, _ in pairs)
    return scores


def score_model(predicted: Sequence[Note], gold: Sequence[Note], convention: Convention) -> Metrics:
    return {split: score_pairs(paired(predicted, of_split(gold, split)), convention) for split in ("dev", "test")}


def scores_by_note(predicted: Sequence[Note], gold: Sequence[Note], convention: Convention) -> Metrics:
    """Each test note's nine columns, which the paired t-tests compare."""
    rows = {
        truth.id: nine_columns([(as_scored(guess, convention), truth)], convention)
        for guess, truth in paired(predicted, of_split(gold, "test"))
    }
    return {column: {name: lookup(row, column) for name, row in rows.items()} for column in COLUMNS.values()}
