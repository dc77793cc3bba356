"""Fail when a committed lock's stages, code, params or metrics are no longer those of the tree."""

import hashlib
import json
import shutil
import sys
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

import yaml
from dvc.repo import Repo

from clintime.formats.metrics import lookup
from clintime.params.profiles import profile_params
from clintime.params.section import read_yaml


def dvc_hash(path: Path) -> str | None:
    """DVC's own hash: a file's MD5, or the MD5 of a folder's listing."""
    if not path.is_dir():
        return hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest() if path.is_file() else None
    files = sorted(
        file.relative_to(path).as_posix()
        for file in path.rglob("*")
        if file.is_file() and "__pycache__" not in file.parts
    )
    listing = json.dumps([{"md5": dvc_hash(path / name), "relpath": name} for name in files], sort_keys=True)
    return hashlib.md5(listing.encode(), usedforsecurity=False).hexdigest() + ".dir"


def defined_stages(root: Path, params: Mapping[str, Any]) -> dict[str, Any]:
    """The stages that DVC makes of the tree's dvc.yaml under these params, by their names in a lock."""
    with TemporaryDirectory() as scratch:
        shutil.copyfile(root / "dvc.yaml", Path(scratch, "dvc.yaml"))
        Path(scratch, "params.yaml").write_text(yaml.safe_dump(params), encoding="utf-8")
        Path(scratch, ".dvc").mkdir()
        with Repo(scratch, config={"core": {"no_scm": True, "site_cache_dir": scratch}}) as repo:
            return {stage.name: stage for stage in repo.index.stages}


def _is_in_git(dep: str, outputs: Collection[str]) -> bool:
    """Anything else is made by a stage, or is a corpus that the user brings."""
    path = PurePosixPath(dep)
    return not any(
        path.is_relative_to(made) or PurePosixPath(made).is_relative_to(dep) for made in (*outputs, "data/raw")
    )


def stale_entries(root: Path, lock: Path, profile: str, metrics: Path) -> Iterator[str]:
    params = profile_params(root, profile)
    defined, locked = defined_stages(root, params), read_yaml(lock)["stages"]
    written = {out["path"]: out["md5"] for entry in locked.values() for out in entry.get("outs", ())}
    outputs = {out.def_path for stage in defined.values() for out in stage.outs}
    yield from (f"{name}: no longer a stage; remove it from the lock" for name in locked if name not in defined)
    for name, stage in defined.items():
        if name not in locked:
            yield f"{name}: has not been run"
            continue
        entry = locked[name]
        if entry["cmd"] != stage.cmd:
            yield f"{name}: the command changed"
        read = {dep["path"]: dep["md5"] for dep in entry["deps"]}
        for path in (dep.def_path for dep in stage.deps if dep not in stage.params):
            current = dvc_hash(root / path) if _is_in_git(path, outputs) else written.get(path, read.get(path))
            if path not in read or read[path] != current:
                yield f"{name}: {path} changed"
        used = entry.get("params", {}).get("params.yaml", {})
        for key in (key for dep in stage.params for key in dep.params):
            if key not in used or used[key] != lookup(params, key):
                yield f"{name}: the param {key} changed"
        for path in (out.def_path for out in stage.outs if out.def_path.startswith("metrics/")):
            if path not in written or written[path] != dvc_hash(metrics / path.removeprefix("metrics/")):
                yield f"{name}: {path} is not what the stage wrote"


def main(root: Path) -> int:
    runs = {"default": (root / "dvc.lock", root / "metrics")}
    runs |= {lock.parent.name: (lock, lock.parent) for lock in sorted(root.glob("metrics/*/dvc.lock"))}
    stale = [
        f"{profile}: {entry}"
        for profile, (lock, metrics) in runs.items()
        for entry in stale_entries(root, lock, profile, metrics)
    ]
    print("\n".join(stale) or f"The metrics of {', '.join(runs)} match the code and params.")
    return int(bool(stale))


if __name__ == "__main__":
    sys.exit(main(Path.cwd()))
