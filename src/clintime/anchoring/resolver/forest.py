"""Boosted trees as plain arrays, so that applying them needs numpy alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from clintime.formats.model_files import Arrays

Floats = NDArray[np.float64]
MISSING = -1e9
"""Stands for a feature that does not apply. It lies below every real value, so one split sets it apart."""


def matrix(rows: Sequence[Mapping[str, float]], columns: Mapping[str, int]) -> Floats:
    """Features that the model has never seen fall into a spare last column."""
    values = np.full((len(rows), len(columns) + 1), MISSING)
    for number, row in enumerate(rows):
        values[number, [columns.get(name, -1) for name in row]] = list(row.values())
    values[np.isnan(values)] = MISSING
    return values[:, :-1]


@dataclass(frozen=True)
class Forest:
    names: list[str]
    roots: NDArray[np.int32]
    feature: NDArray[np.int32]
    threshold: Floats
    children: NDArray[np.int32]
    """Left and right of each node. A leaf is its own child."""
    value: Floats
    depth: int

    @classmethod
    def from_dump(cls, names: list[str], trees: Sequence[Mapping[str, Any]], depth: int) -> Self:
        """From LightGBM's `dump_model()["tree_info"]`."""
        nodes: list[tuple[int, float, int, int, float]] = []

        def add(node: Mapping[str, Any]) -> int:
            if "leaf_value" in node:
                nodes.append((0, 0.0, len(nodes), len(nodes), node["leaf_value"]))
            else:
                left, right = add(node["left_child"]), add(node["right_child"])
                nodes.append((node["split_feature"], node["threshold"], left, right, 0.0))
            return len(nodes) - 1

        roots = np.array([add(tree["tree_structure"]) for tree in trees], np.int32)
        table = np.array(nodes)
        return cls(
            names, roots, table[:, 0].astype(np.int32), table[:, 1], table[:, 2:4].astype(np.int32), table[:, 4], depth
        )

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def score(self, rows: Sequence[Mapping[str, float]]) -> Floats:
        values = matrix(rows, self.columns)
        row = np.arange(len(rows))[:, None]
        at = np.broadcast_to(self.roots, (len(rows), len(self.roots)))
        for _ in range(self.depth):
            at = self.children[at, (values[row, self.feature[at]] > self.threshold[at]).astype(np.intp)]
        scores: Floats = self.value[at].sum(axis=1)
        return scores

    def to_arrays(self) -> Arrays:
        return {name: getattr(self, name) for name in ("roots", "feature", "threshold", "children", "value")}
