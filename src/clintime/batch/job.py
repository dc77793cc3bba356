"""What a batch run does to each note, and what it gives back."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

from clintime.dates.grammar.forms import DateOrder
from clintime.document.note import Note
from clintime.formats.files import reading
from clintime.formats.records import to_line
from clintime.inputs.requests import Request
from clintime.pipeline import Pipeline, Task, load


class Finished(NamedTuple):
    """A note's record, with what a run reports of it. Workers make these, so that writing keeps up with them."""

    line: str
    id: str
    error: str | None
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, note: Note) -> Self:
        return cls(to_line(note), note.id, note.error, note.warnings)


@dataclass(frozen=True)
class Job:
    task: Task
    order: DateOrder | None
    settings: Mapping[str, Any]
    """The arguments of `load`."""
    pipeline: Pipeline
    """Made once, so that every worker has the same model even if a branch moves. Its weights load on first use."""

    @classmethod
    def of(cls, task: Task, order: DateOrder | None = None, **settings: Any) -> Self:
        return cls(task, order, settings, load(**settings))

    def run(self, requests: Iterable[Request]) -> Iterator[Finished]:
        return map(Finished.of, self.pipeline.run(requests, self.task, self.order))

    def identity(self) -> str:
        """Differs whenever the same note might get another result: by the settings, the weights or the code."""
        digest = hashlib.sha256(repr((self.task, self.order, sorted(self.settings.items()))).encode())
        folders = [*self.pipeline.folders.values(), *filter(None, [self.settings.get("encoder")])]
        files = [file for folder in folders for file in sorted(Path(folder).rglob("*")) if file.is_file()]
        for file in [*files, *sorted(Path(__file__).parents[1].rglob("*.py"))]:
            with reading(file) as stream:
                digest.update(hashlib.file_digest(stream, "sha256").digest())
        return digest.hexdigest()
