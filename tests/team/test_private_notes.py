"""A stand-in for i2b2, with a marker in each note's text and name, tries every way out of its workspace in turn."""

import re
import shutil

import pytest
from dvc.repo import Repo

from clintime.corpora import i2b2
from clintime.corpora.sample import read_sample, read_second_labels
from clintime.papers.sample_release import render
from clintime.params.remotes import check_restricted_outputs, output_remotes
from clintime.params.run import RunParams
from clintime.problems import InputError
from clintime.workspace import commands as workspaces
from clintime.workspace import restricted
from tests.team.support import ROOT, Shell, isolated, manual, stages_run

MARKER = "restrictedmarker"
PASSAGE = f"The {MARKER} was seen by the lighthouse keeper, who then rowed her across the sound to us."
LABELS = "data/raw/labels"


def holds_marker(folder):
    return any(MARKER.encode() in path.read_bytes() for path in folder.rglob("*") if path.is_file())


def git_holds_marker(shell):
    """In any object at all: loose or packed, reachable or not."""
    shell.run("git cat-file --batch-all-objects --batch > ../objects")
    objects = (shell / "../objects").read_bytes()
    assert b"clintime" in objects
    return MARKER.encode() in objects


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    folder = tmp_path_factory.mktemp("private")
    home = Shell(folder, isolated(folder))
    home.run("git init --bare --initial-branch=main origin.git; clintime init run --profile paper")
    run = home.inside("run")
    run.shrink(parse={"i2b2": "data/raw/i2b2"}, timelines={"i2b2": LABELS})
    run.keep_stages("parse", "convert", "constant")
    raw, notes = run / "data/raw/i2b2", read_sample(run / "data/sample")
    render(notes, read_second_labels(run / "data/sample", notes), raw)
    (raw / "timelines").rename(run / LABELS)
    for path in raw.glob("*.jsonl"):
        path.unlink()
    for path in list(raw.rglob("*.xml")):
        path.write_text(path.read_text().replace("]]></TEXT>", f" {PASSAGE}]]></TEXT>"))
    shutil.copyfile(next((raw / i2b2.TRAIN).glob("*.xml")), raw / i2b2.TRAIN / f"{MARKER}.xml")
    # What a user leaves lying about.
    (run / "timelines.jsonl").write_text(PASSAGE)
    shutil.copytree(raw, run / "copy")
    run.run(
        f"""
        clintime repro
        dvc remote add public {folder / "public"}
        git remote add origin {(folder / "origin.git").as_uri()}
        git add --all
        git commit --message Train
        """
    )
    return run


def test_every_cached_output_of_every_stage_has_the_profiles_remote(private):
    """As DVC reads it, with all of the profile's stages. The outputs of a new stage fail here until they are bound."""
    assert {remote for _, _, remote in output_remotes(ROOT / "dvc.yaml")} == {"${run.remote}"}
    whole = private / "../whole"
    (whole / ".dvc").mkdir(parents=True)
    (whole / ".dvc/config").write_text(f"[core]\nno_scm = true\nsite_cache_dir = {whole / 'site'}\n")
    for name in ("dvc.yaml", "params.yaml"):
        (whole / name).write_text(private.run(f"git show HEAD~:{name}"))
    with Repo(str(whole)) as repo:
        remotes = [out.remote for out in repo.index.outs if out.use_cache]
    assert (set(remotes), len(remotes) > 20) == ({"restricted"}, True)


def test_nothing_is_pushed_until_the_restricted_remote_exists(private):
    assert "restricted" in private.run("dvc push --remote public", status=None)
    private.run(manual("Private notes", {"s3://my-locked-bucket/run": private / "../restricted"}))
    assert holds_marker(private / "../restricted")


