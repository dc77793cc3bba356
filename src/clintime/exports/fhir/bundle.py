"""One FHIR R4 Bundle of all the notes, written an entry at a time."""

import json
import sqlite3
from base64 import b64encode
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import tzinfo
from typing import IO, Any
from uuid import UUID, uuid5

from clintime.document.note import Note
from clintime.exports.cells import storable
from clintime.exports.fhir.mentions import BASE, Json, NoteContext, resource_of
from clintime.exports.fhir.times import FhirTimes
from clintime.exports.remarks import Remarks, Warn
from clintime.exports.rows import in_text_order

_NAMESPACE = UUID("5d0c6f0e-7b5b-4b57-9a52-0c6c1f3e8a41")
_LONGEST_STRING = 2**18
"""In characters, of up to four bytes each. FHIR's limit is a megabyte."""
_UNDATED = "undated, so its resources have no dates; their extensions hold minutes from the admission"


def write_bundle(notes: Iterable[Note], stream: IO[str], warn: Warn, time_zone: tzinfo | None = None) -> None:
    remarks, has_entries = Remarks(), False
    stream.write('{"resourceType": "Bundle", "type": "collection"')
    for note, key in _with_keys(notes):
        if not note.origin and any(event.start for event in note.events):
            remarks.add(note, _UNDATED)
        for resource in _resources(note, key, time_zone):
            stream.write(",\n" if has_entries else ', "entry": [\n')
            stream.write(json.dumps({"fullUrl": f"urn:uuid:{resource['id']}", "resource": resource}))
            has_entries = True
    stream.write("\n]}\n" if has_entries else "}\n")
    remarks.say(warn)


def _with_keys(notes: Iterable[Note]) -> Iterator[tuple[Note, UUID]]:
    """A key follows from the note alone. A repeated note gets another, since a Bundle's ids must differ."""
    # A database with no name spills to a temporary file, so memory stays flat.
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE notes (key BLOB PRIMARY KEY, times INTEGER) WITHOUT ROWID")
        for note in notes:
            # With no text, the spans tell apart two notes that have one id.
            content = note.text or [mention.span for mention in note.mentions] or ""
            key = uuid5(_NAMESPACE, json.dumps([note.id, content, *filter(None, [note.patient])]))
            (repeats,) = seen.execute("SELECT times FROM notes WHERE key = ?", (key.bytes,)).fetchone() or (0,)
            seen.execute("REPLACE INTO notes VALUES (?, ?)", (key.bytes, repeats + 1))
            yield note, uuid5(key, str(repeats)) if repeats else key


def _resources(note: Note, key: UUID, zone: tzinfo | None) -> Iterator[Json]:
    document = {"reference": f"urn:uuid:{key}", "type": "DocumentReference"}
    patient = _reference("Patient", note.patient) or {"type": "Patient", "display": f"The patient of note {note.id}"}
    context = NoteContext(document, patient, _reference("Encounter", note.encounter), FhirTimes(note, zone), note.text)
    yield _document(note, key, context)
    issues = [("error", "processing", note.error)] if note.error else []
    issues += [("warning", "informational", warning) for warning in note.warnings]
    if issues:
        outcome = {
            "resourceType": "OperationOutcome",
            "id": str(uuid5(key, "outcome")),
            "extension": [{"url": f"{BASE}/StructureDefinition/note", "valueReference": document}],
            "issue": [{"severity": severity, "code": code, "diagnostics": text} for severity, code, text in issues],
        }
        yield _valid(outcome)
    for position, mention in enumerate(in_text_order(note)):
        own_key = uuid5(key, json.dumps([position, mention.id, mention.span]))
        yield _valid(resource_of(mention, str(own_key), context))


def _reference(kind: str, value: str | None) -> Json | None:
    """By the user's own identifier, since the Bundle holds no Patient or Encounter to point to."""
    return (
        {"type": kind, "identifier": {"system": f"{BASE}/{kind.lower()}-id", "value": value}} if _valid(value) else None
    )


def _document(note: Note, key: UUID, context: NoteContext) -> Json:
    fields = {name: getattr(note, name) for name in ("model", "origin", "admitted", "discharged", "written")}
    stated = [{"url": name, "valueString": value} for name, value in fields.items() if _valid(value)]
    document: Json = _valid(
        {
            "resourceType": "DocumentReference",
            "id": str(key),
            "extension": stated and [{"url": f"{BASE}/StructureDefinition/record", "extension": stated}],
            "identifier": _valid(note.id) and [{"system": f"{BASE}/note-id", "value": note.id}],
            "status": "current",
            "subject": context.patient,
            "context": {"encounter": [context.encounter]},
            "content": [{"attachment": {"contentType": "text/plain; charset=utf-8", "language": "en"}}],
        }
    )
    if note.text:
        document["content"][0]["attachment"]["data"] = b64encode(note.text.encode(errors="replace")).decode()
    return document


def _valid(value: Any) -> Any:
    """FHIR has no null, no empty string, list or object, and no control characters."""
    if isinstance(value, str):
        return storable(value[:_LONGEST_STRING]).strip() or None
    if isinstance(value, list):
        return [each for each in map(_valid, value) if each is not None] or None
    if isinstance(value, dict):
        kept = {name: cleaned for name, each in value.items() if (cleaned := _valid(each)) is not None}
        return None if kept.keys() <= {"url"} else kept  # An extension with no value is as empty.
    return value
