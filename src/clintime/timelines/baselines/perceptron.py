"""An averaged structured perceptron (Collins 2002) over string features, in numpy alone."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from clintime.formats.model_files import Arrays

Item = Sequence[str]
"""The features of one position."""
TaggedSequence = tuple[Sequence[Item], Sequence[str]]
Weights = NDArray[np.float32]


@dataclass
class Perceptron:
    labels: list[str]
    features: dict[str, int]
    """Each feature's row of `weights`. Row 0 is for unknown features, and stays zero."""
    weights: Weights
    transitions: Weights

    @classmethod
    def fit(cls, examples: Sequence[TaggedSequence], epochs: int, min_count: int, seed: int) -> Self:
        counts = Counter(feature for items, _ in examples for item in items for feature in item)
        kept = sorted(feature for feature, count in counts.items() if count >= min_count)
        labels = sorted({label for _, gold in examples for label in gold})
        shapes = (len(kept) + 1, len(labels)), (len(labels), len(labels))
        model = cls(
            labels,
            {feature: row for row, feature in enumerate(kept, 1)},
            np.zeros(shapes[0], np.float32),
            np.zeros(shapes[1], np.float32),
        )
        encoded = [(model._rows(items), np.array([labels.index(label) for label in gold])) for items, gold in examples]
        # The mean of the weights over all steps is the last weights, less each update times its step over the
        # number of steps. Keeping that sum saves adding up the whole table at every step.
        timed_weights, timed_transitions = np.zeros(shapes[0]), np.zeros(shapes[1])
        generator, step = np.random.default_rng(seed), 0
        for index in np.concatenate([generator.permutation(len(encoded)) for _ in range(epochs)]):
            rows, gold = encoded[index]
            guess = model._decode(rows)
            step += 1
            wrong = guess != gold
            if wrong.any():
                for path, sign in ((gold, 1), (guess, -1)):
                    for weights, transitions, size in (
                        (model.weights, model.transitions, sign),
                        (timed_weights, timed_transitions, sign * step),
                    ):
                        np.add.at(weights, (rows[wrong], path[wrong, None]), size)
                        np.add.at(transitions, (path[:-1], path[1:]), size)
                        weights[0] = 0
        model.weights -= (timed_weights / step).astype(np.float32)
        model.transitions -= (timed_transitions / step).astype(np.float32)
        return model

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

    def to_arrays(self, prefix: str) -> Arrays:
        used = [(feature, row) for feature, row in self.features.items() if self.weights[row].any()]
        return {
            f"{prefix}.labels": np.array(self.labels),
            f"{prefix}.features": np.frombuffer("\n".join(feature for feature, _ in used).encode(), np.uint8),
            f"{prefix}.weights": self.weights[[0, *(row for _, row in used)]].astype(np.float16),
            f"{prefix}.transitions": self.transitions,
        }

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
