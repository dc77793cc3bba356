"""Workspaces: a git and DVC root with its own copy of the pipeline and its source."""

import configparser
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import yaml

from clintime.corpora import i2b2
from clintime.formats.files import write_text
from clintime.params.profiles import RESTRICTED, profile_params
from clintime.params.run import RunParams
from clintime.problems import InputError

_PACKAGE = Path(__file__).parents[1]
_COPIED = ("dvc.yaml", "requirements.lock", "stages", "data/sample")
_NOT_COPIED = shutil.ignore_patterns("__pycache__", "template")
_I2B2 = "data/raw/i2b2"
_SETTINGS = {
    ".gitignore": "__pycache__/\n/.venv/\n/dvc_plots/\n\n"
    "# `dvc exp run` commits untracked files that are not ignored, so all data is ignored by default.\n"
    "/data/*\n!/data/sample/\n",
    ".gitattributes": (
        "# DVC hashes bytes, and a CRLF checkout would re-run every stage.\n* text=auto eol=lf\n*.npz binary\n"
    ),
    ".dvcignore": "__pycache__\n.partial-*\n/.venv\n",
}


def template() -> Path:
    """An editable install also gets a copy of the template, but a stale one, so the checkout comes first."""
    checkout = _PACKAGE.parents[1]
    return checkout if (checkout / "profiles").is_dir() and (checkout / "dvc.yaml").is_file() else _PACKAGE / "template"


def create(folder: Path, profile: str, refresh: bool = False) -> None:
    """With `refresh`, an existing workspace gets this release's code and params, and keeps its cache."""
    exists = (folder / ".dvc").is_dir()
    if exists and refresh:
        _check_refresh(folder, profile)
    elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        advice = "use --refresh to replace its code and params" if exists else "choose a new or empty folder"
        raise InputError(folder, f"is not empty; {advice}")
    if not shutil.which("git"):
        raise InputError(folder, "a workspace needs git, which is not on PATH")
    _copy_pipeline(folder, profile)
    if not exists:
        for name, content in _SETTINGS.items():
            write_text(folder / name, content)
        _run(folder, ["git", "init", "--quiet", "--initial-branch=main"])
        _run(folder, [sys.executable, "-m", "dvc", "init", "--quiet"])
        _run(folder, [sys.executable, "-m", "dvc", "config", "core.analytics", "false"])
        _commit(folder, f"Start a clintime workspace with the {profile} profile")
    if profile == "paper":
        (folder / _I2B2).mkdir(parents=True, exist_ok=True)


def _check_refresh(folder: Path, profile: str) -> None:
    if folder.resolve() in _PACKAGE.resolve().parents:
        raise InputError(folder, "holds the very source that is running, so it cannot be refreshed from it")
    current = RunParams.load(folder / "params.yaml").profile
    if current != profile:
        raise InputError(folder, f"has the {current} profile; pass --profile {current}, or make another workspace")


def _copy_pipeline(folder: Path, profile: str) -> None:
    source = template()
    for origin, target in [*((source / name, folder / name) for name in _COPIED), (_PACKAGE, folder / "src/clintime")]:
        target.parent.mkdir(parents=True, exist_ok=True)
        if origin.is_file():
            shutil.copyfile(origin, target)
            continue
        # Notes that the user added to the corpus stay; code that this release dropped does not.
        if target.exists() and origin.name != "sample":
            shutil.rmtree(target)
        shutil.copytree(origin, target, ignore=_NOT_COPIED, dirs_exist_ok=True)
    params = (source / "params.yaml").read_text(encoding="utf-8")
    write_text(
        folder / "params.yaml",
        params if profile == "default" else yaml.safe_dump(profile_params(source, profile), sort_keys=False),
    )


def _commit(folder: Path, message: str) -> None:
    """`dvc metrics diff` and `dvc exp` need a first commit, even where git has no identity yet."""
    is_known = subprocess.run(["git", "var", "GIT_COMMITTER_IDENT"], cwd=folder, capture_output=True).returncode == 0
    identity = [] if is_known else ["-c", "user.name=clintime", "-c", "user.email=clintime@localhost"]
    _run(folder, ["git", "add", "--all"])
    _run(folder, ["git", *identity, "commit", "--quiet", "--message", message])


def _run(folder: Path, command: Sequence[str]) -> None:
    done = subprocess.run(command, cwd=folder, env=_environment(), capture_output=True, text=True)
    if done.returncode:
        raise InputError(folder, f"`{' '.join(command)}` failed: {done.stderr.strip()}")


def _environment() -> dict[str, str]:
    """A stage's `python` comes from PATH, and runs in the workspace, where a relative mirror would be lost."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    mirror = os.environ.get("CLINTIME_MIRROR")
    return (
        dict(os.environ)
        | {"PATH": path, "DVC_NO_ANALYTICS": "1"}
        | ({"CLINTIME_MIRROR": str(Path(mirror).resolve())} if mirror else {})
    )


def repro(start: Path, arguments: Sequence[str]) -> int:
    root = next((folder for folder in (start, *start.parents) if (folder / ".dvc").is_dir()), None)
    if root is None:
        raise InputError(start, "is not in a workspace; make one with `clintime init FOLDER`")
    run = RunParams.load(root / "params.yaml")
    if "i2b2" in run.parse:
        _check_restricted(root, run)
        if not {"--allow-missing", "--help", "-h"} & set(arguments):
            # DVC would delete the pulled output before it finds that the notes are missing.
            i2b2.check_layout(root / run.parse["i2b2"])
    return subprocess.run([sys.executable, "-m", "dvc", "repro", *arguments], cwd=root, env=_environment()).returncode


def _check_restricted(root: Path, run: RunParams) -> None:
    if run.remote != RESTRICTED:
        raise InputError(root / "params.yaml", f"run.remote must be {RESTRICTED!r} in a workspace that reads i2b2")
    config = configparser.ConfigParser(interpolation=None)
    config.read([root / ".dvc/config", root / ".dvc/config.local"], encoding="utf-8")
    if config.get("core", "remote", fallback=RESTRICTED) != RESTRICTED:
        raise InputError(
            root / ".dvc/config", "a workspace that reads i2b2 has no default remote; run `dvc remote default --unset`"
        )
