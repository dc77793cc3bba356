"""Bring a workspace up to this release, and keep what its user has changed or added.

The workspace's manifest says what clintime last put there, so whatever differs from it is the user's. Their params,
notes, stages and scripts stay. Their edits to clintime's own code and stages are replaced, after a backup.
"""

import shutil
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from clintime.formats.atomic import copy_permissions
from clintime.formats.files import read_bytes, read_text
from clintime.params.profiles import PROFILES
from clintime.params.remotes import RESTRICTED
from clintime.params.run import RunParams
from clintime.params.section import read_yaml
from clintime.problems import InputError, Repairs
from clintime.workspace import restricted
from clintime.workspace.manifest import Manifest, checksum, stage_checksum
from clintime.workspace.merge_params import merge_params
from clintime.workspace.merge_stages import merge_stages
from clintime.workspace.moved_code import stale_references
from clintime.workspace.template import (
    PACKAGE,
    PARAMS,
    PIPELINE,
    SHIPPED_CORPORA,
    files_under,
    shipped_files,
    shipped_params,
)

# Under data/, which git ignores, since an edited file may quote a private note.
_BACKUPS = "data/backups"
_CODE = ("src/clintime", "stages")
_MOST_NAMED = 10


def refresh(root: Path, profile: str | None = None, reset: bool = False) -> list[str]:
    """Returns what the user should know. With `reset`, params, stages and shipped notes are replaced as code is.

    Everything is worked out before the first write, so a workspace that is refused stays as it was.
    """
    if root.resolve() in PACKAGE.resolve().parents:
        raise InputError(root, "holds the very source that is running, so it cannot be refreshed from it")
    current = _profile_of(root)
    if profile not in (None, current):
        raise InputError(root, f"has the {current} profile; leave out --profile, or make another workspace")
    files = shipped_files()
    plan = _Plan(root, files, Manifest.load(root, current), Manifest.of(files, shipped_params(current)), reset)
    run = plan.add_params()
    own_stages = plan.add_pipeline(restricted.is_restricted(run))
    own_scripts = plan.add_code()
    for corpus in SHIPPED_CORPORA:
        plan.add_corpus(corpus)
    plan.carry_out()
    guards = restricted.install_guards(root) if restricted.is_restricted(run) else []
    return [*plan.messages, *guards, *stale_references(root, own_stages, own_scripts)]


def _profile_of(root: Path) -> str:
    """Read by itself, so that a reset can mend params that no longer load."""
    run = read_yaml(root / PARAMS).get("run")
    if not isinstance(run, dict) or run.get("profile") not in PROFILES:
        raise InputError(root / PARAMS, f"run.profile must be one of {', '.join(PROFILES)}")
    return str(run["profile"])


