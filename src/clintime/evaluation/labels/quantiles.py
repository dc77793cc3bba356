"""The shape of a set of timeline labels, in minutes, to hold one corpus against another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from clintime.formats.label_folder import Annotations
from clintime.formats.metrics import Metrics
from clintime.time.timing import Timing

_PERCENTS = (10, 25, 50, 75, 90)


def label_quantiles(notes: Iterable[Sequence[Timing]]) -> Metrics:
    """Start offsets count from each note's median start, since the real labels come with no text."""
    values: dict[str, list[float]] = defaultdict(list)
    for timings in filter(None, notes):
        middle = float(np.median([timing.start.mode for timing in timings]))
        for timing in timings:
            values["duration"].append(timing.duration.mode)
            values["start_offset"].append(timing.start.mode - middle)
            values["start_width"].append(timing.start.width)
            values["end_width"].append(timing.end.width)
            values["duration_width"].append(timing.duration.width)
    return {name: _named(np.percentile(found, _PERCENTS)) for name, found in values.items()}


def annotation_quantiles(annotations: Annotations) -> Metrics:
    files = (labels for annotators in annotations.values() for labels in annotators.values())
    return label_quantiles([label.timing() for label in labels.values() if label.is_complete] for labels in files)


def _named(quantiles: Iterable[float]) -> dict[str, int]:
    return {f"p{percent}": round(value) for percent, value in zip(_PERCENTS, quantiles, strict=True)}


REAL_QUANTILES = {
    "duration": _named((1, 5, 120, 7_200, 178_560)),
    "start_offset": _named((-131_039, -2_880, 0, 1_680, 8_640)),
    "start_width": _named((240, 480, 759, 2_900, 51_840)),
    "end_width": _named((300, 599, 954, 3_890, 87_860)),
    "duration_width": _named((10, 35, 720, 3_089, 133_920)),
}
"""Of the timeline paper's training labels; the `open` profile measures them again."""
