"""Fail when a committed lock's code, params or metrics are no longer those of the tree."""

import hashlib
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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


def stale_entries(root: Path, lock: Path, profile: str, metrics: Path) -> Iterator[str]:
    params = profile_params(root, profile)
    stages: dict[str, Any] = read_yaml(lock)["stages"]
    defined = read_yaml(root / "dvc.yaml")["stages"]
    for name, stage in stages.items():
        definition = defined.get(name.partition("@")[0])
        if definition is None:
            yield f"{name}: no longer in dvc.yaml"
            continue
        locked = {dep["path"]: dep["md5"] for dep in stage["deps"]}
        for path in definition.get("do", definition)["deps"]:
            is_in_git = path == "data/sample" or not path.startswith(("data/", "metrics/", "$"))
            if is_in_git and locked.get(path) != dvc_hash(root / path):
                yield f"{name}: {path} changed"
        for key, value in stage.get("params", {}).get("params.yaml", {}).items():
            if lookup(params, key) != value:
                yield f"{name}: the param {key} changed"
        for out in stage.get("outs", ()):
            if out["path"].startswith("metrics/") and out["md5"] != dvc_hash(
                metrics / out["path"].removeprefix("metrics/")
            ):
                yield f"{name}: {out['path']} is not what the stage wrote"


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
