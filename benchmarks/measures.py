"""The speed targets, and how each is measured."""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.processes import BenchmarkError, run
from benchmarks.table import Row, Timing

HERE = Path(__file__).parent.resolve()
_CLINTIME = (sys.executable, "-m", "clintime")
_PEERS = ("dateparser", "heideltime")
_HEAVY = {"dvc", "lightgbm", "pandas", "pyarrow", "pyspark", "scipy", "sklearn", "torch", "transformers"}
_STARTS = 5
_FLAT = 1.1


class Benchmark:
    def __init__(self, folder: Path, peers: str, model: str | None) -> None:
        """`folder` holds what `texts.write_inputs` wrote."""
        self._folder, self._peers, self._model = folder, peers, model
        self._timings: dict[tuple[str, str], Timing | None] = {}
        self.failures: dict[str, str] = {}

    def timing(self, subject: str, notes: str = "notes") -> Timing | None:
        if (subject, notes) not in self._timings:
            self._timings[subject, notes] = None if subject in self.failures else self._time(subject, notes)
        return self._timings[subject, notes]

    def _time(self, subject: str, notes: str) -> Timing | None:
        print(f"timing {subject} on {notes}", file=sys.stderr)
        python = self._peers if subject in _PEERS else sys.executable
        command = [python, str(HERE / "subjects.py"), subject, f"{notes}.jsonl", *filter(None, [self._model])]
        try:
            finished = run(command, self._folder)
        except (BenchmarkError, OSError) as error:
            self.failures[subject] = str(error)
            return None
        timing = Timing(**json.loads(finished.output.splitlines()[-1]), megabytes=finished.megabytes)
        if not timing.found:
            self.failures[subject] = "it found nothing, so it cannot have worked"
        return timing if timing.found else None

    def rows(self) -> Iterator[Row]:
        yield Row("`dates`, speed against dateparser", self._ratio("dateparser", "dates"), "×", least=3)
        once, often = (self._command_memory(notes) for notes in ("notes", "many"))
        yield Row("`clintime dates`, peak memory", often, " MB", most=150)
        yield Row("`timeline`, speed against the bare encoder", self._ratio("encoder", "timeline"), "×", least=0.8)
        yield Row("`timeline`, speed against HeidelTime", self._ratio("heideltime", "timeline"), "×", least=2)
        timeline = self.timing("timeline")
        yield Row("`timeline`, peak memory", timeline.megabytes if timeline else None, " MB", most=1500)
        yield from self._start_up("`clintime --help`", "--help")
        yield from self._start_up("`clintime dates` on one note", "dates", "note.txt")
        for task, few, many in (("dates", "notes", "many"), ("timeline", "few", "few-many")):
            small, large, apart, joined = (self.timing(task, notes) for notes in (few, many, "notes", "long"))
            yield Row(f"`{task}`, time for 10 times the notes", _over(large, small), "×", most=12)
            memory = often / once if task == "dates" else large.megabytes / small.megabytes if large and small else None
            yield Row(f"`{task}`, memory for 10 times the notes", memory, "×", most=_FLAT)
            yield Row(f"`{task}`, time for a note 10 times as long", _over(joined, apart, 10), "×", most=12)

    def _ratio(self, slower: str, faster: str) -> float | None:
        return _over(self.timing(slower), self.timing(faster))

    def _command_memory(self, notes: str) -> float:
        arguments = ["dates", f"{notes}.jsonl", "--jobs", "1", "--output", f"{notes}-dates.jsonl"]
        return run([*_CLINTIME, *arguments, *(["--model", self._model] if self._model else [])], self._folder).megabytes

    def _start_up(self, name: str, *arguments: str) -> Iterator[Row]:
        log = run([sys.executable, "-X", "importtime", "-m", "clintime", *arguments], self._folder).errors
        seconds = median(run([*_CLINTIME, *arguments], self._folder).seconds for _ in range(_STARTS))
        yield Row(f"{name}, by the clock", seconds, " s", most=0.6)
        yield Row(f"{name}, heavy imports", len(heavy_imports(log)), "", most=0)


def heavy_imports(log: str) -> set[str]:
    """From the output of `python -X importtime`."""
    return _HEAVY & set(re.findall(r"^import time:.*\| +(\w+)", log, re.MULTILINE))


def _over(one: Timing | None, other: Timing | None, factor: int = 1) -> float | None:
    return factor * one.work / other.work if one and other else None
