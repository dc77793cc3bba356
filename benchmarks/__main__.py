import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks.measures import HERE, Benchmark
from benchmarks.processes import BenchmarkError, run
from benchmarks.table import rates, targets

_NAMES = {
    "dates": "`dates`",
    "dateparser": "dateparser",
    "timeline": "`timeline`",
    "encoder": "the bare encoder",
    "heideltime": "HeidelTime",
}


def _absolute(name: str) -> str:
    """The subjects run in another folder. A link is kept, since it is what makes a virtual environment's Python."""
    return str(Path(name).absolute()) if Path(name).exists() else name


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure speed and memory on mtsamples.")
    parser.add_argument("--notes", type=int, default=40, choices=range(10, 201, 10), metavar="10,20,...,200")
    parser.add_argument("--model", type=_absolute, help="as for `clintime timeline`; by default the shipped one")
    parser.add_argument("--peers", type=_absolute, default=sys.executable, help="a Python with the `benchmark` extra")
    options = parser.parse_args()
    if mirror := os.environ.get("CLINTIME_MIRROR"):
        os.environ["CLINTIME_MIRROR"] = _absolute(mirror)
    with tempfile.TemporaryDirectory() as scratch:
        words = int(run([sys.executable, HERE / "texts.py", scratch, str(options.notes)], Path(scratch)).output)
        benchmark = Benchmark(Path(scratch), options.peers, options.model)
        rows = list(benchmark.rows())
        timings = {name: benchmark.timing(subject) for subject, name in _NAMES.items()}
    print(
        f"{options.notes} `mtsamples` notes, {words:,} words; one thread of {os.cpu_count()} cores, "
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}.",
        rates(timings, words),
        targets(rows),
        sep="\n\n",
    )
    for subject, cause in benchmark.failures.items():
        print(f"{subject} was not run: {cause}", file=sys.stderr)
    return 1 if benchmark.failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
