"""`init --refresh` between two invented releases. tests/released/ starts from the real one."""

import pytest
import yaml

from clintime.params.profiles import profile_params
from clintime.problems import InputError
from clintime.workspace import template
from clintime.workspace.commands import create
from clintime.workspace.merge_params import merge_params
from clintime.workspace.merge_stages import merge_stages
from clintime.workspace.refresh import refresh
from tests.team.support import ROOT, Shell, isolated

PIPELINE = """\
vars:
  - shared_code:
      - &lock requirements.lock

stages:
  first:
    cmd: python -m stages.first
    deps: [stages/first.py, *lock]
    outs:
      - data/first: {remote: "${run.remote}"}
"""
PARAMS = yaml.safe_dump({"version": 1, "run": profile_params(ROOT, "default")["run"], "model": {"a": 1, "b": 1}})


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).unlink() if content is None else (folder / name).write_text(content)


def contents(folder):
    return {name: file.read_bytes() for name, file in template.files_under(folder).items()}


@pytest.fixture
def release(tmp_path, monkeypatch):
    folder = tmp_path / "release"
    notes = {f"data/sample/train/{number}.note": "old" for number in (1, 2, 3)}
    code = {"stages/first.py": "", "src/clintime/model.py": "", "requirements.lock": "", "profiles/open.yaml": ""}
    write(folder, {"dvc.yaml": PIPELINE, "params.yaml": PARAMS} | notes | code)
    monkeypatch.setattr(template, "PACKAGE", folder / "src/clintime")
    return folder


@pytest.fixture
def run(release, tmp_path, monkeypatch):
    """Made without the second that `dvc init` takes."""
    monkeypatch.setattr("clintime.workspace.commands._run", lambda *_: None)
    create(tmp_path / "run", "default")
    shell = Shell(tmp_path / "run", isolated(tmp_path))
    shell.run("git init --quiet")
    return shell


def test_params_follow_each_release_unless_the_user_changed_them(release, run):
    run.set(model={"a": 5})
    for value in (2, 3):
        write(release, {"params.yaml": PARAMS.replace("a: 1\n  b: 1", f"a: {value}\n  b: {value}\n  c: 0")})
        assert refresh(run.folder) == ["params.yaml: these were at their defaults, which changed: model.b"]
        assert run.params()["model"] == {"a": 5, "b": value, "c": 0}


