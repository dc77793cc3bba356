"""Every command that writes keeps the notes private, destroys no input, and fails with a message."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from clintime.formats import atomic
from tests.cli.test_other_commands import ROW

CLINTIME = [sys.executable, "-m", "clintime"]
COMMANDS = {
    "dates": ("dates in.jsonl", "out.jsonl"),
    "dates as a table": ("dates in.jsonl", "out.txt"),
    "export": ("export saved/a.jsonl", "out.parquet"),
    "query": ("query saved/a.jsonl fever started --at +1d", "out.jsonl"),
    "score": ("score saved/a.jsonl saved/a.jsonl", "out.json"),
    "agreement": ("agreement labels", "out.json"),
}
each_command = pytest.mark.parametrize(("command", "name"), COMMANDS.values(), ids=COMMANDS)


@pytest.fixture(autouse=True)
def inputs(cli):
    Path("in.jsonl").write_text(json.dumps({"id": "a", "text": "Admission date: 03/14/2020\nShe had fever today."}))
    assert cli("timeline", "in.jsonl", "--model", "nearest-date", "-o", "saved/a.jsonl").status == 0
    Path("labels").mkdir()
    for annotator in (1, 2):
        Path(f"labels/A{annotator}_7.tsv").write_text(ROW.format(1) + ROW.format(2))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def another_group():
    groups = [1] if os.getuid() == 0 else [group for group in os.getgroups() if group != os.getgid()]
    return groups[0] if groups else os.getgid()


@each_command
def test_a_replaced_file_keeps_its_permissions_and_group(cli, command, name):
    output = Path(name)
    output.write_bytes(b"old")
    os.chown(output, -1, another_group())
    output.chmod(0o640)
    assert cli(*command.split(), "-o", output).status == 0
    assert (output.stat().st_mode & 0o777, output.stat().st_gid) == (0o640, another_group())
    assert output.read_bytes() != b"old"


@pytest.mark.parametrize("command", ["dates in.jsonl", "export saved"])
def test_a_replaced_folder_keeps_its_permissions(cli, command):
    Path("out").mkdir(0o700)
    assert cli(*command.split(), "--format", "i2b2", "-o", "out").status == 0
    assert (Path("out").stat().st_mode & 0o777, Path("out/a.xml").exists()) == (0o700, True)


def test_a_groups_rights_do_not_pass_to_another_group(monkeypatch):
    def refuse(*_):
        raise PermissionError

    if another_group() == os.getgid():
        pytest.skip("this user is in one group only")
    os.chown("in.jsonl", -1, another_group())
    Path("in.jsonl").chmod(0o660)
    monkeypatch.setattr(os, "chown", refuse)
    atomic.write_text(Path("in.jsonl"), "new")
    assert Path("in.jsonl").stat().st_mode & 0o777 == 0o600


def test_where_files_must_have_a_name_the_scratch_is_private_and_no_other_write_removes_it(monkeypatch):
    monkeypatch.delattr(os, "O_TMPFILE", raising=False)
    with atomic.writing(Path("slow.txt")) as stream:
        stream.write("whole")
        atomic.write_text(Path("quick.txt"), "")
        assert [path.stat().st_mode & 0o077 for path in Path().glob(".partial-*")] == [0]
    assert (Path("slow.txt").read_text(), list(Path().glob(".*"))) == ("whole", [])


@pytest.mark.parametrize(
    "command",
    [
        "dates - -o in.jsonl <in.jsonl",
        "dates in.jsonl -o link.jsonl",
        "dates link.jsonl -o twin.jsonl",
        "export - -o saved/a.jsonl <saved/a.jsonl",
        "export saved -o record.jsonl",
        "query - fever started --at +1d -o saved/a.jsonl <saved/a.jsonl",
        "query saved fever started --at +1d -o saved/a.jsonl",
        "score saved/a.jsonl - -o twin.jsonl <in.jsonl",
        "score labels saved -o labels/A1_7.tsv",
        "agreement labels -o labels/A1_7.tsv",
    ],
)
def test_an_output_that_is_an_input_is_refused(cli, command):
    Path("link.jsonl").symlink_to("in.jsonl")
    Path("twin.jsonl").hardlink_to("in.jsonl")
    Path("record.jsonl").hardlink_to("saved/a.jsonl")
    before = files()
    arguments, _, redirected = command.partition("<")
    outcome = cli(*arguments.split(), stdin=Path(redirected) if redirected else b"")
    assert (outcome.status, "would be overwritten" in outcome.err, files()) == (2, True, before)


def test_a_file_that_is_piped_in_is_not_overwritten(cli):
    Path("copy.jsonl").write_bytes(Path("in.jsonl").read_bytes())
    outcome = cli("dates", "-", "-o", "in.jsonl", stdin=Path("copy.jsonl"))
    assert (outcome.status, "would be overwritten" in outcome.err) == (2, True)
    assert [cli("dates", "-", "-o", "out.jsonl", stdin=Path("copy.jsonl")).status for _ in range(2)] == [0, 0]


@each_command
def test_a_full_disk_gives_a_message_and_keeps_the_old_output(cli, monkeypatch, command, name):
    def full(_):
        raise OSError(28, "No space left on device")

    Path(name).write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    outcome = cli(*command.split(), "-o", name)
    assert (outcome.status, f"{name}: cannot be written: No space left" in outcome.err) == (2, True)
    assert Path(name).read_text() == "old"


@each_command
def test_a_name_may_be_as_long_as_the_file_system_allows(cli, command, name):
    outcome = cli(*command.split(), "-o", name.rjust(300, "x"))
    assert (outcome.status, "cannot be written: File name too long" in outcome.err) == (2, True)
    assert cli(*command.split(), "-o", name.rjust(255, "x")).status == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_gives_one_message():
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*CLINTIME, "export", "saved"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: standard output: cannot be written: No space left on device\n")


@pytest.mark.parametrize("command", ["export saved --format table", "export saved --format parquet", "dates in.jsonl"])
def test_a_closed_pipe_ends_the_command_quietly(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*CLINTIME, *command.split()], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (done.returncode, [line for line in done.stderr.splitlines() if "column" not in line]) == (141, [])


@pytest.mark.parametrize(
    ("ending", "output", "leaves_scratch"),
    [
        (signal.SIGTERM, "--format i2b2 -o out", False),
        (signal.SIGKILL, "--format i2b2 -o out", True),
        (signal.SIGKILL, "-o out.csv", not hasattr(os, "O_TMPFILE")),
    ],
)
def test_a_killed_export_leaves_no_text_for_long(cli, ending, output, leaves_scratch):
    before = files()
    with subprocess.Popen([*CLINTIME, "export", "-", *output.split()], stdin=subprocess.PIPE) as process:
        # This is more than a pipe holds, so once it is written the export is under way.
        process.stdin.write(Path("saved/a.jsonl").read_bytes() * 300)
        process.stdin.flush()
        process.send_signal(ending)
        process.wait()
    scratch = list(Path().glob(".*"))
    assert [path.stat().st_mode & 0o077 for path in scratch] == [0] * leaves_scratch
    assert cli("export", "saved", "-o", "other.csv").status == 0
    assert (files().keys() - before.keys(), list(Path().glob(".*"))) == ({Path("other.csv")}, [])
