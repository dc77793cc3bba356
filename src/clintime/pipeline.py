"""A note in, its dates or its timeline out. `Pipeline._process` is the whole way from the one to the other."""

import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from clintime.dates.counting import FirstDays
from clintime.dates.find import Anchorer, Rules, find_dates
from clintime.dates.grammar.forms import DateOrder
from clintime.dates.resolver.ranker.model import Resolver
from clintime.document.document import Document
from clintime.document.note import Note
from clintime.formats.model_files import fingerprint
from clintime.inputs.given_events import as_given
from clintime.inputs.in_memory import Notes, requests_of
from clintime.inputs.requests import Request, failure, from_row
from clintime.model_store.lookup import find_models
from clintime.model_store.registry import load_placer
from clintime.patients.concepts.vocabulary import Vocabulary, load_vocabulary
from clintime.problems import InputError
from clintime.result import Result
from clintime.threads import one_thread

if TYPE_CHECKING:
    from clintime.params.training import DeviceName
    from clintime.timelines.placer import Placer

Task = Literal["dates", "timeline"]
Day = str | date | None
"""A date, with or without a clock time."""


def load(
    model: str | Path | None = None,
    *,
    min_confidence: float | None = None,
    first_hospital_day: Literal[0, 1] = 1,
    first_day_of_life: Literal[0, 1] = 1,
    encoder: str | Path | None = None,
    device: "DeviceName" = "auto",
    cues: str | Path | None = None,
    synonyms: str | Path | None = None,
) -> "Pipeline":
    """`model` is a shipped model's name, a folder that the pipeline wrote, or a git URL.

    `encoder` is a folder with a copy of the encoder, for a model that was not exported to ONNX with its own.
    `cues` is a file of further cue words for `subject`, `allergy` and doubt.
    `synonyms` is a CSV file of a site's own terms, concepts and codes.
    """
    if device not in ("auto", "cpu", "cuda", "mps"):
        raise ValueError(f"device is 'auto', 'cpu', 'cuda' or 'mps', not {device!r}")
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise ValueError(f"min_confidence lies between 0 and 1, not at {min_confidence}")
    params = FirstDays(first_hospital_day=first_hospital_day, first_day_of_life=first_day_of_life)
    encoder, cues = (Path(path) if path else None for path in (encoder, cues))
    vocabulary = load_vocabulary(Path(synonyms) if synonyms else None)
    return Pipeline(find_models(model), params, min_confidence, encoder, device, cues, vocabulary)


class Pipeline:
    """Made by `load`."""

    def __init__(
        self,
        folders: Mapping[str, Path],
        params: FirstDays,
        min_confidence: float | None,
        encoder: Path | None,
        device: "DeviceName",
        cues: Path | None,
        vocabulary: Vocabulary,
    ) -> None:
        self.folders, self.vocabulary = folders, vocabulary
        self._params, self._encoder, self._device, self._cues = params, encoder, device, cues
        self._anchorer: Anchorer = Rules()
        self._dates_name = Rules.name
        if folder := folders.get("resolver"):
            resolver = Resolver.load(folder)
            self._anchorer = resolver if min_confidence is None else replace(resolver, min_confidence=min_confidence)
            self._dates_name = f"{resolver.name} {fingerprint(folder)}"

    def dates(
        self,
        text: str,
        *,
        id: str = "note",
        admitted: Day = None,
        discharged: Day = None,
        written: Day = None,
        born: Day = None,
        patient: str | int | None = None,
        encounter: str | int | None = None,
        date_order: DateOrder | None = None,
    ) -> Result:
        """Find and resolve the time expressions. Dates given here override the text's."""
        row = {"text": text, "admitted": admitted, "discharged": discharged, "written": written, "born": born}
        return self._one({**row, "patient": patient, "encounter": encounter}, id, "dates", date_order)

    def timeline(
        self,
        text: str,
        *,
        id: str = "note",
        admitted: Day = None,
        discharged: Day = None,
        written: Day = None,
        born: Day = None,
        patient: str | int | None = None,
        encounter: str | int | None = None,
        date_order: DateOrder | None = None,
        events: Sequence[tuple[int, int] | Mapping[str, Any]] | None = None,
    ) -> Result:
        """The same, and place every event: those whose spans are given, or else those found."""
        row = {"text": text, "admitted": admitted, "discharged": discharged, "written": written, "born": born}
        return self._one(
            {**row, "patient": patient, "encounter": encounter, "events": events}, id, "timeline", date_order
        )

    def pipe(self, notes: Notes, *, task: Task = "timeline", date_order: DateOrder | None = None) -> Iterator[Result]:
        """Stream texts, table rows or a data frame. A note that fails gives a result with an `error`."""
        _check(task, date_order)
        return self.run(requests_of(notes, date_order), task, date_order)

    def run(self, requests: Iterable[Request], task: Task, order: DateOrder | None) -> Iterator[Result]:
        """What the commands use. Not part of the public surface."""
        if task == "timeline":
            _ = self._placer  # A broken model stops the run, where a broken note does not.
        for request in requests:
            try:
                note = request.note if request.note.error else self._process(request, task, order)
            except InputError as error:
                note = failure(request.note, error)
            except Exception as error:
                note = failure(request.note, f"{request.note.id}: {_without_its_message(error)}")
            yield Result.of(note)

    def _one(self, row: Mapping[str, Any], note_id: str, task: Task, order: DateOrder | None) -> Result:
        _check(task, order)
        try:
            request = from_row(row, str(note_id), order)
        except ValueError as error:
            raise InputError(note_id, str(error)) from None
        return Result.of(self._process(request, task, order))

    def _process(self, request: Request, task: Task, order: DateOrder | None) -> Note:
        document = Document(request.note)
        note = find_dates(document, self._params, order, self._anchorer, request.table_order)
        note = replace(note, model=self._dates_name)
        if task == "timeline":
            given = document.note.events if request.brings_events else None
            placer = self._placer  # Loaded first, so that the libraries which it brings are limited too.
            with one_thread():
                note = as_given(placer.place(note, document, given), given or ())
            note = self.vocabulary.with_concepts(note)
        return document.restored(note)

    def __getstate__(self) -> dict[str, Any]:
        """ONNX Runtime's sessions cannot be pickled, so a copy in another process loads its own."""
        return {name: value for name, value in vars(self).items() if name != "_placer"}

    @cached_property
    def _placer(self) -> "Placer":
        return load_placer(self.folders, self._encoder, self._device, self._cues)


def _check(task: str, order: str | None) -> None:
    if task not in ("dates", "timeline"):
        raise ValueError(f"task is 'dates' or 'timeline', not {task!r}")
    if order not in (None, "mdy", "dmy"):
        raise ValueError(f"date_order is 'mdy' or 'dmy', not {order!r}")


def _without_its_message(error: Exception) -> str:
    """The message of an unexpected exception may quote the note, and errors go to logs."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"an unexpected {type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}"
