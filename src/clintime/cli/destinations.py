"""Open a command's output: standard output, a pipe, or a file that appears whole. It is never one of the inputs."""

import io
import os
import sqlite3
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from clintime.formats.atomic import writing, writing_bytes
from clintime.formats.saved_records import RECORD_SUFFIXES, visible_files
from clintime.problems import InputError

IsRead = Callable[[Path], bool]
"""Whether a command reads this file when it finds it in an input folder."""

_STANDARD_OUTPUT = ("-", "/dev/stdout")


def output_path(name: str | Path | None) -> Path | None:
    """None is standard output."""
    return None if name is None or str(name) in _STANDARD_OUTPUT else Path(name)


def is_a_record_file(path: Path) -> bool:
    return path.suffix.lower() in RECORD_SUFFIXES


@contextmanager
def text_output(path: Path | None, inputs: Iterable[Path], is_read: IsRead = is_a_record_file) -> Iterator[IO[str]]:
    """A file appears only if the block succeeds."""
    path, inputs = output_path(path), list(inputs)
    with explaining_write_errors(path):
        if path and path.is_dir():
            raise InputError(path, "is a folder; name a file")
        refuse_to_overwrite(inputs, path, is_read)
        refuse_a_piped_copy(inputs, path)
        with opened(path) as stream:
            yield stream


@contextmanager
def opened(path: Path | None, is_binary: bool = False) -> Iterator[IO[Any]]:
    if path is None:
        yield sys.stdout.buffer if is_binary else sys.stdout
        sys.stdout.flush()
    elif is_a_stream(path):
        with path.open("wb") if is_binary else path.open("w", encoding="utf-8", newline="") as stream:
            yield stream
    else:
        with (writing_bytes if is_binary else writing)(path.resolve()) as stream:
            yield stream


def is_a_stream(path: Path | None) -> bool:
    """Standard output, a pipe or a device, none of which can be replaced."""
    if path is None:
        return True
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return False
    return not stat.S_ISREG(mode) and not stat.S_ISDIR(mode)


@contextmanager
def explaining_write_errors(path: Path | None) -> Iterator[None]:
    """A full disk, a name that is too long and the like become a message that names the output."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(path or "standard output", f"cannot be written: {error.strerror or error}") from None
    except sqlite3.OperationalError as error:  # The ids that were seen spill into a temporary database.
        raise InputError("the folder for temporary files", f"cannot be written: {error}") from None


def refuse_to_overwrite(inputs: Iterable[Path], output: Path | None, is_read: IsRead | None = None) -> None:
    """Files are compared by identity, which sees through links, `< FILE` and `>> FILE`.

    Input folders are searched only with `is_read`.
    """
    target = _file_status(output or sys.stdout)
    if target is None:
        return
    for source in inputs:
        candidates: Iterable[Path | IO[str]] = [sys.stdin if str(source) == "-" else source]
        if output and is_read and str(source) != "-" and os.path.isdir(source):  # noqa: PTH112 (it never raises)
            candidates = (file for file in visible_files(source) if is_read(file))
        if any(status and os.path.samestat(status, target) for status in map(_file_status, candidates)):
            raise InputError(output or "standard output", "is also an input, and would be overwritten")


def refuse_to_write_among(inputs: list[Path], output: Path | None) -> None:
    """Nor may saved records go into a folder from which they would be read the next time."""
    refuse_to_overwrite(inputs, output, is_a_record_file)
    for source in inputs:
        if output and is_a_record_file(output) and source.resolve() in output.resolve().parents:
            raise InputError(output, f"would be read as one of the records in {source}; put it elsewhere")


def refuse_a_piped_copy(inputs: Iterable[Path], output: Path | None) -> None:
    """In `cat in.csv | clintime dates - -o in.csv`, only the content shows that the output is the input."""
    if not output or not _file_status(output) or "-" not in map(str, inputs):
        return
    if isinstance(pipe := sys.stdin.buffer, io.BufferedReader) and (piped := pipe.peek()):
        with suppress(OSError), output.open("rb") as existing:
            if existing.read(len(piped)) == piped:
                raise InputError(output, "holds what is coming on standard input, and would be overwritten")


def _file_status(file: Path | IO[str]) -> os.stat_result | None:
    """None for anything but an ordinary file."""
    try:
        status = file.stat() if isinstance(file, Path) else os.fstat(file.fileno())
    except OSError:
        return None
    return status if stat.S_ISREG(status.st_mode) else None
