"""Table 7 of the anchoring paper, and the single anchors that the paper never chose."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.document.note import Note
from clintime.evaluation.anchors.classes import ANCHOR_CLASSES, RELATIONS
from clintime.evaluation.anchors.classifiers import GOLD_INPUT, binary_scores
from clintime.evaluation.anchors.single_choice import single_anchor_scores
from clintime.formats.metrics import Metrics
from clintime.formats.ri2015 import AnchorRow
from clintime.papers.dupuis.choices import NO_LABELS
from clintime.papers.dupuis.label_sets import (
    NO_2015_TABLE,
    ROLES,
    LabelledMention,
    labels_2015,
    labels_2020,
    role_labels,
    with_label_bug,
)
from clintime.papers.dupuis.svm.features import BagOfWords, vocabulary_of
from clintime.papers.dupuis.svm.folds import CrossValidation
from clintime.papers.dupuis.svm.machine import APPENDIX
from clintime.papers.dupuis.svm.model import Svm, gold_flags
from clintime.papers.dupuis.svm.params import SvmParams
from clintime.time.conventions import Convention

_PUBLISHED_GRID_FOLDS = 5
"""scikit-learn's default, which the authors' code leaves; the paper says 10."""


@dataclass(frozen=True)
class Outcome:
    metrics: Metrics
    predicted: list[Note] = field(default_factory=list)
    """The development and test notes."""


def on_release(
    notes: Sequence[Note], rows: Sequence[AnchorRow], convention: Convention, params: SvmParams, folder: Path
) -> Outcome:
    """Saves the 2020 model in `folder`, and the 2015 one in its subfolder."""
    is_published = convention == "published"
    sets = {"2015": labels_2015(notes, rows, convention), "2020": labels_2020(notes, convention)}
    metrics: Metrics = {"input": GOLD_INPUT, "2015": {"missing": NO_2015_TABLE}, "2020": {"missing": NO_LABELS}}
    predicted: list[Note] = []
    for year, mentions in sets.items():
        mentions = list(map(with_label_bug, mentions)) if is_published else mentions
        features = BagOfWords(convention, params.window, loses_numbers=is_published and year == "2015")
        if _training(mentions):
            model, metrics[year] = _experiment(mentions, ANCHOR_CLASSES, features, params, not is_published)
            model.save(folder if year == "2020" else folder / year)
            if year == "2020":
                predicted, metrics["single_anchor"] = _predictions(Svm.load(folder), mentions, notes)
        elif mentions:
            metrics[year] = {"missing": "labelled training notes"}
    return Outcome(metrics, predicted)


def on_roles(notes: Sequence[Note], convention: Convention, params: SvmParams, folder: Path) -> Outcome:
    """For MTSamples. Folds are by note in both conventions, since each note is there once per annotator."""
    mentions = role_labels(notes)
    if not _training(mentions):
        return Outcome({"roles": {"missing": "labelled training notes"}})
    model, scores = _experiment(mentions, list(ROLES), BagOfWords(convention, params.window), params, by_note=True)
    model.save(folder)
    predicted, single = _predictions(Svm.load(folder), mentions, notes)
    return Outcome({"input": GOLD_INPUT, "roles": scores, "single_anchor": single}, predicted)


def _training(mentions: Sequence[LabelledMention]) -> list[LabelledMention]:
    """The paper has no development set: it trains on all of i2b2's training notes."""
    return [mention for mention in mentions if mention.split != "test"]


def _experiment(
    mentions: Sequence[LabelledMention], classes: Sequence[str], features: BagOfWords, params: SvmParams, by_note: bool
) -> tuple[Svm, Metrics]:
    is_published, labels = features.convention == "published", [*classes, *RELATIONS]
    training, test = _training(mentions), [mention for mention in mentions if mention.split == "test"]
    validation = CrossValidation(training, features, by_note)
    if params.grid_search:
        settings = validation.best_settings(labels, _PUBLISHED_GRID_FOLDS if is_published else params.folds)
    else:
        settings = {label: APPENDIX[label] for label in labels}
    folded = validation.scores({label: [setting] for label, setting in settings.items()}, params.folds)
    test_bags = [features.bag(mention.note, mention.timex) for mention in test]
    everything = (features.bag(mention.note, mention.timex) for mention in mentions)
    model = Svm.fit(training, features, settings, vocabulary_of(everything) if is_published else None)
    scores = {}
    for label, margins in model.margins(test_bags).items():
        holds, known = gold_flags(test, label)
        scores[label] = {
            "setting": asdict(settings[label]),
            "cv": folded[label, settings[label]],
            "test": binary_scores(holds[known], margins[known] > 0),
        }
    return model, scores


def _predictions(model: Svm, mentions: Sequence[LabelledMention], notes: Sequence[Note]) -> tuple[list[Note], Metrics]:
    """`model` has learned from the development notes, so those are predicted by a second model that has not."""
    settings = {label: machine.setting for label, machine in model.machines.items()}
    without_dev = Svm.fit([mention for mention in mentions if mention.split == "train"], model.features, settings)
    held_out = of_split(notes, "dev", "test")
    predicted = [(model if note.meta["split"] == "test" else without_dev).predict(note) for note in held_out]
    return predicted, single_anchor_scores(predicted, held_out)
