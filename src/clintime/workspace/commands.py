"""Workspaces: a git and DVC root with its own copy of the pipeline and its source."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import yaml

from clintime.corpora import i2b2
from clintime.formats.atomic import write_text
from clintime.params.profiles import profile_params
from clintime.params.run import RunParams
from clintime.problems import InputError
from clintime.workspace import restricted
from clintime.workspace.audit import all_objects, find_leaks, passages_in, staged_objects

_PACKAGE = Path(__file__).parents[1]
_COPIED = ("dvc.yaml", "requirements.lock", "stages", "data/sample")
_NOT_COPIED = shutil.ignore_patterns("__pycache__", "template")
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
    run = RunParams.load(folder / "params.yaml")
    if restricted.is_restricted(run):
        restricted.seal(folder)
        for notes in restricted.private_corpora(run).values():
            (folder / notes).mkdir(parents=True, exist_ok=True)
    if not exists:
        _commit(folder, f"Start a clintime workspace with the {profile} profile")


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


def _root(start: Path) -> Path:
    root = next((folder for folder in (start, *start.parents) if (folder / ".dvc").is_dir()), None)
    if root is None:
        raise InputError(start, "is not in a workspace; make one with `clintime init FOLDER`")
    return root


def repro(start: Path, arguments: Sequence[str]) -> int:
    root = _root(start)
    run = RunParams.load(root / "params.yaml")
    if restricted.is_restricted(run):
        restricted.check_params(root, run)
        for change in restricted.seal(root):
            print(change, file=sys.stderr)
        restricted.check_settings(root, run)
        if not {"--allow-missing", "--help", "-h"} & set(arguments):
            _check_notes(root, run)
    return subprocess.run([sys.executable, "-m", "dvc", "repro", *arguments], cwd=root, env=_environment()).returncode


def _check_notes(root: Path, run: RunParams) -> None:
    """DVC would delete the pulled output before it finds that the notes are missing."""
    for corpus, folder in restricted.private_corpora(run).items():
        if corpus == "i2b2":
            i2b2.check_layout(root / folder)
        elif not any((root / folder).glob("*")):
            cause = f"holds no notes; put them there and run `clintime annotate {folder}`"
            raise InputError(root / folder, f"{cause}, or pass --allow-missing to work from pulled outputs")


def audit(start: Path, hook: str | None = None) -> list[str]:
    """Where git holds note text. A git hook lets work go on in a clone that has no notes to leak."""
    root = _root(start)
    run = RunParams.load(root / "params.yaml")
    corpora = restricted.private_corpora(run)
    private = passages_in(root / folder for name, raw in corpora.items() for folder in (raw, f"data/parsed/{name}"))
    if not private:
        if hook:
            return []
        raise InputError(root, "has no private notes to look for; put them in place, or run `dvc pull`")
    objects = staged_objects(root) if hook == "pre-commit" else all_objects(root)
    leaks = find_leaks(root, objects, private, _shipped_files())
    if not leaks and not hook:
        restricted.check_params(root, run)
        restricted.check_settings(root, run)
    return leaks


def _shipped_files() -> Iterator[Path]:
    yield from (template() / "data/sample").rglob("*.note")
    yield from _PACKAGE.rglob("*.py")
