"""Two colleagues follow docs/teams.md, in its order."""

import json
import re
from types import SimpleNamespace

import boto3
import pytest
import yaml
from moto.server import ThreadedMotoServer

import clintime
from tests.team.support import ROOT, Shell, isolated, manual, stages_run

NOTE = "Admitted 3/4/2020. She had a fever. Aspirin was started two days later."
STAGES = "render card parse convert agreement-with-text nearest-date score significance collect report"
SAMPLE = {"sample": "data/raw/sample"}


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    endpoint = "http://{}:{}".format(*server.get_host_and_port())
    folder = tmp_path_factory.mktemp("team")
    home = Shell(folder, isolated(folder) | {"AWS_ENDPOINT_URL": endpoint})
    origin = (folder / "origin.git").as_uri()
    addresses = {"https://s3.example.org": endpoint, "https://git.example.org/team/run.git": origin}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in home.variables.items():
            patch.setenv(name, value)
        patch.delenv("AWS_PROFILE", raising=False)
        bucket = boto3.Session().resource("s3", endpoint_url=endpoint).create_bucket(Bucket="my-bucket")
        home.run("git init --bare --initial-branch=main origin.git; clintime init first")
        first = home.inside("first")
        first.shrink(
            render=["sample"],
            parse=SAMPLE,
            timelines={"sample": "data/raw/sample/timelines"},
            timeline_models=["nearest-date"],
            report=["sample"],
        )
        first.keep_stages(*STAGES.split())
        trained = stages_run(first.run(manual("Train and push", addresses)))
        yield SimpleNamespace(
            home=home,
            first=first,
            second=home.inside("run"),
            origin=origin,
            bucket=bucket,
            trained=trained,
            follow=lambda shell, heading: shell.run(manual(heading, addresses)),
        )
    server.stop()


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def table(output):
    rows = (line.split() for line in output.splitlines() if re.match(r"sample\.", line))
    return {name: [float(cell) for cell in cells] for name, *cells in rows}


def test_a_clone_pulls_everything_and_retrains_nothing(team):
    assert {"nearest-date@sample", "report"} <= team.trained
    output = team.follow(team.home, "Clone and pull")
    assert (stages_run(output), "up to date" in output) == (set(), True)
    assert files_in(team.second / "data") == files_in(team.first / "data")
    assert team.second.run("git status --short") == ""


def test_a_branchs_diffs_show_what_moved_and_no_more(team):
    team.second.set(nearest_date={"max_sentences": 0})
    output = team.follow(team.second, "Compare a branch")
    assert {"nearest-date@sample", "report"} <= stages_run(output)
    assert not {"parse@sample", "convert@sample"} & stages_run(output)

    rows = table(output)
    assert all(name.startswith("sample.nearest-date.") for name in rows)
    before, after, change = rows["sample.nearest-date.start_overlap"]
    assert change == pytest.approx(after - before, abs=1e-4)
    assert change != 0

    page = (team.second / "dvc_plots/index.html").read_text()
    plots = [json.JSONDecoder().raw_decode(text)[0] for text in page.split("var spec = ")[1:]]
    points = next(plot for plot in plots if "nearest-date" in json.dumps(plot["title"]))["data"]["values"]
    main, branch = ([point["share"] for point in points if point["rev"] == rev] for rev in ("main", "workspace"))
    assert len(main) == len(branch) > 5
    assert main != branch


def test_the_ci_job_posts_the_diff_and_names_stale_stages(team):
    """The example's own steps in a fresh clone, with a stand-in for `gh` that prints what it would post."""
    team.home.run(f"git clone --branch nearer {team.origin} ci; echo '# edited' >> ci/stages/nearest_date.py")
    steps = yaml.safe_load((ROOT / "examples/metrics-diff.yml").read_text())["jobs"]["diff"]["steps"]
    scripts = [step["run"] for step in steps if "run" in step and step["name"] != "Install"]
    gh = 'gh() { test "$1 $2 $3 $4" = "pr comment 7 --body-file"; cat "$5"; }'
    variables = {"BASE": "origin/main", "PULL_REQUEST": "7", "RUNNER_TEMP": str(team.home.folder)}
    comment = team.home.inside("ci").run("\n".join([gh, *scripts]), **variables)
    assert re.search(r"\| nearest_date.max_sentences +\| \d+ +\| 0 +\|", comment)
    assert "| sample.nearest-date.start_overlap" in comment
    assert "the inputs of `nearest-date@sample` have changed" in comment


def test_an_experiment_changes_one_param_and_can_be_shared(team):
    before = team.second.params()
    output = team.follow(team.second, "Try settings without a branch")
    assert "nearest-date@sample" in stages_run(output)
    assert "convert@sample" not in stages_run(output)
    assert team.second.params() == before | {"nearest_date": before["nearest_date"] | {"duration_by_type": False}}
    assert table(output)["sample.nearest-date.duration_overlap"][2] != 0

    shared = clintime.load(f"{team.origin}@pooled#data/models/sample/nearest-date").timeline(NOTE)
    local, main = (clintime.load(one / "data/models/sample/nearest-date") for one in (team.second, team.first))
    assert shared.model == local.timeline(NOTE).model != main.timeline(NOTE).model


def test_a_model_by_url_is_the_model_that_was_trained(team):
    (team.home / "note.txt").write_text(NOTE)
    output = team.follow(team.home, "Use a model by its URL")
    record = json.loads(next(line for line in output.splitlines() if line.startswith("{")))
    assert record == clintime.load(team.first / "data/models/sample").timeline(NOTE, id="note").to_record()
    assert record["model"] != clintime.load("nearest-date").timeline(NOTE).model


def test_a_cached_commit_needs_neither_git_host_nor_bucket(team):
    commit = team.first.run("git rev-parse HEAD").strip()
    (team.home / "origin.git").rename(team.home / "away.git")
    team.bucket.objects.all().delete()
    pinned = clintime.load(f"{team.origin}@{commit}#data/models/sample")
    assert pinned.timeline(NOTE).model == clintime.load(team.first / "data/models/sample").timeline(NOTE).model
    with pytest.raises(clintime.InputError, match=f"cannot be reached.*cached, such as @{commit}"):
        clintime.load(f"{team.origin}@main#data/models/sample")
