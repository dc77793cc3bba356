"""What a batch run does to each note, and what it gives back."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from clintime.dates.grammar.forms import DateOrder
from clintime.document.note import Note
from clintime.exports.no_text import without_quotations, without_text, without_words_of
from clintime.formats.files import reading
from clintime.formats.records import to_line
from clintime.inputs.requests import Request
from clintime.model_store.registry import needs_torch
from clintime.pipeline import Pipeline, Task, load


class Finished(NamedTuple):
    """A note's record, with what a run reports of it. Workers make these, so that writing keeps up with them."""

    line: str
    id: str
    error: str | None
    """This and the warnings go to standard error, so they quote nothing from the note."""
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, note: Note, no_text: bool = False) -> Self:
        line = to_line(without_text(note) if no_text else note)
        error = note.error and without_words_of(note.text, note.error)
        return cls(line, note.id, error, tuple(map(without_quotations, note.warnings)))


@dataclass(frozen=True)
class Job:
    task: Task
    order: DateOrder | None
    settings: Mapping[str, Any]
    """The arguments of `load`."""
    pipeline: Pipeline
    """Made once, so that every worker has the same model even if a branch moves. Its weights load on first use."""
    no_text: bool = False
    """Whether the records leave out the note's text."""

    @classmethod
    def of(cls, task: Task, order: DateOrder | None = None, *, no_text: bool = False, **settings: Any) -> Self:
        return cls(task, order, settings, load(**settings), no_text)

    @property
    def needs_torch(self) -> bool:
        return self.task == "timeline" and needs_torch(self.pipeline.folders["timeline"])

    def run(self, requests: Iterable[Request]) -> Iterator[Finished]:
        return (Finished.of(note, self.no_text) for note in self.pipeline.run(requests, self.task, self.order))

    def identity(self) -> str:
        """Differs whenever the same note might get another result: by the settings, the weights or the code."""
        digest = hashlib.sha256(repr((self.task, self.order, self.no_text, sorted(self.settings.items()))).encode())
        folders = [*self.pipeline.folders.values(), *filter(None, [self.settings.get("encoder")])]
        files = [file for folder in folders for file in sorted(Path(folder).rglob("*")) if file.is_file()]
        files += [Path(cues)] if (cues := self.settings.get("cues")) else []
        digest.update(repr(self.pipeline.vocabulary.synonyms).encode())
        for file in [
            *files,
            *sorted(
                code for kind in ("*.py", "*.toml", "*.txt", "*.tsv") for code in Path(__file__).parents[1].rglob(kind)
            ),
        ]:
            with reading(file) as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()
