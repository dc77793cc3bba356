"""One thread for each note, and the same result however the notes are spread."""

import json
import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import clintime
from clintime.batch import workers
from clintime.formats.markup.reader import read_markup
from clintime.threads import one_thread
from clintime.timelines.placer import Placer
from tests.cli.conftest import cli  # noqa: F401


@pytest.fixture(scope="module")
def pipeline():
    return clintime.load()


@pytest.fixture(scope="module")
def texts(repository):
    notes = [read_markup(path).text for path in sorted((repository / "data/sample/dev").glob("*.note"))[:3]]
    return ["Fever.", *notes, "9 " * 300, "She had a fall two days ago, and a hip replacement today."]


@pytest.fixture(scope="module")
def alone(pipeline, texts):
    """The date order is given, since that is the one thing that a table's notes decide together."""
    return {row["id"]: pipeline.timeline(**row, date_order="mdy").to_record() for row in rows(texts)}


def rows(texts):
    return [{"id": str(number), "text": text} for number, text in enumerate(texts)]


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_a_result_does_not_depend_on_the_notes_around_it(texts, alone):
    results = clintime.load().pipe(rows(texts)[::-1], date_order="mdy")
    assert {result.id: result.to_record() for result in results} == alone
    assert sum(len(record["events"]) for record in alone.values()) > 20


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_result_does_not_depend_on_the_workers(cli, monkeypatch, texts, alone, jobs):  # noqa: F811
    monkeypatch.setattr(workers, "CHUNK", 1000)
    Path("notes.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows(texts)))
    assert cli("timeline", "notes.jsonl", "--date-order", "mdy", "--jobs", jobs).records == list(alone.values())


def test_a_pipeline_can_be_shared_by_threads_and_pickled_after_use(pipeline, texts, alone):
    with ThreadPoolExecutor(3) as pool:
        results = pool.map(lambda row: pipeline.timeline(**row, date_order="mdy").to_record(), rows(texts))
        assert list(results) == list(alone.values())
    assert pickle.loads(pickle.dumps(pipeline)).timeline(texts[-1], id="5").to_record() == alone["5"]


def test_the_callers_threads_are_limited_only_while_a_note_is_placed(pipeline, monkeypatch):
    place, during = Placer.place, []
    monkeypatch.setattr(Placer, "place", lambda *arguments: during.append(blas_threads()) or place(*arguments))
    with threadpool_limits(2):
        before = (blas_threads(), dict(os.environ))
        for _ in pipeline.pipe(["Fever.", "Cough."]):
            assert (blas_threads(), dict(os.environ)) == before
    assert [min(counts, default=1) for counts in during] == [1, 1]


def test_limits_that_overlap_in_two_threads_leave_the_setting_as_it_was():
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(1) as other:
        before, later = blas_threads(), one_thread()
        with one_thread():
            other.submit(later.__enter__).result()
        other.submit(later.__exit__, None, None, None).result()
        assert blas_threads() == before


def test_the_command_starts_no_thread_whatever_the_environment_asks_for(tmp_path):
    (tmp_path / "note.txt").write_text("Fever today.")
    script = (
        "from clintime.cli.main import app; app(['timeline', 'note.txt', '-o', 'out.jsonl'], standalone_mode=False);"
        "import psutil; print(psutil.Process().num_threads()); import pyarrow; print(pyarrow.cpu_count())"
    )
    variables = os.environ | {"OMP_NUM_THREADS": "8", "OPENBLAS_NUM_THREADS": "8"}
    assert subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=variables).split() == [b"1", b"1"]
