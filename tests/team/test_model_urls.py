"""`--model URL` on a small DVC repository, whose remote is a folder. test_sharing.py uses a real workspace and S3."""

import shutil
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

import clintime
from clintime.formats.model_files import read_description, save_model
from clintime.model_store.cache import cached_model
from clintime.model_store.urls import ModelUrl, is_model_url
from tests.team.support import Shell, isolated

MODEL = "models/sample/constant"


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("https://host/a/b.git@v1#data/m", ("https://host/a/b.git", "v1", "data/m")),
        ("git+ssh://git@host:22/b.git@fix/dates#m/", ("ssh://git@host:22/b.git", "fix/dates", "m")),
        ("git@host:a/b.git#./m", ("git@host:a/b.git", "HEAD", "m")),
        ("file:///srv/my run/@0a1b2c3#m", ("file:///srv/my run", "0a1b2c3", "m")),
    ],
)
def test_a_url_has_a_repository_a_revision_and_a_path(text, parts):
    url = ModelUrl.parse(text)
    assert (url.repository, url.revision, str(url.path)) == parts


@pytest.mark.parametrize("text", ["constant", "data/models/a@b#c", "C:\\models", "C://models", "runs/12:30"])
def test_names_and_folders_are_not_urls(text):
    assert not is_model_url(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("s3://bucket/models#m", "not a git URL"),
        ("file://@main#m", "names no repository"),
        ("file:///b.git@main", "names no folder"),
        ("file:///b.git@#m", "'' is not the name of a branch"),
        ("file:///b.git@--all#m", "'--all' is not the name of a branch"),
        ("file:///b.git#../m", "stays inside it"),
        ("file:///b.git#/m", "stays inside it"),
    ],
)
def test_a_malformed_url_is_refused_with_an_example(text, cause):
    with pytest.raises(clintime.InputError, match=f"{cause}.*reads like https://"):
        clintime.load(text)


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """The tag v1 has version 1 of the model and main version 2. `unpushed` has a third, which the remote lacks."""
    folder = tmp_path_factory.mktemp("published")
    home = Shell(folder, isolated(folder))
    home.run("git init --quiet --initial-branch=main work")
    work = home.inside("work")
    (work / ".dvc").mkdir()
    (work / ".dvc/.gitignore").write_text("/tmp\n/cache\n")
    (work / ".dvc/config").write_text(f"[core]\nremote = store\n['remote \"store\"']\nurl = {folder / 'store'}\n")
    save_model(work / "models/sample/svm", "svm", {})
    save_model(work / "models/resolver", "resolver", {})
    for version, commands in enumerate(
        ["git tag --annotate v1 -m v1", "dvc push --all-commits; git switch -c unpushed", ""], 1
    ):
        save_model(work / MODEL, "constant", {"version": version})
        work.run(f"dvc add {MODEL}; git add --all; git commit --message {version}; {commands}")
    work.run("git switch main; git clone --bare . ../origin.git")
    return home


@pytest.fixture
def origin(published, tmp_path, monkeypatch):
    for name, value in isolated(tmp_path).items():
        monkeypatch.setenv(name, value)
    return (published / "origin.git").as_uri()


def version(url):
    return read_description(cached_model(url, ["constant"]))["version"]


def entries(tmp_path):
    return [path.name for path in tmp_path.glob("cache/*/*/*") if path.name != ".lock"]


def test_a_branch_is_followed_when_it_moves(origin, published, tmp_path):
    moving = shutil.copytree(published / "origin.git", tmp_path / "moving.git")
    assert version(f"{moving.as_uri()}#{MODEL}") == 2
    Shell(moving, {}).run("git update-ref refs/heads/main v1^{}")
    assert version(f"{moving.as_uri()}#{MODEL}") == version(f"{moving.as_uri()}@v1#{MODEL}") == 1
    assert len(entries(tmp_path)) == 2


def test_workers_download_once_and_only_what_applies(origin, published, tmp_path, capsys):
    commit = published.run("git -C work rev-parse --short v1^{}").strip()
    with ThreadPoolExecutor(3) as pool:
        (folder,) = set(pool.map(cached_model, [f"{origin}@{commit}#models/sample"] * 3, [["constant"]] * 3))
    assert [path.name for path in folder.iterdir()] == ["constant"]
    assert read_description(folder.parent / "resolver")["model"] == "resolver"
    assert capsys.readouterr().err.count("Downloading") == 1
    assert stat.S_IMODE(next((tmp_path / "cache").iterdir()).stat().st_mode) == 0o700


def test_a_local_workspace_needs_no_push(origin, published):
    assert version(f"{(published / 'work').as_uri()}@unpushed#{MODEL}") == 3


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        (f"/typo#{MODEL}", "cannot be reached; git says: .*does not appear to be a git repository"),
        (f"@v2#{MODEL}", "no branch, tag or experiment 'v2'; it has main, unpushed, v1"),
        (f"@{'0a' * 20}#{MODEL}", "has no commit 0a0a"),
        ("#models/sampel", "has no folder models/sampel; beside it are: resolver, sample"),
        (f"@unpushed#{MODEL}", "is not on the DVC remote; run `dvc push`"),
    ],
)
def test_what_is_missing_is_named_and_nothing_is_cached(origin, ending, cause, tmp_path):
    with pytest.raises(clintime.InputError, match=cause):
        clintime.load(origin + ending)
    assert entries(tmp_path) == []


def test_a_damaged_file_is_not_cached_and_a_killed_download_is_cleared(origin, published, tmp_path):
    stored = next(path for path in (published / "store").rglob("*/*/??/*") if b'"version": 2' in path.read_bytes())
    whole = stored.read_bytes()
    stored.chmod(0o644)
    stored.write_bytes(whole[:-5])
    try:
        with pytest.raises(clintime.InputError, match=r"model\.json is damaged"):
            version(f"{origin}#{MODEL}")
    finally:
        stored.write_bytes(whole)
    assert entries(tmp_path) == []
    (next(tmp_path.glob("cache/*/*")) / ".partial/files/half").mkdir(parents=True)
    assert version(f"{origin}#{MODEL}") == 2
    assert not list(tmp_path.glob("cache/**/half"))


def test_an_unreachable_host_is_named_without_the_password(origin, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}/run.git"
        output = Shell(tmp_path, {}).run(f"clintime dates - --model 'http://me:secret@{address}#m' <<< today", status=2)
    assert output.startswith(f"error: http://{address}@HEAD#m: the repository cannot be reached")
    assert "secret" not in output


def test_a_cache_that_cannot_be_written_says_what_to_set(origin, tmp_path):
    (tmp_path / "cache").touch()
    with pytest.raises(clintime.InputError, match="set CLINTIME_CACHE"):
        clintime.load(f"{origin}#{MODEL}")
