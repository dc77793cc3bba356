"""What a question returns."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from clintime.document.note import Event, Note
from clintime.exports.no_text import without_quotations
from clintime.formats.saved_records import has_dates_only
from clintime.problems import InputError
from clintime.queries.times import Unanswerable

if TYPE_CHECKING:
    import pandas as pd

SCHEMA = 1
COLUMNS = ("note", "probability", "event", "event_text", "other", "other_text")
GAP_COLUMNS = ("gap_median", "gap_lower", "gap_upper", "gap_between_modes")


@dataclass(frozen=True, slots=True)
class Gap:
    """Minutes from one event to the other. Nine times in ten the gap lies from `lower` to `upper`."""

    median: int
    lower: int
    upper: int
    between_modes: int


@dataclass(frozen=True, slots=True)
class Answer:
    note: str
    probability: float
    event: Event
    other: Event | None = None
    gap: Gap | None = None

    def to_record(self) -> dict[str, Any]:
        """The JSON object that the command prints."""
        other = (self.other.id, self.other.text) if self.other else (None, None)
        cells = (self.note, round(self.probability, 4), self.event.id, self.event.text, *other)
        gap = {name: getattr(self.gap, name.removeprefix("gap_")) for name in GAP_COLUMNS if self.gap}
        return {"schema": SCHEMA} | dict(zip(COLUMNS, cells, strict=True)) | gap


Ask = Callable[[Note, bool, Counter[str]], Iterable[Answer]]
"""A question. It takes a note, whether every match is wanted, and a counter for what it leaves out."""


@dataclass
class Tally:
    """What became of the notes in one pass."""

    notes: int = 0
    failed: int = 0
    unanswerable: int = 0
    matched: int = 0
    """Notes that have the events in question."""
    answered: int = 0
    """Those of them that passed the threshold."""
    remarks: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Answers:
    """A lazy stream of one `Answer` for each note that has the events in question. Made by a `Query`."""

    _notes: Callable[[], Iterator[Note | InputError]] = field(repr=False)
    _ask: Ask = field(repr=False)
    _asked_about: str
    _threshold: float | None = None
    _every: bool = False
    tally: Tally = field(default_factory=Tally, init=False, repr=False)
    """The counts from the latest pass over the notes."""

    def above(self, probability: float) -> "Answers":
        """Only the answers that are likelier than this."""
        if not 0 <= probability < 1:
            raise InputError("above", f"{probability} is not a probability from 0 to below 1, such as 0.8")
        return replace(self, _threshold=probability)

    def every(self) -> "Answers":
        """An answer for each matching event or pair, in place of one a note."""
        return replace(self, _every=True)

    def __iter__(self) -> Iterator[Answer]:
        yield from self.run(lambda _: None)
        if unasked := self.tally.failed + self.tally.unanswerable:
            message = f"{unasked:,} of {self.tally.notes:,} notes could not be asked: {self._remarks()}"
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
        return pd.DataFrame(rows, columns=[*COLUMNS, *(GAP_COLUMNS if rows and GAP_COLUMNS[0] in rows[0] else ())])

    def run(self, on_failure: Callable[[str], None]) -> Iterator[Answer]:
        """Stream the answers, and give `on_failure` the message of each note that failed. Not public."""
        tally = self.tally
        vars(tally).update(vars(Tally()))  # Reset in place, as this object is frozen.
        for note in self._notes():
            tally.notes += 1
            if isinstance(note, InputError) or note.error:
                tally.failed += 1
                tally.remarks["failed or unreadable note"] += 1
                on_failure(str(note) if isinstance(note, InputError) else _without_a_timeline(note))
                continue
            is_matched = is_answered = False
            try:
                if has_dates_only(note):
                    raise Unanswerable("note with dates only, not asked: save it with `clintime timeline`")
                for answer in self._ask(note, self._every, tally.remarks):
                    is_matched = True
                    if self._threshold is None or answer.probability > self._threshold:
                        is_answered = True
                        yield answer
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
