"""On a master, a worker and two executors, which are separate processes that talk over loopback."""

import json
import os
import sys
from datetime import date
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyspark
import pytest
from pyspark.sql import SparkSession, functions

import clintime
from clintime import spark
from clintime.batch import sizing
from clintime.cli.spark_engine import workers
from clintime.corpora.patients import read_patients
from clintime.formats.markup.reader import read_markup
from clintime.formats.record_schema import RECORD_SCHEMA
from clintime.formats.records import from_record, write_records
from tests.cli.conftest import cli  # noqa: F401
from tests.released.support import FILES

MASTER = "local-cluster[2,1,512]"
EVENT = {"span": [0, 5], "polarity": "neg", "cui": "C0015967"}
pytestmark = pytest.mark.xdist_group("spark")


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    # Executors keep their logs under SPARK_HOME, so they get one of their own.
    home = tmp_path_factory.mktemp("spark")
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(Path(pyspark.__file__).parent / part)
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.master.rest.enabled": "false",
        "spark.executor.memory": "512m",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.sql.shuffle.partitions": "1",
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.codegen.wholeStage": "false",
        "spark.sql.warehouse.dir": str(home / "warehouse"),
        "spark.log.level": "ERROR",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "SPARK_HOME": home,
            "SPARK_LOCAL_IP": "127.0.0.1",
            "SPARK_LOCAL_HOSTNAME": "127.0.0.1",
            "SPARK_SCALA_VERSION": "2.13",
            "PYSPARK_PYTHON": sys.executable,
        }.items():
            patch.setenv(name, str(value))
        with SparkSession.builder.master(MASTER).config(map=settings).getOrCreate() as started:
            yield started


def by_id(records):
    return {record["id"]: from_record(record) for record in records}


def test_a_cluster_gives_a_local_run_s_results_and_a_bad_note_an_error_row(session, repository, cli):  # noqa: F811
    notes = [read_markup(path) for path in sorted((repository / "data/sample/dev").glob("*.note"))[:6]]
    rows = [{"Note ID": note.id, "body": note.text, "written": None, "events": None} for note in notes]
    rows += [
        {"Note ID": "own", "body": "Fever yesterday.", "written": date(2020, 3, 4), "events": [EVENT]},
        {"Note ID": "bad", "body": None},
    ]
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows), "in.parquet")
    source, target = Path("in.parquet").resolve(), Path("out.parquet").resolve()
    Path("terms.csv").write_text("term,concept,system,code\nfever,pyrexia,local,7\n")
    command = ["timeline", source, "--id-column", "note_id", "--text-column", "body", "--synonyms", "terms.csv"]
    outcome = cli(*command, "--engine", "spark", "-o", target)
    assert (outcome.status, "error: bad: `body` is missing" in outcome.err) == (1, True)
    ours, local = by_id(pyarrow.parquet.read_table(target).to_pylist()), by_id(cli(*command).records)
    assert (ours.pop("bad").error, bool(local.pop("bad").error)) == ("bad: `body` is missing", True)
    assert ours == local
    assert (len(ours), ours["own"].timexes[0].value) == (7, "2020-03-03")
    assert (ours["own"].events[0].polarity, ours["own"].events[0].extra) == ("NEG", {"cui": "C0015967"})
    assert (ours["own"].events[0].concept, ours["own"].events[0].codes[0].code) == ("pyrexia", "7")
    assert "exists already" in cli(*command, "--engine", "spark", "-o", target).err


def test_pandas_times_the_table_s_date_order_and_no_text(session, cli):  # noqa: F811
    frame = pd.DataFrame({"note_id": ["a", "b"], "subject_id": 7, "text": ["Seen 03/04/2020.", "Seen 25/04/2020."]})
    times = {"charttime": "2020-04-26 23:30", "dob": "1970-01-02"}
    frame = frame.assign(**{name: pd.Timestamp(time) for name, time in times.items()})
    frame.astype(dict.fromkeys(times, "datetime64[ns]")).to_parquet("in.parquet")
    source, target = Path("in.parquet").resolve(), Path("out.parquet").resolve()
    outcome = cli("dates", source, "--engine", "spark", "--no-text", "-o", target)
    assert (outcome.status, "written from `charttime`" in outcome.err) == (0, True)
    ours = by_id(pyarrow.parquet.read_table(target).to_pylist())
    assert ours == by_id(cli("dates", source, "--no-text").records)
    found = (ours["a"].text, ours["a"].patient, ours["a"].written_time, ours["a"].born, ours["a"].timexes[0].value)
    assert found == ("", "7", "23:30", "1970-01-02", "2020-04-03")