@pytest.mark.parametrize(
    ("mine", "old", "new", "merged"),
    [
        ("a: {x: 1, y: 5}", "a: {x: 1, y: 1}", "a: {}", {"a": {"y": 5}}),
        ("a: {y: 1}", "a: {x: 1, y: 1}", "a: {x: 2, y: 2}", {"a": {"y": 2}}),
        ("a: {x: 1, y: 5}", "a: {x: 1}", "a: {x: 1, y: 2}\nb: {z: null}", {"a": {"x": 1, "y": 5}, "b": {"z": None}}),
        ("a: {x: [1], y: [1]}", "a: {x: [1, 2], y: [1]}", "a: {x: [3], y: [3]}", {"a": {"x": [1], "y": [3]}}),
        ("a: {rate: 2e-05}", "a: {rate: 2.0e-5}", "a: {rate: 3.0e-5}", {"a": {"rate": 3e-5}}),
        ("a: {x: {p: 1, q: 5}}", "a: {x: {p: 1}}", "a: {x: {p: 2, r: 2}}", {"a": {"x": {"p": 2, "q": 5, "r": 2}}}),
        ("a:\r\n  x: é\r\n", "a: {x: 1}", "a: {x: 2, y: 2}", {"a": {"x": "é", "y": 2}}),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_merging_params(mine, old, new, merged, encoding):
    assert yaml.safe_load(merge_params(mine.encode(encoding), old, new)[0]) == merged


def test_lists_of_stages_that_would_not_fit_together_stay_the_users(release, run):
    run.set(run={"timeline_models": ["constant", "atlm-cnn-glove"]})
    mine, params = run.params()["run"], yaml.safe_load(PARAMS)
    params["run"] |= {"atlm_glove": [], "timeline_models": ["constant"]}
    write(release, {"params.yaml": yaml.safe_dump(params | {"model": {"a": 2, "b": 1}})})
    assert "`run` was left as you had it" in refresh(run.folder)[0]
    assert (run.params()["run"], run.params()["model"]["a"]) == (mine, 2)


@pytest.mark.parametrize(
    "mine",
    [
        PIPELINE + "  mine:\n    cmd: |\n      a\n      # b\n    deps: [*lock]\nplots:\n  - a.csv: {x: step}",
        PIPELINE.replace("stages:\n", "plots: [a.csv]\nstages:\n  mine: {cmd: é, deps: [*lock]}\n"),
        PIPELINE.replace("deps: [", "deps: &mine [") + "  mine: {cmd: a, deps: *mine}\n",
        PIPELINE.replace("vars:\n", "vars:\n  - mine.yaml\n  - size: 3\n") + "  mine: {cmd: 'a ${size}'}\n",
        yaml.safe_dump(yaml.safe_load(PIPELINE + "  mine: {cmd: a}"), indent=4),
        yaml.safe_dump(yaml.safe_load(PIPELINE + "  mine: {cmd: a}"), default_flow_style=True),
    ],
)
def test_own_stages_vars_and_plots_are_carried_over_however_they_are_written(mine):
    expected = yaml.safe_load(mine)
    expected["stages"]["first"]["cmd"] += " --new"
    new = PIPELINE.replace("-m stages.first", "-m stages.first --new")
    assert yaml.safe_load(merge_stages(mine, new, ["mine"])) == expected


def test_an_edited_stage_is_replaced_backed_up_and_named(release, run):
    mine = PIPELINE + "    frozen: true\n"
    write(run.folder, {"dvc.yaml": mine})
    assert refresh(run.folder)[0] == "dvc.yaml: your changes to these stages were replaced: first"
    assert ((run / "dvc.yaml").read_text(), (run / "data/backups/1/dvc.yaml").read_text()) == (PIPELINE, mine)


def test_notes_follow_the_release_unless_the_user_changed_them(release, run):
    write(run / "data/sample", {"train/1.note": "mine", "train/4.note": "mine", "train/5.note": "mine"})
    changes = {"train/1.note": "new", "train/2.note": "new", "train/3.note": None}
    write(release / "data/sample", changes | {"train/4.note": "new", "dev/5.note": "new", "dev/6.note": "new"})
    [message] = refresh(run.folder)
    assert all(f"{number}.note" in message for number in (1, 4, 5))
    expected = {f"train/{number}.note": b"mine" for number in (1, 4, 5)} | {
        "train/2.note": b"new",
        "dev/6.note": b"new",
    }
    assert contents(run / "data/sample") == expected
    assert (refresh(run.folder), contents(run / "data/sample")) == ([], expected)


@pytest.mark.parametrize(
    ("mine", "new", "cause"),
    [
        (
            {"dvc.yaml": PIPELINE + "  x: {cmd: mine}"},
            {"dvc.yaml": PIPELINE + "  x: {cmd: new}"},
            "a stage named x too",
        ),
        ({"stages/x.py": "mine"}, {"stages/x.py": "new"}, "x.py: this release has a file of this name too"),
        ({"data/real/private.txt": "mine"}, {"data/real/labels.txt": "new"}, "keeps a corpus here that git tracks"),
        ({"params.yaml": PARAMS + "model: {}"}, {}, "model: set twice"),
        ({"params.yaml": "version: 1"}, {}, "run.profile must be one of"),
        ({"dvc.yaml": "stages: ["}, {}, "dvc.yaml, line 1: not valid YAML"),
    ],
)
def test_a_refresh_that_is_refused_changes_nothing(release, run, mine, new, cause):
    write(run.folder, mine)
    write(release, new | {"src/clintime/model.py": "new"})
    before = contents(run.folder)
    with pytest.raises(InputError, match=cause):
        refresh(run.folder)
    assert contents(run.folder) == before


def test_the_profile_cannot_be_changed(run):
    with pytest.raises(InputError, match="has the default profile"):
        refresh(run.folder, "open")


def test_a_reset_gives_exactly_the_releases_params_stages_and_notes(release, run):
    mine = {"params.yaml": PARAMS.replace("a: 1", "a: 5"), "dvc.yaml": PIPELINE + "  mine: {cmd: a}\n"}
    mine["data/sample/train/1.note"] = "mine"
    write(run.folder, mine | {"data/sample/train/2.note": None})
    refresh(run.folder, reset=True)
    for name in (*mine, "data/sample/train/2.note"):
        assert (run / name).read_bytes() == (release / name).read_bytes()
    assert contents(run / "data/backups/1") == {name: text.encode() for name, text in mine.items()}


def test_a_workspace_that_the_user_made_private_stays_so(release, run):
    run.set(run={"remote": "restricted"})
    write(run.folder, {"dvc.yaml": PIPELINE.replace('"${run.remote}"', "restricted")})
    write(release, {"dvc.yaml": PIPELINE.replace("data/first", "data/second")})
    refresh(run.folder)
    assert "data/second: {remote: restricted}" in (run / "dvc.yaml").read_text()
    assert not (run / "data/backups").exists()
    with pytest.raises(InputError, match="guards private notes"):
        refresh(run.folder, reset=True)
