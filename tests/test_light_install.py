"""What works without the `train` extra and the network, and what is said where the extra is needed."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import clintime
from tests.cli.conftest import cli  # noqa: F401
from tests.released.support import FILES

TRAINING = "dvc h5py lightgbm onnx pooch requests ruamel safetensors sklearn torch transformers".split()
NOTES = "note_id,patient_id,note_date,text\n1,7,2021-03-04,Admitted with pneumonia. Ceftriaxone was started today.\n"
COMMANDS = """
import json, sys
sys.modules.update(dict.fromkeys(json.loads(sys.argv[1])))
sockets = []
sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and sockets.append(event))
from clintime.cli.main import app
statuses = [app(command.split(), standalone_mode=False) or 0 for command in sys.argv[2:]]
print(json.dumps({"statuses": statuses, "sockets": sockets, "modules": [m for m in sys.modules if sys.modules[m]]}))
"""


def in_a_new_process(folder, *commands, without=()):
    (folder / "notes.csv").write_text(NOTES)
    (home := folder / "home").mkdir()
    variables = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ} | {"HOME": str(home)}
    command = [sys.executable, "-c", COMMANDS, json.dumps(without), *commands]
    done = subprocess.run(command, cwd=folder, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    report = json.loads(done.stdout.splitlines()[-1])
    # ONNX Runtime's telemetry would keep an identifier in the home folder, as a download would its cache.
    assert (report["statuses"], report["sockets"], list(home.iterdir())) == ([0] * len(commands), [], [])
    return set(report["modules"])


def test_the_commands_for_notes_need_no_extra_and_no_network(tmp_path, repository):
    (tmp_path / "1.note").write_bytes(min((repository / "data/sample/dev").glob("*.note")).read_bytes())
    in_a_new_process(
        tmp_path,
        "dates notes.csv -o dates.jsonl",
        "timeline notes.csv -o timelines.jsonl",
        "timeline notes.csv --model nearest-date -o baseline.jsonl",
        "timeline notes.csv -o page.html",
        "patients timelines.jsonl -o patients.jsonl",
        "query patients.jsonl pneumonia count -o answers.csv",
        "export timelines.jsonl -o export.parquet",
        "export timelines.jsonl -o export.fhir.json",
        "score timelines.jsonl baseline.jsonl",
        "lint 1.note",
        without=TRAINING,
    )
    assert "pneumonia" in (tmp_path / "answers.csv").read_text()


@pytest.mark.parametrize(
    ("command", "unused"),
    [("--help", {"numpy"}), ("dates notes.csv", {"onnxruntime", "tokenizers"}), ("timeline notes.csv", set())],
)
def test_a_command_imports_no_large_library_that_it_can_do_without(tmp_path, command, unused):
    large = {*TRAINING, "huggingface_hub", "joblib", "pandas", "pyarrow", "scipy"}
    assert not in_a_new_process(tmp_path, command) & (large | unused)


@pytest.fixture
def no_extra(monkeypatch, tmp_path):
    monkeypatch.setenv("CLINTIME_CACHE", str(tmp_path / "cache"))
    for name in TRAINING:
        monkeypatch.setitem(sys.modules, name, None)


@pytest.mark.parametrize(
    "arguments",
    [
        ["init", "new"],
        ["repro"],
        ["timeline", "-", "--model", FILES / "models/joint"],
        ["timeline", "-", "--model", FILES / "models/dlstm", "-o", "out.jsonl"],
        ["dates", "-", "--model", "URL"],
    ],
    ids=["init", "repro", "joint", "dlstm", "url"],
)
def test_what_needs_the_extra_names_the_install_line(cli, no_extra, tmp_path_factory, arguments):  # noqa: F811
    if "URL" in arguments:
        remote = tmp_path_factory.mktemp("remote")
        git = ["git", "-C", remote, "-c", "user.name=test", "-c", "user.email=test@localhost"]
        subprocess.run([*git, "init", "--quiet"], check=True)
        subprocess.run([*git, "commit", "--quiet", "--allow-empty", "--message", "Start"], check=True)
        arguments = [*arguments[:-1], f"{remote.as_uri()}#models"]
    status, out, err = cli(*arguments, stdin=b"Fever today.")
    assert (status, out, err.count("\n"), err.endswith('pip install ".[train]"\n')) == (2, "", 1, True)
    assert {path.name for path in Path().iterdir()} <= {"cache"}


def test_a_model_that_needs_torch_says_so_in_python_and_its_dates_need_none(no_extra):
    pipeline = clintime.load(FILES / "models/joint")
    assert pipeline.dates("Seen on 2020-03-04.").timexes[0].value == "2020-03-04"
    with pytest.raises(clintime.InputError, match=r'needs torch, transformers; .* pip install "\.\[train\]"$'):
        pipeline.timeline("Fever today.")