def _listed(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


@dataclass
class _Plan:
    root: Path
    files: dict[str, Path]
    old: Manifest
    new: Manifest
    reset: bool
    writes: dict[str, bytes | None] = field(default_factory=dict)
    """The new content of each file that changes, or None to remove it."""
    backups: list[str] = field(default_factory=list)
    messages: list[str] = field(default_factory=list)

    def add_params(self) -> RunParams:
        path, text = self.root / PARAMS, self.new.params
        mine = read_bytes(path)
        if self.reset:
            run = RunParams.from_params(yaml.safe_load(text), path)
            if read_yaml(path)["run"].get("remote") == RESTRICTED and not restricted.is_restricted(run):
                raise InputError(path, f"--reset would drop `run.remote: {RESTRICTED}`, which guards private notes")
            if mine.replace(b"\r\n", b"\n").decode(errors="replace") not in (self.old.params, text):
                self.backups.append(PARAMS)
        else:
            text, changed = merge_params(mine, self.old.params, self.new.params)
            try:
                run = RunParams.from_params(yaml.safe_load(text), path)
            except InputError as misfit:
                # The lists in `run` depend on each other, so the user's may not fit the release's.
                run = RunParams.load(path)
                text, changed = merge_params(mine, self.old.params, self.new.params, keep=["run"])
                self.messages.append(f"{PARAMS}: `run` was left as you had it, since merged, {misfit.cause}")
            if changed:
                self.messages.append(f"{PARAMS}: these were at their defaults, which changed: {', '.join(changed)}")
        self._write(PARAMS, text.encode())
        return run

    def add_pipeline(self, is_restricted: bool) -> dict[str, Any]:
        """Returns the user's own stages."""
        path, text = self.root / PIPELINE, self.files[PIPELINE].read_text(encoding="utf-8")
        read_yaml(path)  # For its message, if the file is not valid.
        mine = read_text(path, Repairs()).replace("\r\n", "\n")
        unbound = restricted.unbound(mine)
        stages = yaml.safe_load(unbound).get("stages") or {}
        old, new = self.old.stages, self.new.stages
        changed = [
            name for name, stage in stages.items() if stage_checksum(stage) not in (old.get(name), new.get(name))
        ]
        own = [] if self.reset else [name for name in changed if name not in old]
        if taken := [name for name in own if name in new]:
            raise InputError(path, f"this release has a stage named {taken[0]} too; rename yours, and refresh again")
        if not self.reset:
            text = merge_stages(mine, text, own)
        text = restricted.bound(text) if is_restricted else text
        if text != mine and checksum(unbound.encode()) != self.old.files[PIPELINE]:
            self.backups.append(PIPELINE)
        if replaced := [name for name in changed if name not in own]:
            self.messages.append(f"{PIPELINE}: your changes to these stages were replaced: {_listed(replaced)}")
        if own and text != mine:
            self.messages.append(f"{PIPELINE}: your own stages were kept: {_listed(own)}")
        self._write(PIPELINE, text.encode())
        return {name: stages[name] for name in own}

    def add_code(self) -> list[str]:
        """Returns the files that the user added, which stay."""
        old, new = self.old.files, self.new.files
        mine = self._checksums(*_CODE, "requirements.lock")
        shipped = [name for name in old | new if name != PIPELINE and not name.startswith("data/")]
        for name in shipped:
            if name in mine and mine[name] not in (old.get(name), new.get(name)):
                if name not in old and not self.reset:
                    cause = "this release has a file of this name too; rename yours, and refresh again"
                    raise InputError(self.root / name, cause)
                self.backups.append(name)
            self._take(name)
        return [name for name in mine if name not in old and name not in new]

    def add_corpus(self, corpus: str) -> None:
        """A note that the user edited, added or removed stays so."""
        old, new = (
            {name: value for name, value in manifest.files.items() if name.startswith(f"{corpus}/")}
            for manifest in (self.old, self.new)
        )
        mine = self._checksums(corpus)
        added = [name for name in mine if name not in old and mine[name] != new.get(name)]
        if added and not old:
            cause = "this release keeps a corpus here that git tracks; move your files elsewhere, and refresh again"
            raise InputError(self.root / corpus, cause)
        # A note's id is its file's name, which no other split may have too.
        taken = {PurePosixPath(name).name for name in added}
        passed_over = []
        for name in old | new:
            is_taken = name not in old and PurePosixPath(name).name in taken
            is_mine = is_taken or mine.get(name) not in (old.get(name), new.get(name))
            if self.reset and is_mine and name in mine:
                self.backups.append(name)
            if self.reset or not is_mine:
                self._take(name)
            elif old.get(name) != new.get(name) and (is_taken or name in mine):
                passed_over.append(name)
        if passed_over:
            self.messages.append(f"your notes were kept where this release has others: {_listed(passed_over)}")
        self._let_git_track(corpus, is_new=not old)

    def _let_git_track(self, corpus: str, is_new: bool) -> None:
        path, rule = self.root / ".gitignore", f"!/{corpus}/".encode()
        if is_new and path.is_file():
            rules = self.writes.get(path.name) or read_bytes(path)
            if rule not in rules.splitlines():
                self._write(path.name, rules.rstrip(b"\r\n") + b"\n" + rule + b"\n")

    def _checksums(self, *places: str) -> dict[str, str]:
        paths = (self.root / place for place in places)
        files = (file for path in paths for file in (path, *files_under(path).values()) if file.is_file())
        return {file.relative_to(self.root).as_posix(): checksum(read_bytes(file)) for file in files}

    def _take(self, name: str) -> None:
        """The release's file, or none if the release has dropped it."""
        self._write(name, read_bytes(self.files[name]) if name in self.files else None)

    def _write(self, name: str, content: bytes | None) -> None:
        path = self.root / name
        if content != (read_bytes(path) if path.is_file() else None):
            self.writes[name] = content

    def carry_out(self) -> None:
        """Files are written aside first, in case the disk fills, and the manifest last, so a refresh can be rerun."""
        (ignored := self.root / ".dvc/tmp").mkdir(exist_ok=True)
        with TemporaryDirectory(dir=ignored) as scratch:
            for number, content in enumerate(self.writes.values()):
                Path(scratch, str(number)).write_bytes(content or b"")
            self._back_up()
            for number, (name, content) in enumerate(self.writes.items()):
                written, path = Path(scratch, str(number)), self.root / name
                if content is None:
                    path.unlink()
                else:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    copy_permissions(path, written)
                    shutil.move(written, path)
        # A folder with only caches left in it would still import, and still satisfy a stage's deps.
        for folder in {folder for name in self.writes if name.startswith("src/") for folder in Path(name).parents}:
            if (self.root / folder).is_dir() and folder.name and not files_under(self.root / folder):
                shutil.rmtree(self.root / folder)
        self.new.save(self.root)

    def _back_up(self) -> None:
        if not self.backups:
            return
        folder = next(path for number in count(1) if not (path := self.root / _BACKUPS / str(number)).exists())
        folder.mkdir(mode=0o700, parents=True)
        for name in self.backups:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.root / name, folder / name)
        self.messages.append(
            f"files that you had edited were rewritten, and yours are in {folder}: {_listed(self.backups)}"
        )
