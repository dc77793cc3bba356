"""What a question returns."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self

from clintime.document.note import Note
from clintime.exports.no_text import without_quotations
from clintime.exports.rows import spelled
from clintime.formats.saved_records import has_dates_only
from clintime.inputs.saved_timelines import BOTH_KINDS, Timed, Timeline
from clintime.patients.patient import Patient
from clintime.problems import InputError
from clintime.queries.times import Unanswerable

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
_COLUMNS = ("probability", "event", "event_text", "other", "other_text")
GAP_COLUMNS = ("gap_median", "gap_lower", "gap_upper", "gap_between_modes")
FIRST_COLUMNS = ("start", "start_lower", "start_upper", "start_minutes", "stated")
COUNT_COLUMNS = ("count",)


@dataclass(frozen=True, slots=True)
class Gap:
    """Minutes from one event to the other. Nine times in ten the gap lies from `lower` to `upper`."""

    median: int
    lower: int
    upper: int
    between_modes: int


@dataclass(frozen=True, slots=True)
class Answer:
    """About a note and its events, or about a patient and their episodes; `note` is then None."""

    note: str | None
    probability: float
    event: Timed
    other: Timed | None = None
    gap: Gap | None = None
    patient: str | None = None
    count: int | None = None
    start: datetime | None = None
    """For `first`, with its bounds. None in an undated note, where `event.start` has the minutes."""
    start_lower: datetime | None = None
    start_upper: datetime | None = None
    own_columns: tuple[str, ...] = field(default=(), repr=False)
    """Those that its kind of question adds to a record."""

    @classmethod
    def of(cls, timeline: Timeline, probability: float, event: Timed, other: Timed | None = None, **more: Any) -> Self:
        note = None if isinstance(timeline, Patient) else timeline.id
        return cls(note, probability, event, other, patient=timeline.patient, **more)

    def to_record(self) -> dict[str, Any]:
        """The JSON object that the command prints."""
        whose = {"patient": self.patient} if self.note is None else {"note": self.note}
        other = (self.other.id, self.other.text) if self.other else (None, None)
        cells = (round(self.probability, 4), self.event.id, self.event.text, *other)
        own = {name: self._cell(name) for name in self.own_columns}
        return {"schema": SCHEMA} | whose | dict(zip(_COLUMNS, cells, strict=True)) | own

    def _cell(self, name: str) -> object:
        if name in GAP_COLUMNS:
            return getattr(self.gap, name.removeprefix("gap_"))
        if name == "start_minutes":
            return self.event.start and self.event.start.mode
        return self.event.stated if name == "stated" else spelled(getattr(self, name))


Ask = Callable[[Timeline, bool, Counter[str]], Iterable[Answer]]
"""A question. It takes a timeline, whether every match is wanted, and a counter for what it leaves out."""


@dataclass
class Tally:
    """What became of the notes, or the patients, in one pass."""

    notes: int = 0
    """The timelines that were read, of either kind."""
    failed: int = 0
    unanswerable: int = 0
    matched: int = 0
    """Notes that have the events in question."""
    answered: int = 0
    """Those of them that passed the threshold."""
    remarks: Counter[str] = field(default_factory=Counter)
    of_patients: bool | None = None
    """None until a timeline has been read."""

    @property
    def unit(self) -> str:
        return "patient" if self.of_patients else "note"


@dataclass(frozen=True)
class Answers:
    """A lazy stream of one `Answer` for each note or patient that has the events in question. Made by a `Query`."""

    _timelines: Callable[[], Iterator[Timeline | InputError]] = field(repr=False)
    _ask: Ask = field(repr=False)
    _asked_about: str
    _own_columns: tuple[str, ...] = ()
    _threshold: float | None = None
    _every: bool = False
    tally: Tally = field(default_factory=Tally, init=False, repr=False)
    """The counts from the latest pass over the timelines."""

    @property
    def columns(self) -> tuple[str, ...]:
        """Those of a record. The first is known once a timeline has been read."""
        return (self.tally.unit, *_COLUMNS, *self._own_columns)

    def above(self, probability: float) -> "Answers":
        """Only the answers that are likelier than this."""
        if not 0 <= probability < 1:
            raise InputError("above", f"{probability} is not a probability from 0 to below 1, such as 0.8")
        return replace(self, _threshold=probability)

    def every(self) -> "Answers":
        """An answer for each matching event or pair, in place of one a note or patient."""
        return replace(self, _every=True)

    def __iter__(self) -> Iterator[Answer]:
        yield from self.run(lambda _: None)
        if unasked := self.tally.failed + self.tally.unanswerable:
            message = f"{unasked:,} of {self.tally.notes:,} {self.tally.unit}s could not be asked: {self._remarks()}"
            warnings.warn(message, stacklevel=2)

    def best(self) -> Answer:
        """The likeliest answer, which for one note is its only one. Raises InputError, saying why, if there is none."""
        failures: list[str] = []
        best = max(self.run(failures.append), key=lambda answer: answer.probability, default=None)
        if best is None:
            cause = f"no answer is above {self._threshold}" if self.tally.matched else "no such events"
            raise InputError(self._asked_about, "; ".join(filter(None, [*failures[:1], self._remarks() or cause])))
        return best

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [answer.to_record() for answer in self]
        return pd.DataFrame(rows, columns=list(self.columns))

    def run(self, on_failure: Callable[[str], None]) -> Iterator[Answer]:
        """Stream the answers, and give `on_failure` the message of each note that failed. Not public."""
        tally = self.tally
        vars(tally).update(vars(Tally()))  # Reset in place, as this object is frozen.
        for timeline in self._timelines():
            tally.notes += 1
            if isinstance(timeline, InputError) or (isinstance(timeline, Note) and timeline.error):
                tally.failed += 1
                tally.remarks[f"failed or unreadable {tally.unit}"] += 1
                on_failure(str(timeline) if isinstance(timeline, InputError) else _without_a_timeline(timeline))
                continue
            if tally.of_patients not in (None, isinstance(timeline, Patient)):
                raise InputError("the input", BOTH_KINDS)
            tally.of_patients = isinstance(timeline, Patient)
            is_matched = is_answered = False
            try:
                if isinstance(timeline, Note) and has_dates_only(timeline):
                    raise Unanswerable("note with dates only, not asked: save it with `clintime timeline`")
                for answer in self._ask(timeline, self._every, tally.remarks):
                    is_matched = True
                    if self._threshold is None or answer.probability > self._threshold:
                        is_answered = True
                        yield replace(answer, own_columns=self._own_columns) if self._own_columns else answer
            except Unanswerable as reason:
                tally.unanswerable += 1
                tally.remarks[str(reason)] += 1
            tally.matched += is_matched
            tally.answered += is_answered

    def _remarks(self) -> str:
        return "; ".join(f"{kind} ({count:,})" for kind, count in self.tally.remarks.items())


def _without_a_timeline(note: Note) -> str:
    """The error of a stored record may quote a cell, and this goes to logs."""
    return f"{note.id} has no timeline: {without_quotations(note.error or '')}"
