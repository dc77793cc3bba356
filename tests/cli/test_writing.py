import json
import re
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest

from clintime.batch.duplicates import marking_duplicates
from clintime.cli import output_formats, reporting
from clintime.cli.output_formats import FORMATS, OutputFormat
from clintime.inputs.columns import Columns
from clintime.inputs.discovery import Inputs


@pytest.fixture
def per_note(monkeypatch):
    row = OutputFormat("each", (".each.json",), "per-note", "clintime.formats.records:to_line")
    monkeypatch.setitem(FORMATS, row.name, row)
    monkeypatch.setitem(output_formats.EXTENSIONS, ".each.json", row)


def write_notes(*ids):
    Path("in.jsonl").write_text("".join(json.dumps({"id": name, "text": "Seen 2020-03-04."}) + "\n" for name in ids))


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_writes_its_file_and_nothing_else(cli, name):
    write_notes("a")
    output = Path(f"out{FORMATS[name].extensions[0]}")
    assert cli("timeline", "in.jsonl", "--model", "nearest-date", "--format", name, "-o", output).status == 0
    assert sorted(Path().iterdir()) == [Path("in.jsonl"), output]


def test_a_file_for_each_note_stays_inside_its_folder(cli, per_note):
    write_notes("a", "../b", "a", "c" * 300)
    assert cli("dates", "in.jsonl", "--format", "each", "-o", "out").status == 0
    written = {
        path.name.removesuffix(".each.json"): json.loads(path.read_text())["id"] for path in Path("out").iterdir()
    }
    assert written == {"a": "a", "_._b": "../b", "a~2": "a", "c" * 200: "c" * 300}
    assert "new or empty folder" in cli("dates", "in.jsonl", "--format", "each", "-o", "out").err


def test_one_file_of_such_a_format_takes_one_note(cli, per_note):
    write_notes("a", "b")
    outcome = cli("dates", "in.jsonl", "-o", "out.each.json")
    assert (outcome.status, "name a folder" in outcome.err, list(Path().iterdir())) == (2, True, [Path("in.jsonl")])


def test_an_output_in_an_input_folder_replaces_records_but_never_notes(cli):
    write_notes("a")
    assert [cli("dates", ".", "-o", "out.jsonl").status for _ in range(2)] == [0, 0]
    assert len(Path("out.jsonl").read_text().splitlines()) == 1
    assert "would be overwritten" in cli("dates", ".", "-o", "in.jsonl").err


def test_a_link_is_written_through(cli):
    write_notes("a")
    Path("link.jsonl").symlink_to("real.jsonl")
    cli("dates", "in.jsonl", "-o", "link.jsonl")
    assert (Path("link.jsonl").is_symlink(), json.loads(Path("real.jsonl").read_text())["id"]) == (True, "a")


def test_progress_goes_to_standard_error(cli, monkeypatch):
    monkeypatch.setattr(reporting, "SECONDS_BETWEEN_UPDATES", 0)
    monkeypatch.setattr(reporting, "SECONDS_BETWEEN_LOG_LINES", 0)
    write_notes(*"abcd")
    outcome = cli("dates", "in.jsonl")
    assert len(outcome.records) == 4
    assert re.search(r"^2 of about 4 notes +50% .*\n.*\n4 of about 4 notes 100% [\d,.]+ a second", outcome.err, re.M)


@pytest.mark.parametrize("kind", ["jsonl", "csv", "parquet"])
def test_reading_takes_no_more_memory_for_more_notes(tmp_path, kind):
    def peak(size):
        path = tmp_path / f"{size}.{kind}"
        frame = pd.DataFrame({"id": [f"{number:0200}" for number in range(size)], "text": "Fever. " * 100})
        writers = {"csv": frame.to_csv, "parquet": frame.to_parquet}
        writers.get(kind, lambda to: frame.to_json(to, orient="records", lines=True))(path)
        tracemalloc.start()
        count = sum(not request.note.error for request in marking_duplicates(Inputs([path], Columns()).requests(None)))
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert count == size
        return most

    assert peak(150) + 200_000 > peak(1500)


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [(["--help"], {"numpy", "pydantic"}), (["dates", "a.txt", "-o", "a.jsonl"], {"lxml", "joblib"})],
)
def test_the_commands_import_nothing_heavy(tmp_path, arguments, unwanted):
    (tmp_path / "a.txt").write_text("Seen today.")
    command = [sys.executable, "-X", "importtime", "-m", "clintime", *arguments]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"torch", "transformers", "pandas", "pyarrow", "pyspark", "scipy", "dvc", *unwanted}
