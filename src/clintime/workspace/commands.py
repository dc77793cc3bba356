"""Make, run and audit a workspace: a git and DVC root with its own copy of the pipeline and its source."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from clintime.corpora import i2b2
from clintime.formats.atomic import write_text
from clintime.params.run import RunParams
from clintime.problems import InputError
from clintime.workspace import restricted
from clintime.workspace.audit import all_objects, find_leaks, passages_in, staged_objects
from clintime.workspace.manifest import Manifest
from clintime.workspace.template import PARAMS, SETTINGS, shipped_files, shipped_params


def is_workspace(folder: Path) -> bool:
    return (folder / ".dvc").is_dir()


def create(folder: Path, profile: str) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        advice = "use --refresh to bring it up to date" if is_workspace(folder) else "choose a new or empty folder"
        raise InputError(folder, f"is not empty; {advice}")
    if not shutil.which("git"):
        raise InputError(folder, "a workspace needs git, which is not on PATH")
    files, params = shipped_files(), shipped_params(profile)
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)
    for name, content in (SETTINGS | {PARAMS: params}).items():
        write_text(folder / name, content)
    _run(folder, ["git", "init", "--quiet", "--initial-branch=main"])
    _run(folder, [sys.executable, "-m", "dvc", "init", "--quiet"])
    _run(folder, [sys.executable, "-m", "dvc", "config", "core.analytics", "false"])
    Manifest.of(files, params).save(folder)
    run = RunParams.load(folder / PARAMS)
    if restricted.is_restricted(run):
        restricted.install_guards(folder)
        for notes in restricted.private_corpora(run).values():
            (folder / notes).mkdir(parents=True, exist_ok=True)
    _commit(folder, f"Start a clintime workspace with the {profile} profile")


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
    root = next((folder for folder in (start, *start.parents) if is_workspace(folder)), None)
    if root is None:
        raise InputError(start, "is not in a workspace; make one with `clintime init FOLDER`")
    return root


def repro(start: Path, arguments: Sequence[str]) -> int:
    """Run `dvc repro` in the workspace around `start`, once its guards for private notes are in order."""
    root = _root(start)
    run = RunParams.load(root / PARAMS)
    if restricted.is_restricted(run):
        restricted.check_params(root, run)
        for change in restricted.install_guards(root):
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
    """The places where git holds note text. As a git hook it passes in a clone that has no notes to leak."""
    root = _root(start)
    run = RunParams.load(root / PARAMS)
    corpora = restricted.private_corpora(run)
    private = passages_in(root / folder for name, raw in corpora.items() for folder in (raw, f"data/parsed/{name}"))
    if not private:
        if hook:
            return []
        raise InputError(root, "has no private notes to look for; put them in place, or run `dvc pull`")
    objects = staged_objects(root) if hook == "pre-commit" else all_objects(root)
    leaks = find_leaks(root, objects, private, shipped_files().values())
    if not leaks and not hook:
        restricted.check_params(root, run)
        restricted.check_settings(root, run)
    return leaks
