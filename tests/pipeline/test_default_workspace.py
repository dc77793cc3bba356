"""One tiny workspace goes through these in order, as a user's would."""

import json

import pytest

import clintime
from tools.check_metrics import stale_entries


@pytest.fixture(scope="module")
def workspace(tiny_workspace):
    made = tiny_workspace("default")
    assert {"render@sample", "bert-pair@sample", "resolver", "report"} <= made.repro()
    made.commit()
    return made


def stale(workspace):
    return list(stale_entries(workspace.root, workspace.root / "dvc.lock", "default", workspace.root / "metrics"))


def test_a_second_repro_does_nothing(workspace):
    assert workspace.repro() == set()
    assert (workspace.run("git", "status", "--short").stdout, stale(workspace)) == ("", [])


def test_a_forced_rerun_gives_the_same_bytes(workspace):
    stages = {"render@sample", "resolver", "dates@sample"}
    assert workspace.repro("--force", "--single-item", *stages) == stages
    assert workspace.run("git", "status", "--short").stdout == ""


def test_the_trained_models_apply_to_a_note(workspace):
    own, shipped = (
        clintime.load(model).dates("Seen today.").model for model in (workspace.root / "data/models/sample", None)
    )
    assert own.startswith("resolver ")
    assert own != shipped


def test_one_param_reruns_only_what_it_affects_and_shows_in_the_diff(workspace):
    workspace.set(constant={"duration_quantile": 0.9})
    assert stale(workspace) == ["constant@sample: the param constant changed"]
    assert workspace.repro() == {
        "constant@sample",
        "score@sample-constant",
        "significance@sample",
        "collect@sample",
        "report",
    }
    diff = json.loads(workspace.run("dvc", "metrics", "diff", "--json").stdout)
    assert set(diff) == {"metrics/summary.json", "metrics/sample/constant.json", "metrics/sample/significance.json"}
    assert list(diff["metrics/summary.json"]) == ["sample.constant.duration_overlap"]


def test_stages_run_the_workspaces_own_copy_of_the_code(workspace):
    with (workspace.root / "src/clintime/timelines/baselines/nearest_date.py").open("a") as module:
        module.write('\nraise SystemExit("my copy")\n')
    assert "nearest-date@sample: src/clintime/timelines/baselines/nearest_date.py changed" in stale(workspace)
    assert "my copy" in workspace.run("clintime", "repro", check=False).stderr
