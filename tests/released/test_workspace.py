"""A workspace that the release made still runs, and `init --refresh` brings it forward with all that is the user's."""

import tarfile

import pytest

from clintime.params.profiles import PROFILES, profile_params
from clintime.params.remotes import output_remotes
from clintime.workspace.template import SHIPPED_CORPORA, files_under, shipped_files
from tests.released.support import FILES
from tests.team.support import ROOT, Shell, isolated, stages_run

OWN_STAGE = """
  # Counts my notes.
  count:
    cmd: python -m stages.count
    deps:
      - stages/count.py
      - src/clintime/notes/note.py
    outs:
      - data/count.txt: {remote: "${run.remote}"}
"""
OWN_SCRIPT = "from clintime.notes.note import Note\nfrom clintime.problems import InputError\n"


def append(path, text):
    path.write_bytes(path.read_bytes() + text.encode())


def contents(folder):
    return {name: file.read_bytes() for name, file in files_under(folder).items() if not name.startswith(".git/")}


@pytest.fixture
def run(tmp_path):
    """With no git history, as in a shallow clone."""
    with tarfile.open(FILES / "workspace.tar.xz") as archive:
        archive.extractall(tmp_path / "run", filter="data")
    shell = Shell(tmp_path / "run", isolated(tmp_path))
    shell.run("git init --quiet")
    return shell


def as_profile(run, profile):
    """The release's workspaces differ in their params, and in the remote that private ones spell out."""
    (run / "params.yaml").write_bytes((FILES / "params" / f"{profile}.yaml").read_bytes())
    if profile in ("paper", "own"):
        (run / "dvc.yaml").write_text((run / "dvc.yaml").read_text().replace('"${run.remote}"', "restricted"))


def test_it_runs_before_and_after_a_refresh(run, cli):
    assert stages_run(run.run("clintime repro render@sample")) == {"render@sample"}
    before = (run / "data/raw/sample/notes.jsonl").read_text()
    assert cli("init", "run", "--refresh").status == 0
    assert (run / "data/raw/sample/notes.jsonl").read_text() == before
    for note in (run / "data/sample").rglob("*.note"):
        if f'"{note.stem}"' not in before:
            note.unlink()
    assert stages_run(run.run("clintime repro render@sample")) == {"render@sample"}
    assert len((run / "data/raw/sample/notes.jsonl").read_text().splitlines()) == 4


@pytest.mark.parametrize("profile", PROFILES)
def test_an_untouched_one_becomes_a_new_one_of_its_profile(run, cli, profile):
    as_profile(run, profile)
    outcome = cli("init", "run", "--refresh")
    assert (outcome.status, "edited" in outcome.err, (run / "data/backups").exists()) == (0, False, False)
    assert run.params() == profile_params(ROOT, profile)
    code = {name: file.read_bytes() for name, file in shipped_files().items() if name.startswith(("src/", "stages/"))}
    assert {name: data for name, data in contents(run.folder).items() if name.startswith(("src/", "stages/"))} == code
    assert not (run / "src/clintime/notes").exists()
    remote = "restricted" if profile in ("paper", "own") else "${run.remote}"
    assert {name for _, _, name in output_remotes(run / "dvc.yaml")} == {remote}
    assert run.run(f"git check-ignore {' '.join(f'{corpus}/a' for corpus in SHIPPED_CORPORA)} data/a") == "data/a\n"


def test_what_is_the_users_stays_or_is_backed_up_and_named(run, cli):
    params = (run / "params.yaml").read_text().replace("trees: 300", "trees: 7  # Quick.") + "\ncount:\n  unit: words\n"
    (run / "params.yaml").write_text(params)
    append(run / "dvc.yaml", OWN_STAGE)
    (run / "stages/count.py").write_text(OWN_SCRIPT)
    append(run / "data/sample/train/1204.note", "Seen again.\n")
    (run / "data/sample/train/mine.note").write_text("mine")
    (run / "data/sample/train/1196.note").unlink()
    for edited in ("src/clintime/notes/note.py", "stages/render.py"):
        append(run / edited, "# My edit.\n")
    before = contents(run.folder)

    outcome = cli("init", "run", "--refresh")
    after = contents(run.folder)
    assert outcome.status == 0
    expected = profile_params(ROOT, "default")
    assert run.params() == expected | {"resolver": expected["resolver"] | {"trees": 7}, "count": {"unit": "words"}}
    assert b"# Quick." in after["params.yaml"]
    assert after["dvc.yaml"].decode() == (ROOT / "dvc.yaml").read_text() + OWN_STAGE
    for kept in ("stages/count.py", "data/sample/train/1204.note", "data/sample/train/mine.note"):
        assert after[kept] == before[kept]
    assert "data/sample/train/1196.note" not in after
    for edited in ("src/clintime/notes/note.py", "stages/render.py"):
        assert (after[f"data/backups/1/{edited}"], edited in outcome.err) == (before[edited], True)
    assert "your stage count depends on code that has moved or gone: src/clintime/notes/note.py\n" in outcome.err
    assert "stages/count.py, line 1: clintime.notes.note.Note is now in clintime.document.note\n" in outcome.err
    assert "line 2" not in outcome.err

    assert cli("init", "run", "--refresh").status == 0
    assert contents(run.folder) == after
