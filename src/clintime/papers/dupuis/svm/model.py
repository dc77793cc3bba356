"""The anchoring paper's baseline, after Sun et al. (2015): one SVM for each anchor class and each relation."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_matrix

from clintime.document.note import ADMISSION, Note, Timex
from clintime.evaluation.anchors.classes import named_anchor, neighbours, relative_mentions
from clintime.evaluation.anchors.classifiers import Flags
from clintime.formats.model_files import read_arrays, read_description, save_model
from clintime.papers.dupuis.choices import RELATION_NAMES, AnchorChoice, with_choices
from clintime.papers.dupuis.label_sets import ROLES, LabelledMention
from clintime.papers.dupuis.svm.features import Bag, BagOfWords, vectors, vocabulary_of
from clintime.papers.dupuis.svm.machine import BinarySvm, Floats, Hyperparameters, Kernels


def gold_flags(mentions: Sequence[LabelledMention], label: str) -> tuple[Flags, Flags]:
    """Where the label holds, and where it is known."""
    answers = [mention.labels.get(label) for mention in mentions]
    return np.array([bool(answer) for answer in answers], bool), np.array([a is not None for a in answers], bool)


@dataclass(frozen=True)
class Svm:
    name: ClassVar[str] = "svm"

    features: BagOfWords
    vocabulary: Sequence[str]
    training: csr_matrix
    machines: Mapping[str, BinarySvm]

    @classmethod
    def fit(
        cls,
        mentions: Sequence[LabelledMention],
        features: BagOfWords,
        settings: Mapping[str, Hyperparameters],
        vocabulary: Sequence[str] | None = None,
    ) -> Self:
        """Unless one is given, the vocabulary is that of the training mentions."""
        bags = [features.bag(mention.note, mention.timex) for mention in mentions]
        vocabulary = vocabulary or vocabulary_of(bags)
        training = vectors(bags, vocabulary)
        kernels = Kernels(training, training)
        machines = {
            label: BinarySvm.fit(kernels, *gold_flags(mentions, label), setting) for label, setting in settings.items()
        }
        return cls(features, vocabulary, training, machines)

    def margins(self, bags: Sequence[Bag]) -> dict[str, Floats]:
        kernels = Kernels(vectors(bags, self.vocabulary), self.training)
        return {label: machine.margins(kernels) for label, machine in self.machines.items()}

    def predict(self, note: Note) -> Note:
        """The anchor class and the relation with the widest margins, whether or not those are positive."""
        mentions = relative_mentions(note)
        margins = self.margins([self.features.bag(note, timex) for timex in mentions])
        choices: dict[str, AnchorChoice] = {}
        for place, timex in enumerate(mentions):
            scores = {label: float(column[place]) for label, column in margins.items()}
            anchors = self._anchors(note, timex)
            anchor = anchors[max(anchors, key=scores.__getitem__)] if anchors else ADMISSION
            relation = RELATION_NAMES[np.argmax([scores[name.lower()] for name in RELATION_NAMES])]
            choices[timex.id] = named_anchor(note, anchor) or anchor, relation
        return with_choices(note, self.name, choices)

    def _anchors(self, note: Note, timex: Timex) -> dict[str, str]:
        """The classes that point at something in this note."""
        if "previous" not in self.machines:
            return ROLES
        near = neighbours(note, timex, self.features.convention)
        stated = {other.role: other for other in note.timexes}
        targets = {
            "admission": stated.get(ROLES["admission"]),
            "discharge": stated.get(ROLES["discharge"]),
            "previous": near.previous,
            "previous_absolute": near.previous_absolute,
        }
        return {label: other.id for label, other in targets.items() if other and other.is_point and other is not timex}

    def save(self, folder: Path) -> None:
        machines = {
            label: {"setting": asdict(machine.setting), "bias": machine.bias}
            for label, machine in self.machines.items()
        }
        arrays = {part: getattr(self.training, part) for part in ("data", "indices", "indptr")}
        arrays |= {f"weights_{label}": machine.weights for label, machine in self.machines.items()}
        content = {"features": asdict(self.features), "machines": machines, "vocabulary": list(self.vocabulary)}
        save_model(folder, self.name, content, arrays)

    @classmethod
    def load(cls, folder: Path) -> Self:
        content, arrays = read_description(folder, cls.name), read_arrays(folder)
        shape = len(arrays["indptr"]) - 1, len(content["vocabulary"])
        training = csr_matrix((arrays["data"], arrays["indices"], arrays["indptr"]), shape)
        machines = {
            label: BinarySvm(Hyperparameters(**stored["setting"]), arrays[f"weights_{label}"], stored["bias"])
            for label, stored in content["machines"].items()
        }
        return cls(BagOfWords(**content["features"]), content["vocabulary"], training, machines)
