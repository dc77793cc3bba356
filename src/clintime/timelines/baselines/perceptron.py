"""An averaged structured perceptron (Collins 2002) over string features, in numpy alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from clintime.formats.model_files import Arrays

Item = Sequence[str]
"""The features of one position."""
Weights = NDArray[np.float32]


@dataclass
class Perceptron:
    labels: list[str]
    features: dict[str, int]
    """Each feature's row of `weights`. Row 0 is for unknown features, and stays zero."""
    weights: Weights
    transitions: Weights

    def predict(self, items: Sequence[Item]) -> list[str]:
        return [self.labels[index] for index in self._decode(self._rows(items))] if items else []

    def _rows(self, items: Sequence[Item]) -> NDArray[np.intp]:
        rows = np.zeros((len(items), max(map(len, items))), np.intp)
        for position, item in enumerate(items):
            rows[position, : len(item)] = [self.features.get(feature, 0) for feature in item]
        return rows

    def _decode(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """The best sequence of labels, by the Viterbi algorithm."""
        scores = self.weights[rows].sum(axis=1)
        best, back = scores[0], []
        for emission in scores[1:]:
            through = best[:, None] + self.transitions
            back.append(through.argmax(axis=0))
            best = through.max(axis=0) + emission
        path = [int(best.argmax())]
        for pointers in reversed(back):
            path.append(int(pointers[path[-1]]))
        return np.array(path[::-1], np.intp)

    @classmethod
    def from_arrays(cls, arrays: Arrays, prefix: str) -> Self:
        features = arrays[f"{prefix}.features"].tobytes().decode().split("\n")
        rows = {feature: row for row, feature in enumerate(features, 1) if feature}
        return cls(
            arrays[f"{prefix}.labels"].tolist(),
            rows,
            arrays[f"{prefix}.weights"].astype(np.float32),
            arrays[f"{prefix}.transitions"],
        )
