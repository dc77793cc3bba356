"""Put notes or patients, in any output format, on standard output or in a file or folder that appears whole."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Any, TypeVar

from clintime.cli.destinations import explaining_write_errors, is_a_stream, opened
from clintime.cli.output_formats import OutputFormat
from clintime.document.note import Note
from clintime.exports.no_text import with_ids_as_text
from clintime.formats.atomic import copy_permissions, replacing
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
        return is_a_stream(self.path)

    @property
    def is_a_folder(self) -> bool:
        if self.format.kind == "folder":
            return True
        if self.format.kind != "per-note" or self.path is None or self.is_a_stream:
            return False
        return self.path.is_dir() or not self.path.name.lower().endswith(self.format.extensions)

    def check(self) -> None:
        """Refuse now what would fail after the work is done."""
        self.format.load()
        with explaining_write_errors(self.path):
            self._check_the_path()

    def _check_the_path(self) -> None:
        if self.path is None:
            if self.format.kind == "binary" and sys.stdout.isatty():
                raise InputError("--format", f"{self.format.name} is not for a terminal; name a file with -o")
        elif self.is_a_folder:
            if self.path.exists() and (not self.path.is_dir() or any(self.path.iterdir())):
                each = "table" if self.format.kind == "folder" else "note"
                raise InputError(
                    self.path, f"{self.format.name} writes a file for each {each}; name a new or empty folder"
                )
        elif self.path.is_dir():
            raise InputError(self.path, "is a folder; name a file")

    def limited(self, notes: Iterable[T]) -> Iterator[T]:
        """Raises InputError at the second note, if the output can hold only one."""
        fits_one = self.format.kind == "per-note" and not self.is_a_folder
        for number, note in enumerate(notes):
            if number and fits_one:
                cause = f"holds one note; for more, name a folder: --format {self.format.name} -o FOLDER"
                raise InputError(self.path or "standard output", cause)
            yield note

    def write(self, notes: Iterable[Any]) -> None:
        """`notes` are patients if the format is one for patients."""
        if self.path and self.is_a_folder:
            self._write_folder(notes, self.path.resolve())
        else:
            with opened(self.path, self.format.kind == "binary") as stream:
                self._write_to(stream, notes)

    def _write_folder(self, notes: Iterable[Note], path: Path) -> None:
        with replacing(path) as folder:
            folder.mkdir()
            copy_permissions(path, folder)  # Now, so that the files get the group that the old folder hands down.
            if self.format.kind == "folder":
                self.format.load()(notes, folder)
                return
            for note in (note for note in notes if not note.error):
                file = _free_name(folder, note.id, self.format.extensions[0])
                with file.open("w", encoding="utf-8", newline="") as stream:
                    self._write_to(stream, [note])

    def _write_to(self, stream: IO[Any], notes: Iterable[Note]) -> None:
        writer, extra = self.format.load(), {"task": self.task} if self.format.takes_task else {}
        if self.format.kind == "per-note":
            stream.writelines([writer(note, **extra) for note in self.limited(notes) if not note.error])
        else:
            writer(notes, stream, **extra)


def _free_name(folder: Path, note_id: str, extension: str) -> Path:
    """An id may hold a slash, and two notes may share one."""
    stem = _NOT_IN_A_NAME.sub("_", note_id).encode()[:_LONGEST_NAME].decode(errors="ignore") or "_"
    names = (folder / f"{stem}{f'~{number}' if number > 1 else ''}{extension}" for number in count(1))
    return next(path for path in names if not path.exists())


def write_html(notes: Iterable[Note], stream: IO[str]) -> None:
    from clintime.web.page import write_page

    write_page(map(with_ids_as_text, notes), stream)


def write_lines(notes: Iterable[Note], stream: IO[str]) -> None:
    stream.writelines(map(to_line, notes))
