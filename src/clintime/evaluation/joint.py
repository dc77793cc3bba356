"""Score `joint` on one of the pipeline's corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from clintime.corpora.splits import of_split
from clintime.document.document import Document
from clintime.document.gold import unlabelled
from clintime.document.note import Event, Note
from clintime.evaluation.measures.mentions import score_events
from clintime.evaluation.measures.model_scores import score_pairs
from clintime.formats.metrics import Metrics
from clintime.time.coarsening import coarsen
from clintime.time.conventions import Convention
from clintime.timelines.joint.export.calibration import Calibration
from clintime.timelines.joint.model import Joint
from clintime.timelines.joint.training.labelled import FindDates, LabelledDocument
from clintime.timelines.placer import Placer
from clintime.timelines.training import blind, predict_saved, with_gold_spans

_LEVELS = (0.8, 0.825, 0.85, 0.875, 0.9, 0.925, 0.95)


@dataclass(frozen=True)
class JointScorer:
    """A model, with the way to find dates that it is scored with."""

    model: Joint
    dates: FindDates

    def calibration(self, notes: Sequence[Note]) -> Calibration:
        return Calibration(self.model, (LabelledDocument.of(note, self.dates) for note in notes))

    def calibration_rows(self, notes: Sequence[Note]) -> list[tuple[str, float, float]]:
        """For each share asked of the development notes, the share that the test notes get."""
        development, test = (self.calibration(of_split(notes, split)) for split in ("dev", "test"))
        rows = [("ideal", level, level) for level in _LEVELS]
        for level in _LEVELS if development and test else ():
            penalties = development.penalty(level)._asdict()
            rows += [(name, level, round(test.coverage(name, penalty), 4)) for name, penalty in penalties.items()]
        return sorted(rows)

    def for_table(self, gold: Note, convention: Convention) -> Note:
        """Given what the paper's models are given: gold spans and gold values."""
        predicted = replace(predict_saved(self.model, blind(gold)), model=self.model.name)
        # Under `published`, scoring coarsens every model's predictions itself.
        return coarsened(predicted) if convention == "standard" else predicted

    def timeline(self, document: Document, brings_events: bool = False) -> Note:
        """What `clintime timeline` gives with this model."""
        placer, given = Placer(self.model, None, self.model.name), document.note.events if brings_events else None
        return document.restored(placer.place(self.dates(document), document, given))

    def event_scores(self, gold: Sequence[Note]) -> Metrics:
        """From raw text."""
        return score_events([(self.timeline(Document(unlabelled(note))), note) for note in gold])

    def time_scores(self, gold: Sequence[Note]) -> Metrics:
        """Gold spans with the resolver's dates. Coverage and widths are of the bounds that users get."""
        pairs = [(self.timeline(with_gold_spans(note), brings_events=True), note) for note in gold]
        fine = score_pairs(pairs, "standard")
        coarse = score_pairs([(coarsened(predicted), note) for predicted, note in pairs], "standard")
        as_given = {name: fine[name] for name in ("coverage", "median_width_minutes")}
        return coarse | as_given | {"uncoarsened_overlap": fine["overlap"]}


def coarsened(note: Note) -> Note:
    """Table IV's gold is coarsened (section V-F), so a prediction's two given components are too."""

    def coarse(event: Event) -> Event:
        if not (event.start and event.duration):
            return event
        is_sum = event.end == event.start.plus(event.duration)
        given = replace(event, inferred=event.inferred or ("end" if is_sum else "duration"))
        return event.timed(coarsen(given.label(note.zero), "standard").timing().shifted(-note.zero))

    return replace(note, events=tuple(map(coarse, note.events)))
