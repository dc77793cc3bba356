"""Put notes, in any output format, on standard output, in a file or in a folder. A file or folder appears whole."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Any, TypeVar

from clintime.cli.output_formats import OutputFormat
from clintime.document.note import Note
from clintime.formats.atomic import replacing
from clintime.formats.records import to_line
from clintime.problems import InputError

T = TypeVar("T")
_NOT_IN_A_NAME = re.compile(r"[^\w.()+=@ -]|^[. -]")
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Destination:
    format: OutputFormat
    path: Path | None
    """None is standard output."""
    task: str

    @property
    def is_a_stream(self) -> bool:
        """Standard output, a pipe or a device, none of which can be replaced."""
        return self.path is None or (self.path.exists() and not self.path.is_file() and not self.path.is_dir())

    @property
    def is_a_folder(self) -> bool:
        if self.format.kind != "per-note" or self.path is None or self.is_a_stream:
            return False
        return self.path.is_dir() or not self.path.name.lower().endswith(self.format.extensions)

    def check(self) -> None:
        """Refuse now what would fail after the work is done."""
        self.format.load()
        if self.path is None:
            if self.format.kind == "binary" and sys.stdout.isatty():
                raise InputError("--format", f"{self.format.name} is not for a terminal; name a file with -o")
        elif self.is_a_folder:
            if self.path.exists() and (not self.path.is_dir() or any(self.path.iterdir())):
                raise InputError(
                    self.path, f"{self.format.name} writes a file for each note; name a new or empty folder"
                )
        elif self.path.is_dir():
            raise InputError(self.path, "is a folder; name a file")

    def limited(self, notes: Iterable[T]) -> Iterator[T]:
        """Stops at the second note, if only one fits."""
        fits_one = self.format.kind == "per-note" and not self.is_a_folder
        for number, note in enumerate(notes):
            if number and fits_one:
                cause = f"holds one note; for more, name a folder: --format {self.format.name} -o FOLDER"
                raise InputError(self.path or "standard output", cause)
            yield note

    def write(self, notes: Iterable[Note], scratch: Path | None = None) -> None:
        """The output is built in the new folder `scratch`, which must be on its file system, or else beside it."""
        if self.path is None or self.is_a_stream:
            self._write_file(notes, self.path)
        elif scratch is None:
            with replacing(self.path.resolve()) as built:
                self._build(notes, built)
        else:
            scratch.mkdir()
            self._build(notes, scratch / self.path.name)
            (scratch / self.path.name).replace(self.path.resolve())

    def _build(self, notes: Iterable[Note], path: Path) -> None:
        if not self.is_a_folder:
            self._write_file(notes, path)
            return
        path.mkdir()
        for note in notes:
            if not note.error:
                self._write_file([note], _free_name(path, note.id, self.format.extensions[0]))

    def _write_file(self, notes: Iterable[Note], path: Path | None) -> None:
        writer, extra = self.format.load(), {"task": self.task} if self.format.takes_task else {}
        with opened(path, self.format.kind == "binary") as stream:
            if self.format.kind == "per-note":
                stream.writelines([writer(note, **extra) for note in self.limited(notes) if not note.error])
            else:
                writer(notes, stream, **extra)
            stream.flush()
            if not self.is_a_stream and not self.is_a_folder:
                os.fsync(stream.fileno())


@contextmanager
def opened(path: Path | None, is_binary: bool = False) -> Iterator[IO[Any]]:
    if path is None:
        yield sys.stdout.buffer if is_binary else sys.stdout
        return
    with path.open("wb") if is_binary else path.open("w", encoding="utf-8", newline="") as stream:
        yield stream


def _free_name(folder: Path, note_id: str, extension: str) -> Path:
    """An id may hold a slash, and two notes may share one."""
    stem = _NOT_IN_A_NAME.sub("_", note_id).encode()[:_LONGEST_NAME].decode(errors="ignore") or "_"
    names = (folder / f"{stem}{f'~{number}' if number > 1 else ''}{extension}" for number in count(1))
    return next(path for path in names if not path.exists())


def write_lines(notes: Iterable[Note], stream: IO[str]) -> None:
    stream.writelines(map(to_line, notes))


def write_tables(notes: Iterable[Note], stream: IO[str], task: str) -> None:
    from clintime.cli.tables import print_note

    for note in notes:
        if not note.error:
            print_note(note, task, stream)
