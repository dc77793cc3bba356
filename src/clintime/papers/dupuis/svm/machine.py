"""One binary SVM. scikit-learn fits it; it is kept as plain arrays, so that it needs no pickle."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.svm import SVC

from clintime.evaluation.anchors.classifiers import Flags

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Hyperparameters:
    kernel: Literal["rbf", "linear"]
    c: float
    gamma: float = 0.0


_WIDE, _NARROW = Hyperparameters("rbf", 1000, 1e-4), Hyperparameters("rbf", 100, 1e-3)
APPENDIX = {
    "admission": _WIDE,
    "discharge": _NARROW,
    "previous": _NARROW,
    "previous_absolute": _NARROW,
    "before": _WIDE,
    "equal": _NARROW,
    "after": _WIDE,
    # MTSamples' own anchors, which the paper lacks, take its commoner setting.
    "written": _NARROW,
    "operation": _NARROW,
}
GRID = (
    *(Hyperparameters("rbf", c, gamma) for c in (1, 10, 100, 1000) for gamma in (1e-3, 1e-4)),
    *(Hyperparameters("linear", c) for c in (1, 10, 100, 1000)),
)


class Kernels:
    """Between two sets of vectors. Computed once for all labels, which is most of what a fit costs."""

    def __init__(self, rows: csr_matrix, columns: csr_matrix) -> None:
        self._products: Floats = (rows @ columns.T).toarray()
        row_squares, column_squares = (np.asarray(side.power(2).sum(1)) for side in (rows, columns))
        self._distances: Floats = row_squares + column_squares.T - 2 * self._products
        self._rbf: dict[float, Floats] = {}

    def of(self, setting: Hyperparameters) -> Floats:
        if setting.kernel == "linear":
            return self._products
        if setting.gamma not in self._rbf:
            self._rbf[setting.gamma] = np.exp(-setting.gamma * self._distances)
        return self._rbf[setting.gamma]


@dataclass(frozen=True)
class BinarySvm:
    setting: Hyperparameters
    weights: Floats
    """One per training vector; zero unless it is a support vector."""
    bias: float

    @classmethod
    def fit(cls, kernels: Kernels, gold: Flags, used: Flags, setting: Hyperparameters) -> Self:
        weights = np.zeros(len(gold))
        if len(set(gold[used])) < 2:
            return cls(setting, weights, 1.0 if gold[used].any() else -1.0)
        kernel = kernels.of(setting) if used.all() else kernels.of(setting)[np.ix_(used, used)]
        fitted = SVC(kernel="precomputed", C=setting.c).fit(kernel, gold[used])
        weights[np.flatnonzero(used)[fitted.support_]] = fitted.dual_coef_[0]
        return cls(setting, weights, float(fitted.intercept_[0]))

    def margins(self, kernels: Kernels) -> Floats:
        """Positive where the label holds."""
        return kernels.of(self.setting) @ self.weights + self.bias
