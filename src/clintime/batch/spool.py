"""A job's records so far, kept beside its output so that a killed run can go on. See docs/scale.md."""

import hashlib
import json
import os
import shutil
import stat
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from clintime.batch.job import Finished
from clintime.exports.no_text import without_words_of
from clintime.formats.atomic import copy_permissions, put_in_place, remove_abandoned
from clintime.inputs.requests import Request
from clintime.problems import InputError

SPOOL_FORMAT = 1
_DIGEST = 16
_DONE, _FAILED = b"+", b"-"
_KEY = _DIGEST + 1
_LONGEST_NAME = 255
_PRIVATE_FILE, _PRIVATE_FOLDER = 0o600, 0o700


class Spool:
    """Two files that only grow. One has the records. The other has a key for each: a digest of it and its request.

    A record is reused only if its key still fits both. So a changed input and a write that was cut off are
    noticed alike, with no trust in clocks or in the order of writes.
    """

    def __init__(self, records: Path, lines: IO[bytes], keys: IO[bytes]) -> None:
        self.records = records
        self.count = 0
        self.found_other_work = False
        """Whether an unfinished run left records that do not belong to this one."""
        self.is_discarded = False
        """Set when no output was made, so that other jobs' records are kept."""
        self._lines, self._keys = lines, keys
        self._first_new: list[Request] = []
        """The request, if any, that `recover` read and found not done."""

    def recover(self, requests: Iterator[Request]) -> Iterator[str | None]:
        """Move `requests` past the notes that are done, and give the error of each, or None."""
        size = 0
        for request in requests:
            key, line = self._keys.read(_KEY), self._lines.readline()
            if len(key) < _KEY or key[:_DIGEST] != _digest(_fingerprint(request), line):
                self.found_other_work |= len(key) == _KEY and line.endswith(b"\n")
                self._first_new = [request]
                break
            self.count, size = self.count + 1, size + len(line)
            yield _error(line) if key.endswith(_FAILED) else None
        for stream, end in ((self._lines, size), (self._keys, self.count * _KEY)):
            stream.seek(end)
            stream.truncate()

    def extend(
        self, requests: Iterator[Request], run: Callable[[Iterable[Request]], Iterable[Finished]]
    ) -> Iterator[Finished]:
        """After `recover`: run the rest, and keep each result before giving it."""
        under_way: deque[bytes] = deque()

        def with_fingerprints_queued() -> Iterator[Request]:
            for request in chain(self._first_new, requests):
                under_way.append(_fingerprint(request))
                yield request

        for finished in run(with_fingerprints_queued()) if self._first_new else ():
            line = finished.line.encode()
            self._lines.write(line)
            self._lines.flush()
            self._keys.write(_digest(under_way.popleft(), line) + (_FAILED if finished.error else _DONE))
            self._keys.flush()
            self.count += 1
            yield finished
        os.fsync(self._lines.fileno())
        self._lines.close()

    def move_records_to(self, output: Path) -> None:
        """After `extend`: the records become the output, and are no longer private unless the old output was."""
        new_file = self.records.with_name("permissions")
        new_file.unlink(missing_ok=True)
        new_file.touch()  # It shows which permissions the umask and the folder give a new file here.
        copy_permissions(new_file, self.records)
        remove_abandoned(output.parent)
        put_in_place(self.records, output)


@contextmanager
def spooling(output: Path, identity: str) -> Iterator[Spool]:
    """The spool of the job with this identity. It is removed once the block succeeds, with those of other jobs."""
    folder = _folder_of(output)
    name = f"v{SPOOL_FORMAT}-{hashlib.sha256(os.fsencode(identity)).hexdigest()[:16]}"
    records, keys = folder / f"{name}.jsonl", folder / f"{name}.keys"
    folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
    _make_private(folder)
    try:
        lock = FileLock(folder / "lock", mode=_PRIVATE_FILE).acquire(timeout=0)
    except Timeout:
        raise InputError(output, "another run is writing it") from None
    try:
        with lock, ExitStack() as files:
            streams = (files.enter_context(open(path, "a+b", opener=_open_privately)) for path in (records, keys))
            spool = Spool(records, *(_rewound(stream) for stream in streams))
            spool.found_other_work = any(path != keys and path.stat().st_size for path in folder.glob("*.keys"))
            yield spool
            files.close()
            for path in (records, keys) if spool.is_discarded else folder.glob("v*-*"):
                path.unlink()
    finally:
        with suppress(OSError):
            if not any(path.stat().st_size for path in folder.glob("*.keys")):
                shutil.rmtree(folder)


def _folder_of(output: Path) -> Path:
    name = f".{output.name}.partial"
    if len(os.fsencode(name)) > _LONGEST_NAME:
        name = f".{hashlib.sha256(os.fsencode(output.name)).hexdigest()[:32]}.partial"
    return output.with_name(name)


def _make_private(folder: Path) -> None:
    """A spool that is already there may be open to other users."""
    # FAT and some network file systems give all files one mode, and refuse to change it.
    with suppress(PermissionError, FileNotFoundError):
        for path in (path for path in (folder, *folder.iterdir()) if not path.is_symlink()):
            path.chmod(stat.S_IMODE(path.stat().st_mode) & ~(stat.S_IRWXG | stat.S_IRWXO))


def _open_privately(path: str, flags: int) -> int:
    return os.open(path, flags, _PRIVATE_FILE)


def _error(line: bytes) -> str:
    record = json.loads(line)
    return without_words_of(record["text"], record["error"])


def _rewound(stream: IO[bytes]) -> IO[bytes]:
    stream.seek(0)
    return stream


def _fingerprint(request: Request) -> bytes:
    return hashlib.blake2b(repr(request).encode(), digest_size=_DIGEST).digest()


def _digest(fingerprint: bytes, line: bytes) -> bytes:
    return hashlib.blake2b(line, digest_size=_DIGEST, key=fingerprint).digest()