def test_no_param_push_or_experiment_takes_the_marker_elsewhere(private):
    params = "-S run.remote=public -S run.parse.i2b2=copy -S constant.duration_quantile=0.9"
    output = private.run(
        f"""
        dvc exp run --name astray {params}
        dvc exp apply astray
        dvc push --remote public --all-commits --run-cache
        dvc exp push origin astray --remote public --run-cache
        git push origin main
        git restore --staged --worktree .
        """
    )
    assert {"parse@i2b2", "constant@i2b2"} <= stages_run(output)
    public, origin = private / "../public", private.inside("../origin.git")
    assert {path.relative_to(public).parts[0] for path in public.rglob("*") if path.is_file()} == {"runs"}
    assert "/astray" in origin.run("git for-each-ref refs/exps")
    assert (holds_marker(public), git_holds_marker(private), git_holds_marker(origin)) == (False, False, False)


def test_a_pasted_passage_is_not_committed(private):
    (private / "metrics/errors.txt").write_text(PASSAGE.upper().replace(" ", "\r\n"), encoding="utf-16")
    output = private.run("git add metrics/errors.txt; git commit --message Errors", status=1)
    assert "metrics/errors.txt, in the index" in output
    assert "lighthouse" not in output.lower()
    private.run("git rm --force metrics/errors.txt")


def test_the_audit_finds_what_dvc_commits_behind_the_hooks(private):
    with (private / "stages/report.py").open("a") as script:
        script.write(f"# {PASSAGE}\n")
    private.run("dvc exp run --name pasted; git restore --staged --worktree .")
    assert git_holds_marker(private)
    found = r"stages/report.py, in \w+ \(refs/exps/.*/pasted\): quotes "
    assert re.match(found, private.run("clintime audit", status=1))
    private.run("dvc exp remove pasted")
    assert workspaces.audit(private.folder) == []


def test_a_passage_in_a_message_is_not_pushed(private):
    private.run(f"git switch --create told; git commit --allow-empty --message '{PASSAGE}'")
    assert "the message of" in private.run("git push origin told", status=1)
    assert not git_holds_marker(private.inside("../origin.git"))
    private.run("git switch main; git branch --delete --force told")


def check(shell):
    restricted.check_settings(shell.folder, RunParams.load(shell / "params.yaml"))


@pytest.mark.parametrize(
    ("file", "addition", "cause"),
    [
        ("dvc.yaml", "  mine: {cmd: a, outs: [data/mine]}", "data/mine, an output of mine, needs `remote: restricted`"),
        ("dvc.yaml", "  mine: {cmd: a, plots: [{data/mine.csv: {x: a}}]}", "data/mine.csv, an output of mine"),
        (".gitignore", "!/data/parsed", "data/parsed/i2b2/.*git can see this file"),
        (".dvc/config", "['remote \"all\"']\n    url = {home}", "'restricted' lies within the remote 'all'"),
    ],
)
def test_unsafe_settings_are_refused(private, file, addition, cause):
    check(private)
    before = (private / file).read_text()
    (private / file).write_text(f"{before}\n{addition.replace('{home}', str(private / '..'))}\n")
    try:
        with pytest.raises(InputError, match=cause):
            check(private)
    finally:
        (private / file).write_text(before)


def test_a_clone_gets_hooks_and_the_users_own_are_kept(private):
    private.run("git clone ../origin.git ../clone")
    clone = private / "../clone"
    (clone / ".git/hooks").mkdir(exist_ok=True)
    (clone / ".git/hooks/pre-push").write_text("mine")
    installed, kept = restricted.install_guards(clone)
    assert ("pre-commit hook now" in installed, "pre-push is yours" in kept) == (True, True)
    assert (clone / ".git/hooks/pre-push").read_text() == "mine"
    # With no notes here, a commit goes ahead, but the audit does not claim to have looked.
    assert workspaces.audit(clone, "pre-commit") == []
    with pytest.raises(InputError, match="no private notes to look for"):
        workspaces.audit(clone)


def test_a_pipeline_that_is_not_bound_cannot_take_private_notes():
    with pytest.raises(InputError, match="cannot take private notes"):
        check_restricted_outputs(ROOT / "dvc.yaml")
