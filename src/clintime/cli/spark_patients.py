"""`clintime patients --engine spark`"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from clintime.problems import InputError

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

    from clintime.patients.cohort import LeftOut
    from clintime.patients.patient import Patient

_JSON = (".jsonl", ".ndjson", ".json")


@dataclass(frozen=True)
class SparkPatients:
    frame: "DataFrame"

    def counts(self) -> tuple[int, int]:
        """Of patients, and of their notes."""
        patients, notes = self.frame.selectExpr("count(*)", "sum(size(notes))").collect()[0]
        return patients, notes or 0

    def write_folder(self, output: str) -> None:
        from clintime.cli.spark_engine import naming

        if Path(output).exists():
            raise InputError(output, "exists already; Spark writes a new folder")
        with naming(output, "was not written"):
            self.frame.write.parquet(output)

    def patients(self) -> Iterator["Patient"]:
        """For the formats that are one file, which the driver writes."""
        from clintime.patients.records import from_record

        return (from_record(row.asDict(recursive=True)) for row in self.frame.orderBy("patient").toLocalIterator())


@contextmanager
def running(
    inputs: Sequence[str],
    master: str | None,
    synonyms: Path | None,
    no_text: bool,
    report: Callable[["LeftOut | InputError"], None],
) -> Iterator[SparkPatients]:
    """Merge the patients, and report each note that was left out."""
    from clintime.cli.spark_engine import may_exist, naming, spark_session
    from clintime.formats.record_schema import RECORD_SCHEMA
    from clintime.patients.cohort import LeftOut
    from clintime.patients.partitions import REMARKS

    if "-" in inputs:
        raise InputError("--engine spark", "reads files, and not standard input")
    if missing := next((name for name in inputs if not may_exist(name)), None):
        raise InputError(missing, "cannot be read: No such file or directory")
    try:
        from clintime import spark
    except ImportError as error:
        raise InputError("--engine spark", str(error)) from None
    from pyspark.sql.pandas.types import from_arrow_schema

    source = ", ".join(inputs)
    with spark_session(master or "local[*]") as session:
        # Otherwise the cached result keeps 200 partitions however small it is, and each is a job to read.
        session.conf.set("spark.sql.optimizer.canChangeCachedPlanOutputPartitioning", "true")
        with naming(source, "cannot be read as timelines"):
            reader = session.read.schema(from_arrow_schema(RECORD_SCHEMA))
            records, *others = (
                reader.json(name) if name.lower().endswith(_JSON) else reader.parquet(name) for name in inputs
            )
            for other in others:
                records = records.union(other)
            merged = spark.merged(records, synonyms, no_text).persist()
            for row in merged.select(*REMARKS).where("size(left_out) + size(errors) > 0").toLocalIterator():
                for left_out in row.left_out:
                    report(LeftOut(*left_out))
                for cause in row.errors:
                    report(InputError(source, cause))
        yield SparkPatients(merged.where("patient is not null").drop(*REMARKS))
