"""A note in, its dates or its timeline out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from clintime.anchoring.dates import Anchorer, Rules, find_dates
from clintime.anchoring.resolver.model import Resolver
from clintime.api.models import find_models
from clintime.api.requests import Request, failed, from_row, id_of
from clintime.api.result import Result
from clintime.expressions.forms import DateOrder
from clintime.formats.model_files import fingerprint, read_description
from clintime.notes.note import Note
from clintime.params.dates import DatesParams
from clintime.problems import InputError
from clintime.timelines.constant import Constant
from clintime.timelines.events import with_events
from clintime.timelines.nearest_date import NearestDate
from clintime.timelines.positions import admission
from clintime.timelines.protocol import TimelineModel
from clintime.timelines.tagger import Tagger

Task = Literal["dates", "timeline"]
Day = str | date | None
_TIMELINE_MODELS: dict[str, type[TimelineModel]] = {Constant.name: Constant, NearestDate.name: NearestDate}


def load(
    model: str | Path | None = None,
    *,
    min_confidence: float | None = None,
    first_hospital_day: Literal[0, 1] = 1,
    first_day_of_life: Literal[0, 1] = 1,
) -> "Pipeline":
    """`model` is a shipped model's name, or a folder that the pipeline wrote."""
    if min_confidence is not None and not 0 <= min_confidence <= 1:
        raise ValueError(f"min_confidence lies between 0 and 1, not at {min_confidence}")
    params = DatesParams(first_hospital_day=first_hospital_day, first_day_of_life=first_day_of_life)
    return Pipeline(find_models(model), params, min_confidence)


class Pipeline:
    """Made by `load`."""

    def __init__(self, folders: Mapping[str, Path], params: DatesParams, min_confidence: float | None) -> None:
        self._folders = folders
        self._params = params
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
        date_order: DateOrder | None = None,
    ) -> Result:
        """Find and resolve the time expressions. Dates given here override the text's."""
        row = {"text": text, "admitted": admitted, "discharged": discharged, "written": written}
        return self._one(row, id, "dates", date_order)

    def timeline(
        self,
        text: str,
        *,
        id: str = "note",
        admitted: Day = None,
        discharged: Day = None,
        written: Day = None,
        date_order: DateOrder | None = None,
        events: Sequence[tuple[int, int] | Mapping[str, Any]] | None = None,
    ) -> Result:
        """The same, and place every event: those whose spans are given, or else those found."""
        row = {"text": text, "admitted": admitted, "discharged": discharged, "written": written, "events": events}
        return self._one(row, id, "timeline", date_order)

    def pipe(
        self, notes: Iterable[str | Mapping[str, Any]], *, task: Task = "timeline", date_order: DateOrder | None = None
    ) -> Iterator[Result]:
        """Stream texts or table rows. A note that fails gives a result with an `error`."""
        _check(task, date_order)
        return self.run(_requests(notes, date_order), task, date_order)

    def run(self, requests: Iterable[Request], task: Task, order: DateOrder | None) -> Iterator[Result]:
        """What the commands use. Not part of the public surface."""
        if task == "timeline":
            _ = self._placer, self._tagger  # A broken model stops the run, where a broken note does not.
        for request in requests:
            try:
                note = request.note if request.note.error else self._process(request, task, order)
            except Exception as error:
                note = failed(
                    request.note.id, f"{request.note.id}: {type(error).__name__}: {error}", request.note.text
                ).note
            yield Result.of(note)

    def _one(self, row: Mapping[str, Any], note_id: str, task: Task, order: DateOrder | None) -> Result:
        _check(task, order)
        try:
            request = from_row(row, note_id, order)
        except ValueError as error:
            raise InputError(note_id, str(error)) from None
        return Result.of(self._process(request, task, order))

    def _process(self, request: Request, task: Task, order: DateOrder | None) -> Note:
        dated = replace(find_dates(request.note, self._params, order, self._anchorer), model=self._dates_name)
        if task == "dates":
            return dated
        events = request.note.events if request.brings_events else self._tagger.predict(dated).events
        note = self._placer.predict(
            self._tagger.describe(with_events(dated, events, may_add=not request.brings_events))
        )
        warnings = note.warnings
        if note.origin and not (note.admitted or note.written):
            stand_in = admission(note).value
            warnings += (f"no admission date was found, so events with no date of their own are placed on {stand_in}",)
        return replace(note, model=self._name, warnings=warnings)

    @cached_property
    def _tagger(self) -> Tagger:
        return Tagger.load(self._folders["tagger"])

    @cached_property
    def _placer(self) -> TimelineModel:
        folder = self._folders["timeline"]
        return _TIMELINE_MODELS[read_description(folder)["model"]].load(folder)

    @cached_property
    def _name(self) -> str:
        return f"{self._placer.name} {fingerprint(*self._folders.values())}"


def _check(task: str, order: str | None) -> None:
    if task not in ("dates", "timeline"):
        raise ValueError(f"task is 'dates' or 'timeline', not {task!r}")
    if order not in (None, "mdy", "dmy"):
        raise ValueError(f"date_order is 'mdy' or 'dmy', not {order!r}")


def _requests(notes: Iterable[str | Mapping[str, Any]], order: DateOrder | None) -> Iterator[Request]:
    for number, note in enumerate(notes, 1):
        row = note if isinstance(note, Mapping) else {"text": note}
        try:
            yield from_row(row, f"note-{number}", order)
        except ValueError as error:
            text = row.get("text")
            yield failed(id_of(row, f"note-{number}"), f"note {number}: {error}", text if isinstance(text, str) else "")
