"""The `paper` profile on a stand-in for i2b2: sample notes in its layout, with a marker in their text."""

import json
import shutil
import zlib

import pytest

from clintime.corpora import i2b2
from clintime.corpora.sample import read_sample, read_second_labels
from clintime.papers.sample_release import render

MARKER = b"restrictedmarker"


def holds_marker(folder):
    return any(MARKER in path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def workspace(tiny_workspace):
    made = tiny_workspace("paper")
    labels = "data/raw/labels"
    made.set(run={"fetch": [], "labels": {"timeline-annotations": labels}, "timelines": {"i2b2": labels}})
    missing = made.run("clintime", "repro", check=False)
    assert (missing.returncode, i2b2.TRAIN in missing.stderr) == (2, True)

    source, raw = made.root / "data/sample", made.root / "data/raw/i2b2"
    notes = read_sample(source)
    render(notes, read_second_labels(source, notes), raw)
    (raw / "timelines").rename(made.root / labels)
    for path in raw.glob("*.jsonl"):
        path.unlink()
    for path in raw.rglob("*.xml"):
        path.write_bytes(path.read_bytes().replace(b"]]></TEXT>", b" " + MARKER + b"]]></TEXT>"))
    made.repro()
    made.commit()
    return made


def test_the_anchoring_papers_cells_are_filled_from_i2b2(workspace):
    report = (workspace.root / "metrics/paper.md").read_text().partition("## Dupuis")[2]
    rows = [line for line in report.splitlines() if line.startswith("| ") and not line.startswith("| cell")]
    assert sum("`i2b2`" in row for row in rows) > 0.9 * len(rows)


def test_no_note_text_reaches_git(workspace):
    objects = [zlib.decompress(path.read_bytes()) for path in (workspace.root / ".git/objects").glob("??/*")]
    assert holds_marker(workspace.root / "data/parsed")
    assert len(objects) > 100
    assert not any(MARKER in content for content in objects)


def test_outputs_go_to_the_restricted_remote_only(workspace, tmp_path):
    workspace.run("dvc", "remote", "add", "public", str(tmp_path / "public"))
    assert workspace.run("dvc", "push", "--remote", "public", check=False).returncode != 0
    workspace.run("dvc", "remote", "add", "restricted", str(tmp_path / "restricted"))
    workspace.run("dvc", "push", "--remote", "public")
    workspace.run("dvc", "push")
    assert (holds_marker(tmp_path / "restricted"), holds_marker(tmp_path / "public")) == (True, False)


def test_without_the_ri_timex_labels_the_resolver_still_trains(workspace):
    raw = workspace.root / "data/raw/i2b2"
    shutil.rmtree(raw / i2b2.RI_TIMEX)
    shutil.rmtree(raw / i2b2.RI_AGREEMENT)
    (raw / i2b2.RI_2015).unlink()
    assert {"resolver", "report"} <= workspace.run_in_one_process()
    assert json.loads((workspace.root / "metrics/summary.json").read_text())["i2b2"]["resolver"]["overlap_f1"] > 0.9
    assert "needs i2b2 text and the 2020 RI-timex labels" in (workspace.root / "metrics/paper.md").read_text()


def test_settings_that_could_leak_are_refused(workspace, tmp_path):
    workspace.run("dvc", "remote", "add", "--default", "shared", str(tmp_path))
    assert "has no default remote" in workspace.run("clintime", "repro", check=False).stderr
    workspace.set(run={"remote": ""})
    assert "run.remote must be 'restricted'" in workspace.run("clintime", "repro", check=False).stderr
