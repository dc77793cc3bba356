import json
import sys

import pytest

from benchmarks.measures import Benchmark, heavy_imports
from benchmarks.processes import BenchmarkError, run
from benchmarks.table import Row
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


def test_heavy_imports_are_seen_at_any_depth():
    log = "import time: 5 | 9 | torchlike\nimport time: 1 | 2 |     pandas.core\nimport time: 1 | 2 | torch\n"
    assert heavy_imports(log) == {"pandas", "torch"}


@pytest.mark.parametrize(("value", "verdict"), [(3.0, "met"), (2.9, "**missed**"), (None, "not run")])
def test_a_row_gives_its_verdict(value, verdict):
    assert str(Row("speed", value, "×", least=3)).endswith(f"| at least 3× | {verdict} |")
