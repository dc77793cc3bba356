"""Boosted trees as plain arrays, so that applying them needs numpy alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, repeat
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from clintime.formats.model_files import Arrays

Floats = NDArray[np.float64]
MISSING = -1e9
"""Stands for a feature that does not apply. It lies below every real value, so one split sets it apart."""


def matrix(
    rows: Sequence[Mapping[str, float]], columns: Mapping[str, int], shared: Mapping[str, float] | None = None
) -> Floats:
    """`shared` is in every row. Features that the model has never seen fall into a spare last column."""
    values, spare = np.full((len(rows), len(columns) + 1), MISSING), repeat(len(columns))
    if shared:
        values[:, list(map(columns.get, shared, spare))] = list(shared.values())
    cells = np.fromiter(map(columns.get, chain.from_iterable(rows), spare), np.intp)
    cells += np.arange(0, values.size, values.shape[1]).repeat([len(row) for row in rows])
    values.put(cells, np.fromiter(chain.from_iterable(row.values() for row in rows), np.float64))
    known: Floats = np.fmax(values[:, :-1], MISSING)
    return known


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

    @cached_property
    def _flat(self) -> tuple[NDArray[np.intp], NDArray[np.intp], Floats, NDArray[np.intp]]:
        """Roots, features, thresholds and children by twice the node's number, so that adding 1 turns right."""
        feature, children = self.feature.astype(np.intp).repeat(2), 2 * self.children.astype(np.intp).ravel()
        return 2 * self.roots.astype(np.intp), feature, self.threshold.repeat(2), children

    def score(self, rows: Sequence[Mapping[str, float]], shared: Mapping[str, float] | None = None) -> Floats:
        values = matrix(rows, self.columns, shared)
        roots, feature, threshold, children = self._flat
        flat, starts = values.ravel(), np.arange(0, values.size, values.shape[1])[:, None]
        at = children.take(roots + (values[:, feature.take(roots)] > threshold.take(roots)))
        for _ in range(self.depth - 1):
            cells = feature.take(at)
            cells += starts
            at += flat.take(cells) > threshold.take(at)
            at = children.take(at)
        scores: Floats = self.value.take(at >> 1).sum(axis=1)
        return scores

    def to_arrays(self) -> Arrays:
        return {name: getattr(self, name) for name in ("roots", "feature", "threshold", "children", "value")}
