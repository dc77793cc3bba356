import json
import sys

import numpy as np
import pytest

from benchmarks.encoder import batches
from benchmarks.measures import Benchmark
from benchmarks.processes import BenchmarkError, run
from benchmarks.sources import released_source
from benchmarks.table import Row, filled
from benchmarks.texts import write_inputs

NOTES = [f"Seen {number} days ago." for number in range(2, 22)]


def test_inputs_differ_only_in_shape(tmp_path):
    write_inputs(tmp_path, NOTES)

    def texts(name):
        return [json.loads(line)["text"] for line in (tmp_path / f"{name}.jsonl").read_text().splitlines()]

    assert (len(texts("long")), " ".join(texts("long")).split()) == (2, " ".join(NOTES).split())
    assert (texts("many"), texts("few-many")) == (NOTES * 10, texts("few") * 10)


def test_a_subject_does_its_work_and_a_missing_peer_is_named(tmp_path):
    write_inputs(tmp_path, NOTES)
    benchmark = Benchmark(tmp_path, str(tmp_path / "no-python"), None)
    assert benchmark.timing("dates").found == len(NOTES)
    assert benchmark.timing("dateparser") is None
    assert "no-python" in benchmark.failures["dateparser"]


def test_a_failed_process_gives_its_last_words(tmp_path):
    with pytest.raises(BenchmarkError, match=r"^ValueError: no Java$"):
        run([sys.executable, "-c", "raise ValueError('no Java')"], tmp_path)


def test_the_release_is_the_code_of_its_commit(tmp_path, repository):
    if not (repository / ".git").exists():
        pytest.skip("needs a clone")
    where = [sys.executable, "-c", "import clintime; print(clintime.__file__)"]
    assert run(where, tmp_path, released_source("HEAD", tmp_path)).output.startswith(str(tmp_path))
    benchmark = Benchmark(tmp_path, sys.executable, None, "no-such-commit")
    assert benchmark.timing("released dates") is None
    assert "no-such-commit" in benchmark.failures["released dates"]


def test_batches_hold_windows_of_like_length():
    windows = [np.ones(length, dtype=np.int64) for length in (9, 2, 8, 3, 5)]
    assert [batch.shape for batch in batches(windows, 2)] == [(2, 3), (2, 8), (1, 9)]


@pytest.mark.parametrize(("value", "shown"), [(0.187, "0.19×"), (9.66, "9.7×"), (1234.5, "1,234×"), (None, "not run")])
def test_a_row_shows_as_many_digits_as_matter(value, shown):
    assert str(Row("speed", value)) == f"| speed | {shown} |"


def test_the_page_takes_new_figures_and_keeps_its_prose(repository):
    page = (repository / "docs/speed.md").read_text(encoding="utf-8")
    twice = filled(filled(page, "FIRST"), "SECOND")
    assert ("FIRST" in twice, "SECOND" in twice) == (False, True)
    assert (twice[:20], twice[-200:]) == (page[:20], page[-200:])
