import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from clintime.batch.job import Job
from clintime.batch.spool import spooling
from clintime.weights import SHIPPED

SPOOL = Path(".out.jsonl.partial")


def write_notes(texts, name="in.jsonl"):
    rows = ({"id": f"n{number}", "text": text} for number, text in enumerate(texts))
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


@pytest.fixture
def stopping(cli, monkeypatch):
    """Runs a command on six notes, of which one is empty, and perhaps presses Ctrl-C. Also gives the ids that ran."""
    write_notes(["Seen 2020-03-04.", "", *(f"Fever for {days} days." for days in range(2, 6))])
    run = Job.run

    def call(*arguments, after=None, output="out.jsonl"):
        ran = []

        def interrupted(job, requests):
            for result in run(job, requests):
                if len(ran) == after:
                    raise KeyboardInterrupt
                ran.append(result.id)
                yield result

        monkeypatch.setattr(Job, "run", interrupted)
        return cli("dates", "in.jsonl", "-o", output, *arguments), ran

    return call


@pytest.mark.parametrize("extension", ["jsonl", "txt"])
def test_a_stopped_run_goes_on_where_it_was(stopping, extension):
    whole, output = Path(f"whole.{extension}"), Path(f"out.{extension}")
    stopping(output=whole)
    output.write_text("earlier")
    assert (stopping(after=3, output=output)[0].status, output.read_text()) == (130, "earlier")
    assert stopping(after=1, output=output)[1] == ["n3"]
    outcome, ran = stopping(output=output)
    assert (outcome.status, ran, output.read_text()) == (1, ["n4", "n5"], whole.read_text())
    assert all(said in outcome.err for said in ("resuming after 4 notes", "line 2: the note is empty", "1 of 6 notes"))
    assert sorted(Path().iterdir()) == [Path("in.jsonl"), output, whole]


@pytest.mark.parametrize(
    ("suffix", "damage"),
    [
        ("jsonl", lambda data: data[:-1]),
        ("jsonl", lambda data: data[:-30] + bytes(29) + b"\n"),
        ("keys", lambda data: data[:-3]),
    ],
    ids=["record cut", "record zeroed", "key cut"],
)
def test_a_write_that_was_cut_off_is_done_again(stopping, cli, suffix, damage):
    stopping(after=4)
    (path,) = SPOOL.glob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert stopping()[1] == ["n3", "n4", "n5"]
    assert Path("out.jsonl").read_text() == cli("dates", "in.jsonl").out


@pytest.mark.parametrize(
    ("texts", "again"), [(["Seen 2020-03-04.", "", "Cough today."], ["n2"]), (["Seen 2020-03-04."], [])]
)
def test_no_record_of_a_changed_or_removed_note_is_kept(stopping, cli, texts, again):
    stopping(after=4)
    write_notes(texts)
    assert stopping()[1] == again
    assert Path("out.jsonl").read_text() == cli("dates", "in.jsonl").out


@pytest.mark.parametrize("flags", [["--written", "2020-01-01"], ["--min-confidence", "0.9"], ["--model", "rules"]])
def test_other_flags_start_anew_and_destroy_nothing(stopping, flags):
    stopping(after=4)
    outcome, ran = stopping(*flags, after=2)
    assert (ran, "other inputs, flags or model" in outcome.err) == (["n0", "n1"], True)
    assert (stopping()[1], SPOOL.exists()) == (["n4", "n5"], False)


def test_a_retrained_model_starts_anew(stopping):
    shutil.copytree(SHIPPED / "resolver", "model")
    stopping("--model", "model", after=4)
    Path("model/model.json").write_text(Path("model/model.json").read_text() + " ")
    assert len(stopping("--model", "model")[1]) == 6


def test_the_spool_is_private_and_the_output_has_the_usual_permissions(stopping):
    stopping(after=4)
    assert {path.stat().st_mode & 0o077 for path in (SPOOL, *SPOOL.iterdir())} == {0}
    stopping()
    assert Path("out.jsonl").stat().st_mode == Path("in.jsonl").stat().st_mode


def test_with_no_text_the_spool_has_none_and_records_with_text_are_not_reused(stopping):
    stopping("--no-text", after=4)
    assert not any(b"Fever" in path.read_bytes() for path in SPOOL.iterdir())
    stopping(after=5)
    assert stopping("--no-text")[1] == ["n4", "n5"]
    assert ("Fever" in Path("out.jsonl").read_text(), SPOOL.exists()) == (False, False)


def test_an_older_versions_spool_is_made_private_and_kept_until_the_output_is_whole(stopping, cli):
    SPOOL.mkdir(0o755)
    older = {SPOOL / "v1-0123456789abcdef.jsonl": b'{"schema": 1}\n', SPOOL / "v1-0123456789abcdef.keys": bytes(17)}
    for path, content in older.items():
        path.write_bytes(content)
    assert "other inputs, flags or model" in stopping(after=1)[0].err
    assert {path: path.read_bytes() for path in older} == older
    assert {path.stat().st_mode & 0o077 for path in (SPOOL, *older)} == {0}
    stopping()
    assert (Path("out.jsonl").read_text(), SPOOL.exists()) == (cli("dates", "in.jsonl").out, False)


def test_two_runs_cannot_write_one_output(stopping):
    with spooling(Path("out.jsonl").resolve(), "another job"):
        outcome, ran = stopping()
    assert (outcome.status, ran, "another run is writing it" in outcome.err) == (2, [], True)


def test_a_killed_run_with_workers_leaves_none_behind_and_resumes(cli):
    # The input is a pipe that stays open, so the run is certain to be unfinished when it is killed.
    write_notes(f"Seen {number} days ago.{' ' * 10_000}\n" for number in range(120))
    content = Path("in.jsonl").read_bytes()
    command = [sys.executable, "-m", "clintime", "dates", "-", "-o", "out.jsonl", "--jobs", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        process.stdin.write(content)
        process.stdin.flush()
        while process.poll() is None and not any(path.stat().st_size for path in SPOOL.glob("*.keys")):
            time.sleep(0.02)
        children = psutil.Process(process.pid).children()
        os.kill(process.pid, signal.SIGKILL)
    assert (len(children) >= 2, Path("out.jsonl").exists()) == (True, False)
    outcome = cli(*command[3:], stdin=content)
    assert (outcome.status, "resuming after" in outcome.err) == (0, True)
    assert Path("out.jsonl").read_text() == cli("dates", "in.jsonl", "--jobs", "1").out
    assert all(not child.is_running() or child.status() == psutil.STATUS_ZOMBIE for child in children)
