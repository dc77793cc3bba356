"""The figures, and how each is measured."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

from benchmarks.processes import BenchmarkError, Finished, run
from benchmarks.sources import HERE, RELEASE, installed_mebibytes, released_source
from benchmarks.table import Row, Timing

T = TypeVar("T")
_PEERS = {"dateparser": "dateparser", "heideltime": "HeidelTime", "medspacy": "medspaCy"}
_RELEASED = "released "
_REPEATS = 3
_TURNS = {"timeline": 5, "dates": 15}
"""One pass of `dates` takes under a second, so a busy moment moves it more."""


class Benchmark:
    def __init__(self, folder: Path, peers: str, model: str | None, release: str = RELEASE) -> None:
        """`folder` holds what `texts.write_inputs` wrote."""
        self._folder, self._peers, self._model, self._release = folder, peers, model, release
        self._timings: dict[tuple[str, str], list[Timing]] = defaultdict(list)
        self.failures: dict[str, str] = {}

    def take_turns(self) -> None:
        """This tree and the release run in turn, so that a change in the machine's speed touches both alike."""
        for task, turns in _TURNS.items():
            for subject in (task, _RELEASED + task) * turns:
                self._run_once(subject, "notes")

    def timing(self, subject: str, notes: str = "notes") -> Timing | None:
        """The median run. `subject` is one of subjects.py, or "released dates" or "released timeline"."""
        if not self._timings[subject, notes]:
            for _ in range(_REPEATS if (subject, notes) == ("dates", "long") else 1):
                self._run_once(subject, notes)
        runs = sorted(self._timings[subject, notes], key=lambda timing: timing.work)
        return runs[len(runs) // 2] if runs else None

    def rows(self) -> Iterator[Row]:
        for task, peers in (("timeline", ("heideltime", "medspacy")), ("dates", ("dateparser",))):
            for other in (_RELEASED + task, *peers):
                speed = _over(self.timing(other), self.timing(task), "work")
                yield Row(f"`{task}`, speed against {_PEERS.get(other, 'the release')}", speed)
        yield from self._start_up_and_memory()
        yield from self._encoder()
        for task, few, many in (("timeline", "few", "few-many"), ("dates", "notes", "many")):
            small, large, apart, joined = (self.timing(task, notes) for notes in (few, many, "notes", "long"))
            yield Row(f"`{task}`, time for 10 times the notes", _over(large, small, "work"))
            yield Row(f"`{task}`, memory for 10 times the notes", _over(large, small, "megabytes"))
            yield Row(f"`{task}`, time for a note 10 times as long", _over(joined, apart, "work", 10))
        yield Row("`clintime timeline`, speed of two workers against one", self._attempt("workers", self._two_workers))
        size = self._attempt("the install", lambda: installed_mebibytes(self._folder))
        yield Row("a new environment after `pip install .`", size, " MiB")

    def _start_up_and_memory(self) -> Iterator[Row]:
        turns = [(self._short_note(False), self._short_note(True)) for _ in range(_TURNS["timeline"])]
        ours, theirs = (median(filter(None, runs)) if all(runs) else None for runs in zip(*turns, strict=True))
        yield Row("`clintime timeline` on one short note", ours, " s")
        yield Row("the same, against the release", ours / theirs if ours and theirs else None)
        memory = _over(self.timing("timeline"), self.timing("released timeline"), "megabytes")
        yield Row("`timeline`, a worker's peak memory against the release", memory)

    def _encoder(self) -> Iterator[Row]:
        command = [sys.executable, str(HERE / "encoder.py"), "notes.jsonl", *filter(None, [self._model])]
        found = self._attempt("the encoder", lambda: _last_line(run(command, self._folder))) or {}
        yield Row("`timeline`, share of the time in the encoder", found.get("percent"), "%")
        yield Row("the encoder, speed of batches across notes against one window a call", found.get("batches"))

    def _attempt(self, name: str, measure: Callable[[], T]) -> T | None:
        if name not in self.failures:
            print(f"measuring {name}", file=sys.stderr)
            try:
                return measure()
            except (BenchmarkError, OSError) as error:
                self.failures[name] = str(error)
        return None

    def _run_once(self, subject: str, notes: str) -> None:
        if timing := self._attempt(subject, lambda: self._time(subject, notes)):
            self._timings[subject, notes].append(timing)

    def _time(self, subject: str, notes: str) -> Timing:
        is_released = subject.startswith(_RELEASED)
        model = [self._model] if self._model and not is_released else []
        arguments = [str(HERE / "subjects.py"), subject.removeprefix(_RELEASED), f"{notes}.jsonl", *model]
        python = self._peers if subject in _PEERS else sys.executable
        finished = run([python, *arguments], self._folder, self._released if is_released else None)
        timing = Timing(**_last_line(finished), megabytes=finished.megabytes)
        if not timing.found:
            raise BenchmarkError("it found nothing, so it cannot have worked")
        return timing

    def _short_note(self, is_released: bool) -> float | None:
        name = "the release's start-up" if is_released else "start-up"
        return self._attempt(name, lambda: self._timeline_command("note.txt", is_released=is_released).seconds)

    def _two_workers(self) -> float:
        def seconds(jobs: int, turn: int) -> float:
            return self._timeline_command("many.jsonl", "--jobs", str(jobs), "--output", f"{jobs}-{turn}.jsonl").seconds

        return median(seconds(1, turn) / seconds(2, turn) for turn in range(_TURNS["timeline"]))

    def _timeline_command(self, *arguments: str, is_released: bool = False) -> Finished:
        model = ["--model", self._model] if self._model and not is_released else []
        command = [sys.executable, "-m", "clintime", "timeline", "--device", "cpu", *arguments, *model]
        return run(command, self._folder, self._released if is_released else None)

    @cached_property
    def _released(self) -> Path:
        source = released_source(self._release, self._folder)
        # As pip would, so that no timing includes it.
        run([sys.executable, "-m", "compileall", "-q", source], self._folder)
        return source


def _last_line(finished: Finished) -> dict[str, Any]:
    return dict(json.loads(finished.output.splitlines()[-1]))


def _over(one: Timing | None, other: Timing | None, cost: str, factor: int = 1) -> float | None:
    return factor * float(getattr(one, cost) / getattr(other, cost)) if one and other else None
