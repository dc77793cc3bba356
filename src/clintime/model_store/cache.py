"""Models from git URLs, kept on disk by commit."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

from clintime.formats.atomic import put_in_place
from clintime.git import git, git_lines
from clintime.model_store.urls import ModelUrl, without_credentials
from clintime.problems import InputError, require_extra

_LAYOUT = "models-1"
_COMMIT = re.compile(r"[0-9a-f]{7,40}")
_ANSWER_SECONDS = 60
_EVERY_REF = ("refs/heads/*", "refs/tags/*", "refs/exps/*")


def cached_model(text: str, names: Iterable[str]) -> Path:
    """The folder that a URL names. Of a whole corpus's models, only those in `names` are downloaded."""
    from platformdirs import user_cache_path  # Every command imports this module, and few need it.

    url, wanted = ModelUrl.parse(text), sorted(names)
    cache = Path(os.environ.get("CLINTIME_CACHE") or user_cache_path("clintime")).absolute() / _LAYOUT
    key = repr((without_credentials(url.repository), str(url.path), wanted))
    commits_folder = cache / hashlib.sha256(key.encode()).hexdigest()[:16]
    try:
        if _COMMIT.fullmatch(url.revision) and len(pinned := list(commits_folder.glob(f"{url.revision}*"))) == 1:
            return pinned[0] / url.path
        # A model trained on real notes holds their words, so only its user may read it.
        cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        commits_folder.mkdir(exist_ok=True)
        return _folder_of_commit(url, wanted, commits_folder) / url.path
    except InputError as error:
        raise InputError(url, without_credentials(error.cause)) from None
    except OSError as error:
        cause = f"cannot keep the model here: {error.strerror or error}; set CLINTIME_CACHE to another folder"
        raise InputError(cache, cause) from None


def _folder_of_commit(url: ModelUrl, names: Sequence[str], commits_folder: Path) -> Path:
    from filelock import FileLock

    ref, commit = _look_up(url, commits_folder)
    if (commits_folder / commit).is_dir():
        return commits_folder / commit
    require_extra("train", url, "dvc")
    # The lock makes workers that start together download once. Any scratch files that we find are a killed run's.
    with FileLock(commits_folder / ".lock"):
        if done := list(commits_folder.glob(f"{commit}*")):
            return done[0]
        scratch = commits_folder / ".partial"
        shutil.rmtree(scratch, ignore_errors=True)
        try:
            repository = _local_workspace(url) or _clone(url, ref, scratch / "clone")
            commit = _full_commit_id(repository, commit)
            _download(repository, commit, url, names, scratch)
            put_in_place(scratch / "files", commits_folder / commit)
            return commits_folder / commit
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _look_up(url: ModelUrl, commits_folder: Path) -> tuple[str | None, str]:
    """The ref that the revision names, if any, and its commit."""
    try:
        listing = git_lines(commits_folder, "ls-remote", "--", url.repository, timeout=_ANSWER_SECONDS)
    except InputError as error:
        kept = [entry for entry in commits_folder.iterdir() if _COMMIT.fullmatch(entry.name)]
        newest = max(kept, key=lambda entry: entry.stat().st_mtime, default=None)
        advice = f". To work offline, name a commit that is cached, such as @{newest.name}" if newest else ""
        raise InputError(url, f"the repository cannot be reached; {error.cause.rstrip('.')}{advice}") from None
    commits = {ref: commit for commit, ref in (line.split("\t") for line in listing)}
    name = url.revision
    named = [ref for ref in (name, f"refs/tags/{name}", f"refs/heads/{name}") if ref in commits]
    experiments = [ref for ref in commits if ref.startswith("refs/exps/") and ref.endswith(f"/{name}")]
    if not named and len(experiments) > 1:
        raise InputError(url, f"{len(experiments)} experiments are named {name!r}; name the commit of one")
    for ref in named or experiments:
        return ref, commits.get(ref + "^{}", commits[ref])
    if _COMMIT.fullmatch(name):
        return None, name
    known = [ref.split("/", 2)[2] for ref in commits if re.fullmatch(r"refs/(heads|tags)/[^^]+", ref)]
    there = f"; it has {', '.join(known[:10])}{', ...' if known[10:] else ''}" if known else ""
    raise InputError(url, f"the repository has no branch, tag or experiment {name!r}{there}")


def _local_workspace(url: ModelUrl) -> Path | None:
    """As with `dvc get`, a workspace on this machine lends its own cache and settings."""
    if not url.repository.startswith("file://"):
        return None
    folder = Path(unquote(urlsplit(url.repository).path))
    return folder if (folder / ".dvc").is_dir() else None


def _clone(url: ModelUrl, ref: str | None, folder: Path) -> Path:
    folder.mkdir(parents=True)
    git(folder, "init", "--quiet")
    refspecs = (f"{source}:refs/fetched/{source}" for source in ([ref] if ref else _EVERY_REF))
    git(folder, "fetch", "--quiet", "--no-tags", "--", url.repository, *refspecs)
    return folder


def _full_commit_id(repository: Path, commit: str) -> str:
    try:
        return git_lines(repository, "rev-parse", "--verify", commit + "^{commit}")[0]
    except InputError:
        raise InputError(repository, f"the repository has no commit {commit}; was it pushed?") from None


def _download(repository: Path, commit: str, url: ModelUrl, names: Sequence[str], scratch: Path) -> None:
    """In a process of its own, because DVC logs to standard output, starts threads and is slow to import."""
    print(f"Downloading {url} at {commit[:7]}", file=sys.stderr)
    script = Path(__file__).with_name("download.py")
    done = subprocess.run(
        [sys.executable, "-P", script, repository, commit, url.path, scratch / "files", *names],
        env=os.environ | {"DVC_NO_ANALYTICS": "1", "DVC_SITE_CACHE_DIR": str(scratch / "index")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    if done.returncode:
        raise InputError(url, done.stderr.strip().rpartition("\n")[2] or "the download was killed")
