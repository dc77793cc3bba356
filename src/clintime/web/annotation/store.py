"""One annotator's files in a folder. A save is whole, and never lands on top of one that its page has not seen."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import RLock

from filelock import FileLock

from clintime.document.note import Note
from clintime.formats.annotation_file import Sheet, format_sheet, read_sheet, sheet_name
from clintime.formats.atomic import write_text
from clintime.formats.files import read_bytes
from clintime.formats.label_folder import ANNOTATIONS
from clintime.formats.timeline_tsv import format_timeline_tsv
from clintime.problems import InputError
from clintime.web.annotation.drafts import draft_sheet
from clintime.web.annotation.edits import Edited, EditError

UNSAVED = "unsaved"
"""The revision of a note that has no file yet."""
_UNDO_STEPS = 200


class StaleError(Exception):
    """The file has changed since the page read it."""


@dataclass
class _Open:
    sheet: Sheet
    revision: str
    undo: deque[Edited] = field(default_factory=lambda: deque(maxlen=_UNDO_STEPS))
    redo: deque[Edited] = field(default_factory=deque)


def is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


class Store:
    """Notes go by their number in `notes`, so that no request names a path. `predict` runs once for each."""

    def __init__(
        self, folder: Path, annotator: int, notes: Sequence[Note], predict: Callable[[Note], Note], prefill: bool
    ) -> None:
        self.annotator, self.notes = annotator, notes
        self._folder, self._predict, self._prefill = folder, predict, prefill
        self._open: dict[int, _Open] = {}
        self._threads = RLock()
        self._processes = FileLock(self._path(".lock"))
        for number in range(len(notes)):
            self._mend_table(number)

    def read(self, number: int) -> tuple[Sheet, str]:
        with self._threads:
            current = self._current(number)
            return current.sheet, current.revision

    def steps(self, number: int) -> tuple[int, int]:
        """How many can be undone, and how many redone."""
        return len(self._open[number].undo), len(self._open[number].redo)

    def progress(self, number: int) -> tuple[int, int] | None:
        path = self._sheet_path(number)
        return read_sheet(path).progress if path.exists() else None

    def change(self, number: int, revision: str, edit: Callable[[Sheet], Edited]) -> str:
        """Returns the id of the mention that changed, as do `undo` and `redo`."""
        with self._changing(number, revision) as current:
            before, edited = current.sheet, edit(current.sheet)
            self._save(number, current, edited.sheet)
            current.undo.append(replace(edited, sheet=before))
            current.redo.clear()
            return edited.id

    def undo(self, number: int, revision: str) -> str:
        with self._changing(number, revision) as current:
            return self._step(number, current, current.undo, current.redo)

    def redo(self, number: int, revision: str) -> str:
        with self._changing(number, revision) as current:
            return self._step(number, current, current.redo, current.undo)

    def _step(self, number: int, current: _Open, source: deque[Edited], target: deque[Edited]) -> str:
        if not source:
            raise EditError(f"There is nothing to {'undo' if source is current.undo else 'redo'}")
        left = replace(source[-1], sheet=current.sheet)
        self._save(number, current, source[-1].sheet)
        target.append(left)
        return source.pop().id

    @contextmanager
    def _changing(self, number: int, revision: str) -> Iterator[_Open]:
        self._path(".lock").parent.mkdir(exist_ok=True)
        with self._threads, self._processes:
            current = self._current(number)
            if current.revision != revision:
                raise StaleError
            yield current

    def _current(self, number: int) -> _Open:
        """A file that something else has changed is read again, and its undo steps are void."""
        path, given = self._sheet_path(number), self.notes[number]
        revision = hashlib.sha256(read_bytes(path)).hexdigest() if path.exists() else UNSAVED
        if number not in self._open or self._open[number].revision != revision:
            if revision == UNSAVED:
                sheet = draft_sheet(self.annotator, given, self._predict(given), self._prefill)
            else:
                sheet = replace(read_sheet(path), annotator=self.annotator)
            if sheet.note.id != given.id:
                raise InputError(path, f"belongs to the note {sheet.note.id!r}, not to {given.id!r}")
            self._open[number] = _Open(replace(sheet, note=replace(sheet.note, meta=given.meta)), revision)
        return self._open[number]

    def _save(self, number: int, current: _Open, sheet: Sheet) -> None:
        content = format_sheet(sheet)
        write_text(self._sheet_path(number), content)
        current.sheet, current.revision = sheet, hashlib.sha256(content.encode()).hexdigest()
        write_text(self._sheet_path(number, "tsv"), _table(sheet))

    def _mend_table(self, number: int) -> None:
        """The TSV is written second, so a crash can leave it one save behind."""
        sheet, table = self._sheet_path(number), self._sheet_path(number, "tsv")
        if sheet.exists() and (not table.exists() or table.stat().st_mtime < sheet.stat().st_mtime):
            with self._processes:
                write_text(table, _table(read_sheet(sheet)))
        elif table.exists() and not sheet.exists():
            raise InputError(table, f"has no {sheet.name} beside it and would be overwritten; use another --annotator")

    def _sheet_path(self, number: int, suffix: str = "json") -> Path:
        return self._path(f"{sheet_name(self.annotator, self.notes[number].id)}.{suffix}")

    def _path(self, name: str) -> Path:
        path = self._folder / ANNOTATIONS / name
        if not is_inside(path, self._folder):
            raise InputError(path, f"leads out of {self._folder}")
        return path


def _table(sheet: Sheet) -> str:
    names = [event.id for event in sheet.note.events if event.id in sheet.confirmed]
    return format_timeline_tsv({name: sheet.confirmed[name] for name in names})
