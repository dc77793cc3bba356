"""Train, calibrate and score `joint` on one of the pipeline's corpora."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.dates.find import Anchorer, find_dates
from clintime.dates.params import DatesParams
from clintime.document.document import Document
from clintime.document.gold import unlabelled
from clintime.document.note import Event, Note
from clintime.evaluation.measures.mentions import score_events
from clintime.evaluation.measures.model_scores import score_pairs
from clintime.formats.metrics import Metrics
from clintime.formats.records import read_records
from clintime.neural.progress import CurvePoint
from clintime.problems import InputError
from clintime.time.coarsening import coarsen
from clintime.time.conventions import Convention
from clintime.timelines.joint.encoder import JointEncoder
from clintime.timelines.joint.model import Joint
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.training.calibration import Calibration
from clintime.timelines.joint.training.fitting import fit_joint
from clintime.timelines.joint.training.labelled import UNFINISHED, FindDates, LabelledDocument
from clintime.timelines.placer import Placer
from clintime.timelines.training import blind, predict_saved, with_gold_spans

_LEVELS = (0.8, 0.825, 0.85, 0.875, 0.9, 0.925, 0.95)


def labelled_notes(data: Path, corpus: str) -> list[Note]:
    """The parsed notes where those have times, since they include undated ones; else the notes joined to labels."""
    parsed = data / "parsed" / corpus / "notes.jsonl"
    if not parsed.is_file():
        raise InputError("joint.also_train_on", f"{corpus!r} is not among the corpora of `run.parse`")
    notes, dataset = list(read_records(parsed)), data / "datasets" / corpus / "timelines/standard.jsonl"
    if not dataset.is_file():
        return notes
    finished, joined = {note.id for note in notes}, list(read_records(dataset))
    if not any(event.timing for note in notes for event in note.events):
        notes = [note for note in joined if note.id in finished]
    return notes + [replace(note, meta=note.meta | {UNFINISHED: "yes"}) for note in joined if note.id not in finished]


def date_finder(params: DatesParams, anchorer: Anchorer) -> FindDates:
    return lambda document: find_dates(document, params, None, anchorer)


@dataclass(frozen=True)
class Experiment:
    """A trained and calibrated model, with the way to find dates that it is scored with."""

    model: Joint
    curve: list[CurvePoint]
    dates: FindDates

    @classmethod
    def run(cls, notes: Sequence[Note], dates: FindDates, encoder: JointEncoder, params: JointParams) -> "Experiment":
        training, development = of_split(notes, "train"), of_split(notes, "dev")
        if not any(note.events for note in training):
            raise InputError("joint", "no training note has an event")
        model, curve = fit_joint(training, development, dates, encoder, params)
        calibration = cls(model, curve, dates).calibration(development)
        source = {"name": Path(params.encoder).name, "revision": encoder.source.revision}
        facts = {
            "encoder": source | {"layers": params.layers, "fine_tuned": params.fine_tune},
            "training_notes": len(training),
            "calibrated": bool(calibration),
        }
        penalty = calibration.penalty(params.coverage) if calibration else model.penalty
        return cls(replace(model, penalty=penalty, facts=facts), curve, dates)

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
