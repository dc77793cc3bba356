"""Metrics files, in the shape that `dvc metrics diff` can compare."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from clintime.formats.atomic import write_json

Metrics = dict[str, Any]


def comparable(content: Any) -> Any:
    """DVC drops lists, shows NaN as always changed, and trips over dots in keys."""
    if isinstance(content, Mapping):
        if dotted := [key for key in content if "." in str(key)]:
            raise ValueError(f"the metric {dotted[0]!r} has a dot in its name")
        return {key: comparable(value) for key, value in content.items()}
    if isinstance(content, list | tuple):
        raise TypeError("metrics hold nested dicts, not lists")
    if isinstance(content, Integral) and not isinstance(content, bool):
        return int(content)  # JSON takes none of NumPy's integers.
    if isinstance(content, Real) and not isinstance(content, bool):
        return round(float(content), 4) if math.isfinite(content) else None
    return content


def write_metrics(path: Path, metrics: Mapping[str, Any]) -> None:
    write_json(path, comparable(metrics))


def lookup(metrics: Mapping[str, Any], path: str) -> Any:
    """The value at a dotted path, or None."""
    value: Any = metrics
    for key in path.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
