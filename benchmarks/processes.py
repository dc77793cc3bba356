"""Run one process on one thread, and say what it cost."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
_RSS_UNITS_IN_A_MEGABYTE = 1e6 if sys.platform == "darwin" else 1e6 / 1024


class BenchmarkError(Exception):
    pass


@dataclass(frozen=True)
class Finished:
    output: str
    errors: str
    seconds: float
    """By the clock."""
    megabytes: float
    """The peak resident memory of the process, or of its largest child."""


def run(command: Sequence[str | Path], folder: Path, source: Path | None = None) -> Finished:
    """`source` holds another copy of clintime to import.

    A child's peak counts from its parent's size, so the caller must stay small.
    """
    variables = os.environ | _ONE_THREAD | {"PYTHONDONTWRITEBYTECODE": ""}
    variables |= {"PYTHONPATH": str(source)} if source else {}
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=variables, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            cause = errors.read().strip().rpartition("\n")[2]
            raise BenchmarkError(cause or f"{command[0]} ended with status {process.returncode}")
        return Finished(output.read(), errors.read(), seconds, usage.ru_maxrss / _RSS_UNITS_IN_A_MEGABYTE)
