"""One annotator's files in a folder. A save is whole, and never lands on top of one that its page has not seen."""

import hashlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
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
from clintime.web.annotation.drafts import draft_sheet, with_suggestions, without_suggestions
from clintime.web.annotation.edits import Edited
from clintime.web.annotation.refusals import EditError

_UNDO_STEPS = 200


class StaleError(Exception):
    """The file has changed since the page read it."""


@dataclass
class _OpenNote:
    sheet: Sheet
    file_hash: str | None
    """Of the file as it was last read or written. None while there is no file."""
    undo: deque[Edited] = field(default_factory=lambda: deque(maxlen=_UNDO_STEPS))
    redo: deque[Edited] = field(default_factory=deque)

    @property
    def revision(self) -> str:
        """A draft has one of its own, since after a restart its number may belong to another note."""
        return self.file_hash or _hash(format_sheet(self.sheet).encode())


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


class Store:
    """Notes go by their number in `notes`, so that no request names a path. `predict` runs once for each."""

    def __init__(
        self, folder: Path, annotator: int, notes: Sequence[Note], predict: Callable[[Note], Note], prefill: bool
    ) -> None:
        self.annotator, self.notes = annotator, notes
        self._folder, self._predict, self._prefill = folder, predict, prefill
        self._open: dict[int, _OpenNote] = {}
        self._threads = RLock()
        self._processes = FileLock(self._path(".lock"))
        for number in range(len(notes)):
            with suppress(InputError, OSError):  # `summary` names a note that cannot be used.
                self._mend_table(number)

    def read(self, number: int) -> tuple[Sheet, str]:
        with self._threads:
            current = self._current(number)
            return current.sheet, current.revision

    def steps(self, number: int) -> tuple[int, int]:
        """How many can be undone, and how many redone."""
        return len(self._open[number].undo), len(self._open[number].redo)

    def progress(self, number: int) -> tuple[int, int] | None:
        """None for a note that has no file yet. Raises InputError for one that cannot be used."""
        path = self._saved_path(number)
        return _progress(path, self.notes[number].id, path.stat().st_ctime_ns, path.stat().st_size) if path else None

    def summary(self, number: int) -> dict[str, object]:
        """A note's line in the folder's list: its progress, or else why it cannot be opened."""
        try:
            return {"id": self.notes[number].id, "progress": self.progress(number), "problem": None}
        except (InputError, OSError) as error:
            return {"id": self.notes[number].id, "progress": None, "problem": str(error)}

    def change(self, number: int, revision: str, edit: Callable[[Sheet], Edited]) -> str | None:
        """Returns the id of the mention that changed, as do `undo` and `redo`."""
        with self._changing(number, revision) as current:
            before, edited = current.sheet, edit(current.sheet)
            self._save(number, current, edited.sheet)
            if edited.sheet != before:
                current.undo.append(replace(edited, sheet=before))
                current.redo.clear()
            return edited.id

    def undo(self, number: int, revision: str) -> str | None:
        with self._changing(number, revision) as current:
            return self._step(number, current, current.undo, current.redo)

    def redo(self, number: int, revision: str) -> str | None:
        with self._changing(number, revision) as current:
            return self._step(number, current, current.redo, current.undo)

    def _step(self, number: int, current: _OpenNote, source: deque[Edited], target: deque[Edited]) -> str | None:
        if not source:
            raise EditError(f"There is nothing to {'undo' if source is current.undo else 'redo'}")
        left = replace(source[-1], sheet=current.sheet)
        self._save(number, current, source[-1].sheet)
        target.append(left)
        return source.pop().id

    @contextmanager
    def _changing(self, number: int, revision: str) -> Iterator[_OpenNote]:
        self._path(".lock").parent.mkdir(exist_ok=True)
        with self._threads, self._processes:
            current = self._current(number)
            if current.revision != revision:
                raise StaleError
            yield current

    def _current(self, number: int) -> _OpenNote:
        """A file that something else has changed is read again, and its undo steps are void."""
        path = self._saved_path(number)
        file_hash = _hash(read_bytes(path)) if path else None
        if number not in self._open or self._open[number].file_hash != file_hash:
            self._open[number] = _OpenNote(self._load(path, self.notes[number]), file_hash)
        return self._open[number]

    def _load(self, path: Path | None, given: Note) -> Sheet:
        """Whether there are suggestions depends on this launch's `prefill`, and not on the launch that saved it."""
        if not path:
            draft = draft_sheet(self.annotator, given, self._predict(given))
            return draft if self._prefill else without_suggestions(draft, (event.id for event in draft.note.events))
        sheet = _read_own_sheet(path, given.id)
        sheet = replace(sheet, annotator=self.annotator, note=replace(sheet.note, meta=given.meta))
        if not self._prefill:
            return without_suggestions(sheet, sheet.suggested)
        if sheet.suggested or sheet.is_finished or sheet.note.text != given.text:
            return sheet
        return with_suggestions(sheet, draft_sheet(self.annotator, given, self._predict(given)))

    def _save(self, number: int, current: _OpenNote, sheet: Sheet) -> None:
        content = format_sheet(sheet)
        write_text(self._sheet_path(number), content)
        current.sheet, current.file_hash = sheet, _hash(content.encode())
        write_text(self._sheet_path(number, "tsv"), _table(sheet))

    def _mend_table(self, number: int) -> None:
        """The TSV is written second, so a crash can leave it one save behind."""
        sheet, table = self._sheet_path(number), self._sheet_path(number, "tsv")
        if sheet.exists() and (not table.exists() or table.stat().st_mtime < sheet.stat().st_mtime):
            with self._processes:
                write_text(table, _table(read_sheet(sheet)))

    def _saved_path(self, number: int) -> Path | None:
        sheet, table = self._sheet_path(number), self._sheet_path(number, "tsv")
        if table.exists() and not sheet.exists():
            raise InputError(table, f"has no {sheet.name} beside it and would be overwritten; use another --annotator")
        return sheet if sheet.exists() else None

    def _sheet_path(self, number: int, suffix: str = "json") -> Path:
        return self._path(f"{sheet_name(self.annotator, self.notes[number].id)}.{suffix}")

    def _path(self, name: str) -> Path:
        path = self._folder / ANNOTATIONS / name
        if not is_inside(path, self._folder):
            raise InputError(path, f"leads out of {self._folder}")
        return path


def _read_own_sheet(path: Path, note_id: str) -> Sheet:
    sheet = read_sheet(path)
    if sheet.note.id != note_id:
        raise InputError(path, f"belongs to the note {sheet.note.id!r}, not to {note_id!r}")
    return sheet


@lru_cache(maxsize=100_000)
def _progress(path: Path, note_id: str, changed_at: int, size: int) -> tuple[int, int]:
    """The last two arguments are only the cache's key, so that a large folder's files are not all read again."""
    return _read_own_sheet(path, note_id).progress


def _table(sheet: Sheet) -> str:
    names = [event.id for event in sheet.note.events if event.id in sheet.confirmed]
    return format_timeline_tsv({name: sheet.confirmed[name] for name in names})
