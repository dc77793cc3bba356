"""Find the files that a job is to read, and stream their notes."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from clintime.dates.grammar.forms import DateOrder
from clintime.inputs.note_files import STANDARD_INPUT, is_a_note_file, read_note_file
from clintime.inputs.note_tables import Columns
from clintime.inputs.requests import Request
from clintime.problems import InputError

# What Spark, Office and macOS leave beside data.
_LITTER = (".", "_SUCCESS", "_temporary", "_metadata", "_common_metadata", "~$", "__MACOSX")
_LABELS = re.compile(r"A\d+_.+")
_RECORD = b'{"schema": '


class Inputs:
    """Files, folders and standard input. Folders are walked twice, so that no list of files is kept."""

    def __init__(self, paths: Iterable[Path], columns: Columns, output: Path | None = None) -> None:
        self.paths = tuple(paths)
        self.columns = columns
        self._output = _stat(output) if output else None
        self.passed_over = 0
        """How many files in the folders are not notes."""
        self.first_passed_over: Path | None = None
        self._bytes = self._bytes_read = self._notes_read = files = 0
        for path, is_a_note in self._files():
            if not is_a_note:
                self.passed_over += 1
                self.first_passed_over = self.first_passed_over or path
            elif self._is_the_output(path):
                raise InputError(path, "is an input too, and would be overwritten")
            else:
                files += 1
                self._bytes += _size(path)
        if not files:
            example = f"; files such as {self.first_passed_over} are not read" if self.passed_over else ""
            raise InputError(", ".join(map(str, self.paths)), f"holds no notes{example}")

    @property
    def expected(self) -> int | None:
        """About how many notes there are, going by the bytes read so far."""
        if STANDARD_INPUT in self.paths or not self._bytes_read:
            return None
        return max(self._notes_read, round(self._notes_read * self._bytes / self._bytes_read))

    def requests(self, order: DateOrder | None) -> Iterator[Request]:
        """What cannot be read becomes a failed request."""
        finished = 0
        for path in (path for path, is_a_note in self._files() if is_a_note):
            size = _size(path)
            for request, share in read_note_file(path, self.columns, order):
                self._notes_read += 1
                self._bytes_read = finished + round(share * size)
                yield request
            finished += size

    def _files(self) -> Iterator[tuple[Path, bool]]:
        for path in self.paths:
            if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
                yield path, True
                continue
            for found, is_a_note in _walk(path):
                if not (self._is_the_output(found) and _holds_records(found)):
                    yield found, is_a_note

    def _is_the_output(self, path: Path) -> bool:
        if self._output is None or path == STANDARD_INPUT:
            return False
        status = _stat(path)
        return status is not None and os.path.samestat(status, self._output)


def input_files(folders: Iterable[Path]) -> tuple[list[Path], list[Path]]:
    """For a few notes: the files to read, in order, and those that were passed over as not being notes."""
    found = [entry for folder in folders for entry in _walk(folder)]
    return [path for path, is_a_note in found if is_a_note], [path for path, is_a_note in found if not is_a_note]


def read_requests(files: Iterable[Path], order: DateOrder | None) -> Iterator[Request]:
    return (request for path in files for request, _ in read_note_file(path, Columns(), order))


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[tuple[Path, bool]]:
    """Each file in name order, and whether it holds notes."""
    if (real := folder.resolve()) in above:
        return
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (a million strings are lighter than a million paths)
    except OSError:
        yield folder, True  # Reading it will name the cause.
        return
    for path in (folder / name for name in names if not name.startswith(_LITTER)):
        if os.path.isdir(path):  # noqa: PTH112
            yield from _walk(path, (*above, real))
        else:
            yield path, is_a_note_file(path) and not _is_a_side_file(path)


def _is_a_side_file(path: Path) -> bool:
    """i2b2's second copy of a note's text, or what the annotation tool saved."""
    if path.parent.name == "annotations" and _LABELS.fullmatch(path.name):
        return True
    return path.name.endswith(".xml.txt") and path.with_suffix("").exists()


def _stat(path: Path) -> os.stat_result | None:
    try:
        return path.stat()
    except OSError:
        return None


def _size(path: Path) -> int:
    status = None if path == STANDARD_INPUT else _stat(path)
    return status.st_size if status else 0


def _holds_records(path: Path) -> bool:
    """Whether it is an earlier run's output, which the next may replace."""
    try:
        with path.open("rb") as stream:
            return stream.read(len(_RECORD)) == _RECORD
    except OSError:
        return False
