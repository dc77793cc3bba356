"""`--engine spark`: Parquet in, a folder of Parquet out."""

import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from clintime.batch import sizing
from clintime.cli.reporting import say
from clintime.pipeline import Task
from clintime.problems import InputError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_NOTES_IN_A_TASK = 2000
"""Spark would cut by bytes, into tasks of hours. A lost task is done again."""
_MOST_NAMED = 100
_ON_THIS_MACHINE = {
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
}


@dataclass(frozen=True)
class SparkRun:
    inputs: Sequence[str]
    output: str | None
    format: str | None
    master: str | None
    jobs: int | None

    def run(self, task: Task, options: Mapping[str, Any]) -> int:
        """Returns the exit status. `options` are those of `clintime.spark.timelines`."""
        output = self._checked_output()
        try:
            from clintime import spark
        except ImportError as error:
            raise InputError("--engine spark", str(error)) from None
        workers = sizing.workers_on_a_gpu() if options.get("device") == "cuda" else sizing.most_workers(task)
        master = self.master or f"local[{self.jobs or workers}]"
        with _session(master) as session:
            with _naming(", ".join(self.inputs), "cannot be read as Parquet"):
                notes = session.read.parquet(*self.inputs)
                count = notes.count()
            if not count:
                raise InputError(", ".join(self.inputs), "holds no notes")
            tasks = min(count, max(math.ceil(count / _NOTES_IN_A_TASK), session.sparkContext.defaultParallelism))
            records = (spark.dates if task == "dates" else spark.timelines)(notes.repartition(tasks), **options)
            with _naming(output, "was not written"):
                records.write.parquet(output)
            return _report(session.read.parquet(output), count)

    def _checked_output(self) -> str:
        if self.output in (None, "-") or "-" in self.inputs or (self.format or "parquet").lower() != "parquet":
            raise InputError("--engine spark", "reads Parquet files, and writes a folder of them: name it with -o")
        assert self.output is not None
        if Path(self.output).exists():
            raise InputError(self.output, "exists already; Spark writes a new folder")
        if missing := next((name for name in self.inputs if not _may_exist(name)), None):
            raise InputError(missing, "cannot be read: No such file or directory")
        return self.output


def _may_exist(name: str) -> bool:
    """URLs and patterns are Spark's to look up."""
    return any(mark in name for mark in (":/", "*", "?", "{", "[")) or Path(name).exists()


@contextmanager
def _session(master: str) -> Iterator["SparkSession"]:
    from pyspark.errors import PySparkRuntimeError
    from pyspark.sql import SparkSession

    if running := SparkSession.getActiveSession():
        yield running
        return
    settings: dict[str, Any] = {
        "spark.sql.session.timeZone": "UTC",
        "spark.log.level": "ERROR",
        "spark.ui.showConsoleProgress": str(sys.stderr.isatty()).lower(),
    }
    if master.startswith("local"):
        settings |= _ON_THIS_MACHINE
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    try:
        session = SparkSession.builder.appName("clintime").master(master).config(map=settings).getOrCreate()
    except PySparkRuntimeError as error:
        raise InputError("--engine spark", f"Spark did not start, which needs Java 17 or later: {error}") from None
    try:
        yield session
    finally:
        session.stop()


@contextmanager
def _naming(source: str, what: str) -> Iterator[None]:
    """Spark has logged its stack trace already."""
    from py4j.protocol import Py4JJavaError  # type: ignore[import-untyped]
    from pyspark.errors import PySparkException, PythonException

    try:
        yield
    except (PySparkException, Py4JJavaError) as error:
        lines = str(getattr(error, "java_exception", error)).strip().splitlines()
        ours = [line.partition("InputError: ")[2] for line in lines if "InputError: " in line]
        cause = ours[0] if ours else lines[-1 if isinstance(error, PythonException) else 0]
        raise InputError(source, f"{what}: {cause}") from None


def _report(records: "DataFrame", count: int) -> int:
    errors = records.where("error is not null").select("error")
    failures = errors.count()
    for row in errors.take(_MOST_NAMED):
        say(f"error: {row.error}")
    for row in records.where("error is null").groupBy("id").count().where("count > 1").take(_MOST_NAMED):
        say(f"warning: {row.id}: {row['count']} notes have this id")
    if failures:
        say(f"{failures:,} of {count:,} notes failed; their rows have an `error`")
    return 2 if failures == count else int(failures > 0)
