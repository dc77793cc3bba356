"""Read saved timelines of either kind: those of notes, or those of patients."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clintime.document.note import Event, Note
from clintime.formats.saved_records import checked_record, read_saved
from clintime.patients.patient import Episode, Patient
from clintime.patients.records import from_record, is_patient_record
from clintime.problems import InputError

Timeline = Note | Patient
Timed = Event | Episode
"""What lies on a timeline."""

BOTH_KINDS = "holds both notes' and patients' records; give one kind at a time"


def parse_timeline(record: Any) -> Timeline:
    """Raises ValueError for a faulty field."""
    return from_record(record) if is_patient_record(record) else checked_record(record)


def read_timelines(path: Path) -> Iterator[Timeline | InputError]:
    """A record that cannot be read is yielded as its error, so that the caller may go on."""
    return read_saved(path, parse_timeline)