@pytest.mark.parametrize(
    ("task", "model", "device", "expected"),
    [
        ("timeline", None, "auto", 32),
        ("timeline", None, "cuda", 4),
        ("timeline", FILES / "models/joint", "auto", 4),
        ("timeline", FILES / "models/joint", "cpu", 32),
        ("timeline", "nearest-date", "auto", 32),
        ("dates", None, "auto", 32),
    ],
)
def test_few_workers_share_a_gpu(monkeypatch, task, model, device, expected):
    monkeypatch.setattr("torch.cuda.is_available", lambda: True)
    monkeypatch.setattr(sizing, "cores", lambda: 32)
    monkeypatch.setattr(sizing, "free_cores", lambda: 32)
    monkeypatch.setattr(sizing, "free_memory", lambda: 2**40)
    assert workers(task, {"model": model, "device": device}) == expected


def test_each_worker_loads_the_model_once(session):
    def worker_state(batches):
        for _ in batches:
            pass
        loads = spark._pipeline.cache_info()
        yield pa.RecordBatch.from_pylist([{"process": os.getpid(), "loads": loads.misses, "uses": loads.hits}])

    def states():
        frame = session.range(6, numPartitions=6).mapInArrow(worker_state, "process long, loads long, uses long")
        return {row.process: row for row in frame.collect()}

    text = functions.concat(
        functions.lit("Caf"), functions.unhex(functions.lit("E9")).cast("string"), functions.lit(" yesterday")
    )
    notes = session.range(12, numPartitions=12).withColumn("text", text)
    before = states()
    rows = spark.dates(notes, written="2020-03-04", min_confidence=0.1).collect()
    assert [(row.id, row.text, row.timexes[0].value) for row in rows] == [
        (str(n), "Café yesterday", "2020-03-03") for n in range(12)
    ]
    after = states()
    assert os.getpid() not in after
    loads = [row.loads - (before[process].loads if process in before else 0) for process, row in after.items()]
    assert max(loads) == 1
    assert sum(row.uses for row in after.values()) >= 6


def test_wrong_arguments_are_refused_before_any_task(session):
    notes = session.range(1).withColumn("text", functions.lit("Fever."))
    with pytest.raises(clintime.InputError, match="no `id` column"):
        spark.timelines(notes.drop("id"))
    with pytest.raises(TypeError, match="modle"):
        spark.timelines(notes, modle="rules")


def test_the_schema_has_every_field_of_a_record():
    record = clintime.load("nearest-date").timeline("Admitted 3/14/2020. Fever the next day.").to_record()
    (row,) = pa.Table.from_pylist([record], RECORD_SCHEMA).to_pylist()
    assert (list(row), from_record(row)) == (list(record), from_record(json.loads(json.dumps(record))))


@pytest.mark.parametrize("name", ["notes.jsonl", "notes.parquet"])
def test_patients_are_those_of_one_machine(session, cli, name):  # noqa: F811
    tables = [one.rows for one in read_patients(Path(__file__).parents[1] / "data/fictional-patients/dev")[:3]]
    rows = [row for table in tables for row in table] + [{"id": "stray", "text": "Fever.", "written": "2024-01-02"}]
    write_records(Path("notes.jsonl"), clintime.load("nearest-date").pipe(rows))
    cli("export", "notes.jsonl", "-o", "notes.parquet")
    expected = cli("patients", "notes.jsonl")
    outcome = cli("patients", Path(name).absolute(), "--engine", "spark")
    assert (outcome.status, outcome.records) == (0, expected.records) and "stray has no patient" in outcome.err
    if name.endswith(".parquet"):
        assert cli("patients", Path(name).absolute(), "--engine", "spark", "-o", Path("merged").absolute()).status == 0
        saved = pyarrow.parquet.read_table("merged").to_pylist()
        assert sorted(saved, key=lambda row: row["patient"]) == expected.records
