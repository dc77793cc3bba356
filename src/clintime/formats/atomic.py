"""Write a file or folder so that it appears whole or not at all, and nobody else can read it before then.

What it replaces passes on its permissions. What a killed process left is removed by the next write beside it.
"""

import io
import json
import os
import re
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

_SCRATCH_PREFIX = ".partial-"
_SCRATCH_NAME = re.compile(r"\.partial-[a-z0-9_]{8}")
_OPEN_FILES = Path("/proc/self/fd")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A name for the block to make a file or folder under, which takes the place of `path` if the block succeeds."""
    _prepare(path.parent)
    with _scratch_folder(path.parent) as folder:
        yield folder / path.name
        put_in_place(folder / path.name, path)


@contextmanager
def writing_bytes(path: Path) -> Iterator[IO[bytes]]:
    """On Linux the file has no name until it is whole, so that even SIGKILL leaves nothing behind."""
    _prepare(path.parent)
    if (descriptor := _unnamed_file(path.parent)) is None:
        with replacing(path) as scratch, scratch.open("wb") as stream:
            yield stream
            _sync(stream)
        return
    with os.fdopen(descriptor, "wb") as stream:
        yield stream
        _sync(stream)
        # A link cannot replace a file, so it is made in a scratch folder and moved from there.
        with _scratch_folder(path.parent) as folder:
            # Python follows the link in /proc only if it is also given a descriptor, which an absolute path ignores.
            os.link(_OPEN_FILES / str(descriptor), folder / path.name, src_dir_fd=descriptor)
            put_in_place(folder / path.name, path)


@contextmanager
def writing(path: Path) -> Iterator[IO[str]]:
    """`writing_bytes` for UTF-8 text, with line ends as they are given."""
    with writing_bytes(path) as binary:
        stream = io.TextIOWrapper(binary, encoding="utf-8", newline="")
        yield stream
        stream.detach()


def write_text(path: Path, text: str) -> None:
    with writing(path) as stream:
        stream.write(text)


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n")


def put_in_place(finished: Path, path: Path) -> None:
    """Move a finished file or folder to `path`, on the same file system, with the permissions of what is there."""
    copy_permissions(path, finished)
    finished.replace(path)


def copy_permissions(source: Path, target: Path) -> None:
    """The mode, the access control list, and as far as this user may, the owner and group. `source` may be missing."""
    if not source.exists():
        return
    wanted = source.stat()
    for owner, group in ((-1, wanted.st_gid), (wanted.st_uid, -1)) if hasattr(os, "chown") else ():
        with suppress(OSError):
            os.chown(target, owner, group)
    # FAT and some network file systems give all files one mode, and refuse to change it.
    with suppress(PermissionError):
        shutil.copystat(source, target)
        os.utime(target)  # `copystat` also copies the old file's times.
    if target.stat().st_gid != wanted.st_gid:
        # The group's rights were given to another group, and must not pass to this one.
        target.chmod(stat.S_IMODE(wanted.st_mode) & ~stat.S_IRWXG)


def remove_abandoned(parent: Path) -> None:
    """Remove the scratch folders in `parent` whose process has died. A living one holds its folder's lock."""
    with suppress(OSError), os.scandir(parent) as entries:
        for folder in [Path(entry) for entry in entries if _SCRATCH_NAME.fullmatch(entry.name)]:
            with suppress(OSError, NotImplementedError):
                # A folder with nothing but its lock holds no data, and its process may be about to take the lock.
                if not folder.is_symlink() and any(path.name != folder.name for path in folder.iterdir()):
                    with _locked(folder):
                        shutil.rmtree(folder)


def _prepare(parent: Path) -> None:
    parent.mkdir(parents=True, exist_ok=True)
    remove_abandoned(parent)


@contextmanager
def _scratch_folder(parent: Path) -> Iterator[Path]:
    """Only its owner can enter it, so files inside are private although they have the usual permissions."""
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX, dir=parent))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        with suppress(NotImplementedError):  # On a file system with no locks, nothing is removed as abandoned either.
            stack.enter_context(_locked(folder))
        yield folder


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Raises an OSError if another writer holds the lock."""
    from filelock import FileLock  # Slow to import, and most commands only print.

    with FileLock(folder / folder.name, timeout=0, mode=0o600):
        yield


def _unnamed_file(folder: Path) -> int | None:
    """None where the platform or the file system has no such files."""
    if hasattr(os, "O_TMPFILE") and _OPEN_FILES.is_dir():
        with suppress(OSError):
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None


def _sync(stream: IO[bytes]) -> None:
    stream.flush()
    os.fsync(stream.fileno())
