"""Cross-validation of the SVMs, and the grid search that rests on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from clintime.corpora.splits import name_hash
from clintime.evaluation.anchors.classifiers import Flags, binary_scores, mean_over_folds
from clintime.formats.metrics import Metrics
from clintime.papers.dupuis.label_sets import LabelledMention
from clintime.papers.dupuis.svm.features import BagOfWords, vectors, vocabulary_of
from clintime.papers.dupuis.svm.machine import GRID, BinarySvm, Hyperparameters, Kernels
from clintime.papers.dupuis.svm.model import gold_flags

Folds = NDArray[np.int64]
"""Each mention's fold."""


def folds_by_note(mentions: Sequence[LabelledMention], count: int) -> Folds:
    names = sorted({mention.note.id for mention in mentions}, key=name_hash)
    folds = {name: place % count for place, name in enumerate(names)}
    return np.array([folds[mention.note.id] for mention in mentions])


def stratified_folds(gold: Flags, count: int) -> Folds:
    """Those of scikit-learn's unshuffled `StratifiedKFold`, which refuses sets as small as a first trial's."""
    is_second_class = gold != gold[0]
    dealt = np.arange(len(gold)) % count
    folds, firsts = np.empty(len(gold), np.int64), int((~is_second_class).sum())
    folds[~is_second_class], folds[is_second_class] = np.sort(dealt[:firsts]), np.sort(dealt[firsts:])
    return folds


@dataclass(frozen=True)
class CrossValidation:
    mentions: Sequence[LabelledMention]
    features: BagOfWords
    by_note: bool

    def scores(
        self, settings: Mapping[str, Sequence[Hyperparameters]], count: int
    ) -> dict[tuple[str, Hyperparameters], Metrics]:
        """`published` averages the folds' scores. `standard` scores all held-out answers together."""
        is_published = self.features.convention == "published"
        bags = [self.features.bag(mention.note, mention.timex) for mention in self.mentions]
        counts = vectors(bags, vocabulary_of(bags))
        kernels = Kernels(counts, counts)
        gold = {label: gold_flags(self.mentions, label) for label in settings}
        folds = {
            label: folds_by_note(self.mentions, count) if self.by_note else stratified_folds(holds, count)
            for label, (holds, _) in gold.items()
        }
        answers = {(label, setting): np.zeros(len(bags), bool) for label in settings for setting in settings[label]}
        for fold in range(count):
            for (label, setting), predicted in answers.items():
                (holds, known), held = gold[label], folds[label] == fold
                # A word that only the held-out fold has would add to its distances.
                seen = counts if is_published else counts.multiply(counts[~held].sum(0) > 0).tocsr()
                machine = BinarySvm.fit(kernels, holds, known & ~held, setting)
                predicted[held] = machine.margins(Kernels(seen[held], counts)) > 0
        scores = {}
        for (label, setting), predicted in answers.items():
            holds, known = gold[label]
            parts = [known & (folds[label] == fold) for fold in range(count)]
            by_fold = [binary_scores(holds[part], predicted[part]) for part in parts if part.any()]
            pooled = binary_scores(holds[known], predicted[known])
            scores[label, setting] = mean_over_folds(by_fold) if is_published else pooled
        return scores

    def best_settings(self, labels: Sequence[str], count: int) -> dict[str, Hyperparameters]:
        """By F. The first of the grid wins a tie."""
        scores = self.scores(dict.fromkeys(labels, GRID), count)
        return {label: GRID[np.argmax([scores[label, setting]["f1"] or 0 for setting in GRID])] for label in labels}
