"""Find the files that a job is to read, and stream their notes."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from clintime.dates.grammar.forms import DateOrder
from clintime.inputs.columns import Columns
from clintime.inputs.file_kinds import STANDARD_INPUT, is_a_note_file, is_an_output, unzipped
from clintime.inputs.note_files import NoteFile
from clintime.inputs.requests import Dates, Request, RowReader
from clintime.problems import InputError

# The names of what Spark, Office and macOS leave beside data start so.
_NOT_DATA = (".", "_SUCCESS", "_temporary", "_metadata", "_common_metadata", "~$", "__MACOSX")
_LABELS = re.compile(r"A\d+_.+")


class _Found(NamedTuple):
    path: Path
    folder: Path
    """The one that its name counts from: the folder that was given, or the file's own."""
    holds_notes: bool

    @property
    def name(self) -> str:
        return _name(self.path, self.folder)


class Inputs:
    """Files, folders and standard input. One folder is walked twice, so that no list of its files is kept.

    `dates` are those given for the whole job. `say` gets one line on which columns were taken for what.
    """

    def __init__(
        self,
        paths: Iterable[Path],
        columns: Columns,
        output: Path | None = None,
        dates: Dates | None = None,
        say: Callable[[str], None] = lambda line: None,
    ) -> None:
        self.paths = tuple(paths)
        self.columns = columns
        self._output = _stat(output) if output else None
        self._dates, self._say, self._said = dates or {}, say, set[str]()
        self.passed_over = 0
        """How many files in the folders are not notes."""
        self.first_passed_over: Path | None = None
        self._bytes = self._bytes_read = self._notes_read = files = 0
        for path, _, holds_notes in self._files():
            if not holds_notes:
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
        reader, finished = RowReader(self.columns, order, self._dates), 0
        for path, name in self._named_files():
            size = _size(path)
            # Among other files, one with no such column may be a plain note.
            must_be_a_table = "text" in self.columns.named and self.paths == (path,)
            for request, share in NoteFile(path, name, reader, self._announce, must_be_a_table).read():
                self._notes_read += 1
                self._bytes_read = finished + round(share * size)
                yield request
            finished += size

    def _announce(self, source: object, line: str) -> None:
        """Once for all the parts of a table."""
        if line not in self._said:
            self._said.add(line)
            self._say(f"{source}: reading {line}")

    def _named_files(self) -> Iterator[tuple[Path, str]]:
        """Where two arguments give one name, as `p1/a.txt p2/a.txt` do, those files' names count from above both."""
        files = (found for found in self._files() if found.holds_notes)
        if len(self.paths) == 1:
            return ((found.path, found.name) for found in files)
        listed = [(found, _absolute(found.folder)) for found in files]
        folders_with = Counter(name for name, _ in {(found.name, folder) for found, folder in listed})
        shared = [folder for found, folder in listed if folders_with[found.name] > 1]
        above = Path(os.path.commonpath(shared)) if shared else Path()
        return (
            (found.path, _name(_absolute(found.path), above) if folders_with[found.name] > 1 else found.name)
            for found, _ in listed
        )

    def _files(self) -> Iterator[_Found]:
        given = set(self.paths)
        for path in self.paths:
            if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
                for found, holds_notes in _walk(path):
                    is_earlier_output = holds_notes and is_an_output(found)
                    if not (is_earlier_output and self._is_the_output(found)):
                        yield _Found(found, path, holds_notes and not is_earlier_output)
            elif path.suffix != ".ann":
                yield _Found(path, path.parent, True)
            elif (text := path.with_suffix(".txt")) not in given:
                yield _Found(text, path.parent, True)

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
    """A file's note has the file's stem for its id, wherever the file lies."""
    reader = RowReader(order=order)
    return (request for path in files for request, _ in NoteFile(path, _name(path, path.parent), reader).read())


def _name(path: Path, folder: Path) -> str:
    """`p1/discharge` for the file `p1/discharge.txt.gz` in the folder."""
    if path == STANDARD_INPUT:
        return "stdin"
    return "/".join([*path.relative_to(folder).parts[:-1], unzipped(path).stem])


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would name a note after the target of its link)


def _walk(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[tuple[Path, bool]]:
    """Each file in name order, and whether it holds notes."""
    if (real := folder.resolve()) in above:
        return
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 (a million strings are lighter than a million paths)
    except OSError:
        yield folder, True  # Reading it will name the cause.
        return
    for path in (folder / name for name in names if not name.startswith(_NOT_DATA)):
        if os.path.isdir(path):  # noqa: PTH112
            yield from _walk(path, (*above, real))
        elif not (path.suffix == ".ann" and path.with_suffix(".txt").exists()):  # That is read with its text.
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
