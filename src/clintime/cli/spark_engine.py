"""`--engine spark`: Parquet in, a folder of Parquet out."""

import math
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from clintime.batch import sizing
from clintime.cli.reporting import say
from clintime.formats.model_files import read_description
from clintime.inputs.columns import DATE_FIELDS, Columns
from clintime.inputs.requests import RowReader
from clintime.model_store.lookup import find_models
from clintime.model_store.registry import needs_torch
from clintime.pipeline import Task
from clintime.problems import InputError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame, SparkSession

_NOTES_IN_A_TASK = 2000
"""By itself Spark cuts by bytes, which makes tasks of hours, and a task that is lost is done again in full."""
_MOST_NAMED = 100
_FOR_NANOSECONDS = {"spark.sql.legacy.parquet.nanosAsLong": "true", "spark.sql.session.timeZone": "UTC"}
_LEAST_NANOSECONDS = 10**16
"""116 days from the start of 1970. Only births lie nearer, and no date in another unit is so large a number."""
_NANOSECONDS_IN_A_DAY = 86_400 * 10**9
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

    def run(self, task: Task, reader: RowReader, settings: Mapping[str, Any], no_text: bool) -> int:
        """Returns the exit status. `settings` are the arguments of `clintime.load`."""
        output, source = self._checked_output(), ", ".join(self.inputs)
        try:
            from clintime import spark
        except ImportError as error:
            raise InputError("--engine spark", str(error)) from None
        with spark_session(self.master or f"local[{self.jobs or workers(task, settings)}]") as session:
            with naming(source, "cannot be read as Parquet"), _nanoseconds_as_numbers(session):
                notes = _with_timestamps(session.read.parquet(*self.inputs), reader.columns)
                if not (count := notes.count()):
                    raise InputError(source, "holds no notes")
                tasks = min(count, max(math.ceil(count / _NOTES_IN_A_TASK), session.sparkContext.defaultParallelism))
                records = spark.records(notes, task, reader, settings, no_text, tasks)
                if line := reader.columns.described(notes.columns):
                    say(f"{source}: reading {line}")
                with naming(output, "was not written"):
                    records.write.parquet(output)
            return _report(session.read.parquet(output), count)

    def _checked_output(self) -> str:
        if self.output in (None, "-") or "-" in self.inputs or (self.format or "parquet").lower() != "parquet":
            raise InputError("--engine spark", "reads Parquet files, and writes a folder of them: name it with -o")
        assert self.output is not None
        if Path(self.output).exists():
            raise InputError(self.output, "exists already; Spark writes a new folder")
        if missing := next((name for name in self.inputs if not may_exist(name)), None):
            raise InputError(missing, "cannot be read: No such file or directory")
        return self.output


def workers(task: Task, settings: Mapping[str, Any]) -> int:
    """For this machine. Each worker has its own copy of the model, so only a few may share a GPU."""
    folder = find_models(settings["model"])["timeline"]
    with_torch = task == "timeline" and needs_torch(folder)
    device = settings["device"] if task == "timeline" and read_description(folder).get("model") == "joint" else "cpu"
    if device == "auto" and with_torch and find_spec("torch"):
        # Imported by name, since nothing else on the way from a note to a record may need torch.
        device = resolve_name("clintime.neural.device:choose_device")(device).type
    most = sizing.most_workers(task, with_torch)
    return most if device in ("auto", "cpu") else min(most, sizing.workers_on_a_gpu())


@contextmanager
def _nanoseconds_as_numbers(session: "SparkSession") -> Iterator[None]:
    """Spark otherwise refuses a file with the nanosecond timestamps that pandas writes."""
    before = {name: session.conf.get(name) for name in _FOR_NANOSECONDS}
    try:
        for name, value in _FOR_NANOSECONDS.items():
            session.conf.set(name, value)
        yield
    finally:
        for name, old in before.items():
            session.conf.set(name, str(old))


def _with_timestamps(notes: "DataFrame", columns: Columns) -> "DataFrame":
    """Nanoseconds in the date columns become times again. Other numbers, such as 20200314, stay as they are."""
    from pyspark.sql import functions

    found = columns.among(name for name, kind in notes.dtypes if kind == "bigint")
    for name in dict.fromkeys(name for field in DATE_FIELDS for name in found.get(field, ())):
        column = functions.col(f"`{name.replace('`', '``')}`")
        is_a_time = functions.abs(column) >= _LEAST_NANOSECONDS
        if name in found.get("born", ()):
            is_a_time |= column % _NANOSECONDS_IN_A_DAY == 0
        time = functions.timestamp_micros(functions.call_function("div", column, functions.lit(1000)))
        notes = notes.withColumn(name, functions.when(is_a_time, time.cast("string")).otherwise(column.cast("string")))
    return notes


def may_exist(name: str) -> bool:
    """URLs and patterns are Spark's to look up."""
    return any(mark in name for mark in (":/", "*", "?", "{", "[")) or Path(name).exists()


@contextmanager
def spark_session(master: str) -> Iterator["SparkSession"]:
    from pyspark.errors import PySparkRuntimeError
    from pyspark.sql import SparkSession

    if running := SparkSession.getActiveSession():
        yield running
        return
    settings: dict[str, Any] = {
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
def naming(source: str, what: str) -> Iterator[None]:
    """Turn Spark's exception into one line that names `source`. Spark has logged its stack trace already."""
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
