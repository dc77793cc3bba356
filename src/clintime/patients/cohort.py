"""`clintime.patients`: one history for each patient, from the timelines of their notes."""

import os
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from clintime.document.note import Note
from clintime.formats.saved_records import checked_record, has_dates_only, read_saved
from clintime.patients.concepts.vocabulary import Vocabulary, load_vocabulary
from clintime.patients.grouping import grouped
from clintime.patients.merging import merge
from clintime.patients.patient import Patient
from clintime.patients.records import is_patient_record
from clintime.patients.stays import is_dated
from clintime.problems import InputError
from clintime.time.minutes import to_datetime

if TYPE_CHECKING:
    import pandas as pd

Timeline = Note | Mapping[str, Any] | str | os.PathLike[str]
NO_PATIENT = "has no patient"
NO_DATE = "has no date"
FAILED = "had failed"
DATES_ONLY = "has dates only, and no timeline"
NO_TEXT = "was saved without its text"
_MOST_NAMED = 10
_BOUNDS = {"": "mode", "_lower": "lower", "_upper": "upper"}


class LeftOut(NamedTuple):
    """A note that was not merged, and why."""

    note: str
    cause: str


class Patients(list[Patient]):
    """In the order of their ids."""

    left_out: tuple[LeftOut, ...] = ()

    def to_frame(self) -> "pd.DataFrame":
        """One row for each episode, with calendar times."""
        import pandas as pd

        own = ("id", "concept", "type", "stated", "open", "encounter")
        times = [(point, suffix, part) for point in ("start", "end") for suffix, part in _BOUNDS.items()]
        rows = [
            (
                patient.patient,
                *(getattr(episode, name) for name in own),
                *(to_datetime(patient.zero + getattr(getattr(episode, point), part)) for point, _, part in times),
                len(episode.mentions),
            )
            for patient in self
            for episode in patient.episodes
        ]
        return pd.DataFrame(
            rows, columns=["patient", *own, *(point + suffix for point, suffix, _ in times), "mentions"]
        )


def patients(results: Timeline | Iterable[Timeline], *, synonyms: str | os.PathLike[str] | None = None) -> Patients:
    """Merge results, records, or the files and folders in which they were saved. They may come in any order.

    A note with no patient or no date is left out, with a `UserWarning`, and named in the result's `left_out`.
    `synonyms` is a CSV of a site's own terms. All is held in memory; the command streams.
    """
    vocabulary = load_vocabulary(Path(synonyms) if synonyms else None)
    groups: dict[str, list[Note]] = defaultdict(list)
    for note in _notes([results] if isinstance(results, Note | Mapping | str | os.PathLike) else results):
        groups[note.patient or ""].append(note)
    left_out: list[LeftOut] = []
    merged = (merge_group(groups[patient], vocabulary, left_out.append) for patient in sorted(groups))
    cohort = Patients(filter(None, merged))
    cohort.left_out = tuple(sorted(left_out))
    if left_out:
        named = "; ".join(f"{note} {cause}" for note, cause in cohort.left_out[:_MOST_NAMED])
        total = sum(map(len, groups.values()))
        warnings.warn(f"{len(left_out):,} of {total:,} notes were left out: {named}", stacklevel=3)
    return cohort


def _notes(results: Iterable[Timeline]) -> Iterator[Note]:
    for number, result in enumerate(results, 1):
        if isinstance(result, Note):
            yield result
        elif isinstance(result, str | os.PathLike):
            if str(result) != "-" and not os.path.exists(result):  # noqa: PTH110 (Path.exists raises on a very long string)
                raise InputError(f"result {number}", "no such file or folder of saved timelines")
            for found in read_saved(Path(result), note_of):
                if isinstance(found, InputError):
                    raise found
                yield found
        else:
            try:
                yield note_of(dict(result) if isinstance(result, Mapping) else result)
            except ValueError as error:
                raise InputError(f"record {number}", str(error)) from None


def note_of(record: Any) -> Note:
    """Raises ValueError with the faulty field."""
    return checked_record(_of_a_note(record))


def _of_a_note(record: Any) -> dict[str, Any]:
    if is_patient_record(record):
        raise ValueError("this is a patient's record; merge the notes' timelines")
    if not isinstance(record, dict) or "schema" not in record:
        raise ValueError("not a clintime record; make the notes' timelines first, with `clintime timeline`")
    return record


def merge_group(notes: Iterable[Note], vocabulary: Vocabulary, leave_out: Callable[[LeftOut], None]) -> Patient | None:
    """`notes` have one patient's id. None if none of them can be merged."""
    usable, unusable = [], []
    for note in notes:
        if cause := _why_unusable(note):
            unusable.append(LeftOut(note.id, cause))
        else:
            usable.append(note)
    for left_out in sorted(unusable):
        leave_out(left_out)
    remarks = [f"note {note} {cause}, and was left out" for note, cause in sorted(unusable)]
    return merge(usable, vocabulary, remarks) if usable else None


def _why_unusable(note: Note) -> str | None:
    if note.error:
        return FAILED
    if not note.patient:
        return NO_PATIENT
    if has_dates_only(note):
        return DATES_ONLY
    if note.events and not note.text:
        return NO_TEXT
    return None if is_dated(note) else NO_DATE


def stream_patients(
    paths: Iterable[Path], vocabulary: Vocabulary, report: Callable[[LeftOut | InputError], None]
) -> Iterator[Patient]:
    """What the command uses. Memory holds one patient's notes, however many patients there are."""
    for group in grouped(_keyed_records(paths, report)):
        if patient := merge_group(_checked(group, report), vocabulary, report):
            yield patient


_Placed = tuple[str, dict[str, Any]]
"""A record with its place in the input. Checking it waits for the merge, since a `Note` is slow to put on disk."""


def _keyed_records(
    paths: Iterable[Path], report: Callable[[LeftOut | InputError], None]
) -> Iterator[tuple[str, _Placed]]:
    for path in paths:
        for number, record in enumerate(read_saved(path, _of_a_note), 1):
            if isinstance(record, InputError):
                report(record)
            elif patient := record.get("patient"):
                yield str(patient), (f"{'standard input' if str(path) == '-' else path}, record {number}", record)
            else:
                report(LeftOut(str(record.get("id")), FAILED if record.get("error") else NO_PATIENT))


def _checked(records: Iterable[_Placed], report: Callable[[InputError], None]) -> Iterator[Note]:
    for place, record in records:
        try:
            yield checked_record(record)
        except ValueError as error:
            report(InputError(place, str(error)))
