import argparse
import os
import platform
import sys
import tempfile
from pathlib import Path

from benchmarks.measures import Benchmark
from benchmarks.processes import BenchmarkError, run
from benchmarks.sources import HERE, RELEASE, ROOT
from benchmarks.table import figures, filled, rates

_PAGE = ROOT / "docs/speed.md"
_NAMES = {
    "timeline": "`timeline`",
    "released timeline": "`timeline` of the release",
    "heideltime": "HeidelTime",
    "medspacy": "medspaCy",
    "dates": "`dates`",
    "released dates": "`dates` of the release",
    "dateparser": "dateparser",
}


def _absolute(name: str) -> str:
    """The subjects run in another folder. A link is kept, since it is what makes a virtual environment's Python."""
    return str(Path(name).absolute()) if Path(name).exists() else name


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks", description="Measure speed and memory on mtsamples.")
    parser.add_argument("--notes", type=int, default=40, choices=range(10, 201, 10), metavar="10,20,...,200")
    parser.add_argument("--model", type=_absolute, help="as for `clintime timeline`; by default the shipped one")
    parser.add_argument("--peers", type=_absolute, default=sys.executable, help="a Python with the `benchmark` extra")
    parser.add_argument("--release", default=RELEASE, metavar="COMMIT", help="the commit to compare with")
    parser.add_argument("--write", action="store_true", help="put the tables in docs/speed.md, if everything ran")
    options = parser.parse_args()
    if mirror := os.environ.get("CLINTIME_MIRROR"):
        os.environ["CLINTIME_MIRROR"] = _absolute(mirror)
    with tempfile.TemporaryDirectory() as scratch:
        words = int(run([sys.executable, HERE / "texts.py", scratch, str(options.notes)], Path(scratch)).output)
        benchmark = Benchmark(Path(scratch), options.peers, options.model, options.release)
        benchmark.take_turns()
        timings = {name: benchmark.timing(subject) for subject, name in _NAMES.items()}
        rows = list(benchmark.rows())
    setting = (
        f"{options.notes} training and development notes of `mtsamples`, {words:,} words; {os.cpu_count()} cores, "
        f"{platform.system()} {platform.machine()}, Python {platform.python_version()}. "
        f"The release is commit {options.release}."
    )
    print(report := "\n\n".join([setting, rates(timings, words), figures(rows)]))
    for subject, cause in benchmark.failures.items():
        print(f"{subject} was not run: {cause}", file=sys.stderr)
    if options.write and not benchmark.failures:
        _PAGE.write_text(filled(_PAGE.read_text(encoding="utf-8"), report), encoding="utf-8")
    return 1 if benchmark.failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchmarkError as error:
        sys.exit(f"error: {error}")
