"""The encoder's share of `timeline`'s time, and what batches would gain. Run as `python encoder.py NOTES [MODEL]`."""

import json
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

import clintime
from clintime.timelines.joint.runtime import ENCODER, OnnxRuntime

_WINDOWS_AT_ONCE = 8
Window = NDArray[np.int64]


def main(notes: str, model: str | None = None) -> None:
    texts = [json.loads(line)["text"] for line in Path(notes).read_text(encoding="utf-8").splitlines()]
    pipeline, run = clintime.load(model, device="cpu"), OnnxRuntime.run
    pipeline.timeline("Fever today.")
    calls: list[tuple[OnnxRuntime, Window, float]] = []

    def timed_run(runtime: OnnxRuntime, step: str, inputs: dict[str, Any]) -> dict[str, Any]:
        began = time.process_time()
        outputs = run(runtime, step, inputs)
        if step == ENCODER:
            calls.append((runtime, inputs["ids"][0], time.process_time() - began))
        return outputs

    began = time.process_time()
    with patch.object(OnnxRuntime, "run", timed_run):
        for result in pipeline.pipe(texts):
            json.dumps(result.to_record())
    whole = time.process_time() - began
    if not calls:
        sys.exit("this model has no exported encoder")
    runtimes, windows, seconds = zip(*calls, strict=True)
    alone, together = (_seconds(runtimes[0], batches(windows, size)) for size in (1, _WINDOWS_AT_ONCE))
    print(json.dumps({"percent": 100 * sum(seconds) / whole, "batches": alone / together}))


def batches(windows: Iterable[Window], size: int) -> list[Window]:
    """Sorted by length across all notes, so that little is padding. With no mask, this is the best case for batches."""
    ordered = sorted(windows, key=len)
    groups = (ordered[first : first + size] for first in range(0, len(ordered), size))
    return [np.stack([np.pad(window, (0, len(group[-1]) - len(window))) for window in group]) for group in groups]


def _seconds(runtime: OnnxRuntime, calls: Iterable[Window]) -> float:
    began = time.process_time()
    for ids in calls:
        runtime.run(ENCODER, {"ids": ids})
    return time.process_time() - began


if __name__ == "__main__":
    main(*sys.argv[1:])
