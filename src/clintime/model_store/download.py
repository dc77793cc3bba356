"""A script that copies models out of a DVC repository: REPOSITORY COMMIT PATH TARGET NAME...

Its last line on standard error is the cause of a failure.
"""

import hashlib
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from dvc.api import DVCFileSystem

_NOT_PUSHED = "is not on the DVC remote; run `dvc push` where it was trained"


def download(files: Any, path: PurePosixPath, target: Path, names: Sequence[str]) -> None:
    for folder in _model_folders(files, path, names):
        for entry in _listing(files, folder):
            _copy(files, entry, target)


def _children(files: Any, folder: PurePosixPath) -> dict[str, dict[str, Any]]:
    return {PurePosixPath(entry["name"]).name: entry for entry in files.ls(f"/{folder}", detail=True)}


def _is_trained(entry: dict[str, Any]) -> bool:
    """DVC also lists the outputs of stages that never ran."""
    tracked = entry.get("dvc_info", {})
    return not tracked.get("isout") or bool(tracked.get("md5"))


def _model_folders(files: Any, path: PurePosixPath, names: Sequence[str]) -> list[PurePosixPath]:
    for step in [*reversed(path.parents[:-1]), path]:
        there = [
            name
            for name, entry in _children(files, step.parent).items()
            if entry["type"] == "directory" and _is_trained(entry)
        ]
        if step.name not in there:
            sys.exit(f"this revision has no folder {step}; beside it are: {', '.join(sorted(there)) or 'none'}")
    inside = _children(files, path)
    if not inside:
        sys.exit(f"{path} {_NOT_PUSHED}")
    if "model.json" in inside:
        return [path]
    if "standard" in inside:
        return [path / "standard"]
    models = [path / name for name in names if name in inside and _is_trained(inside[name])]
    if not models:
        sys.exit(f"{path} is no model, and holds none of {', '.join(names)}; name one of {', '.join(sorted(inside))}")
    # The pipeline keeps one resolver for all corpora, beside their folders.
    resolver = _children(files, path.parent).get("resolver")
    return models + ([path.parent / "resolver"] if resolver and _is_trained(resolver) else [])


def _listing(files: Any, folder: PurePosixPath) -> Iterator[dict[str, Any]]:
    entries = _children(files, folder)
    if not entries:
        sys.exit(f"{folder} {_NOT_PUSHED}")
    for name, entry in entries.items():
        yield from _listing(files, folder / name) if entry["type"] == "directory" else [entry]


def _copy(files: Any, entry: dict[str, Any], target: Path) -> None:
    name = entry["name"].lstrip("/")
    copy = target / name
    if not copy.resolve().is_relative_to(target.resolve()):
        sys.exit(f"{name} lies outside the repository")
    copy.parent.mkdir(parents=True, exist_ok=True)
    try:
        files.get_file(f"/{name}", str(copy))
    except FileNotFoundError:
        sys.exit(f"{name} {_NOT_PUSHED}")
    with copy.open("rb") as stream:
        digest = hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
    # DVC trusts its remote, and a damaged file would stay in our cache for good.
    if entry.get("dvc_info", {}).get("md5") not in (None, digest):
        sys.exit(f"{name} is damaged on the DVC remote: its checksum is not the one that was committed")


def _explained(error: BaseException, path: str) -> str:
    while error.__cause__:
        error = error.__cause__
    cause = " ".join(str(error).split()) or type(error).__name__
    is_missing = isinstance(error, FileNotFoundError) or "NoSuchKey" in cause
    return f"{path} {_NOT_PUSHED} ({cause})" if is_missing else f"DVC cannot read from its remote: {cause}"


if __name__ == "__main__":
    repository, commit, path, target, *names = sys.argv[1:]
    try:
        download(DVCFileSystem(repository, rev=commit), PurePosixPath(path), Path(target), names)
    except Exception as error:  # Each kind of remote has errors of its own.
        sys.exit(_explained(error, path))
