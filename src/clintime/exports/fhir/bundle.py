"""One FHIR R4 Bundle of all the notes, written an entry at a time."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import tzinfo
from typing import IO
from uuid import UUID, uuid5

from clintime.document.note import Note
from clintime.exports.fhir import elements
from clintime.exports.fhir.elements import Json, key_of, reference_to, valid
from clintime.exports.fhir.keys import Keys
from clintime.exports.fhir.mentions import NoteContext, resource_of
from clintime.exports.fhir.times import FhirTimes
from clintime.exports.remarks import Remarks, Warn
from clintime.exports.rows import in_text_order

_UNDATED = "undated, so its resources have no dates; their extensions hold minutes from the admission"


def write_bundle(notes: Iterable[Note], stream: IO[str], warn: Warn, time_zone: tzinfo | None = None) -> None:
    remarks = Remarks()
    with closing(Keys()) as keys:
        elements.write_entries((each for note in notes for each in _resources(note, keys, time_zone, remarks)), stream)
    remarks.say(warn)


def _resources(note: Note, keys: Keys, zone: tzinfo | None, remarks: Remarks) -> Iterator[Json]:
    if not note.origin and any(event.start for event in note.events):
        remarks.add(note.id, _UNDATED)
    parties, about = _parties(note)
    yield from (party for party in parties if keys.is_new(UUID(party["id"])))

    # A key follows from the note alone. With no text, the spans tell apart two notes that have one id.
    content = note.text or [mention.span for mention in note.mentions] or ""
    key = keys.unique(key_of(note.id, content, *filter(None, [note.patient])))
    fields = {name: getattr(note, name) for name in ("model", "origin", "admitted", "discharged", "written")}
    yield (document := elements.document_resource(key, note.id, note.text, fields, about))
    if note.error or note.warnings:
        yield elements.outcome_resource(key, "note", reference_to(document), note.error, note.warnings)
    context = NoteContext(
        reference_to(document), about["subject"], about["encounter"], FhirTimes(note, zone), note.text
    )
    for position, mention in enumerate(in_text_order(note)):
        own_key = uuid5(key, json.dumps([position, mention.id, mention.span]))
        yield valid(resource_of(mention, str(own_key), context))


def _parties(note: Note) -> tuple[list[Json], Json]:
    """The Patient and the Encounter that the note was given, and its references to them."""
    parties: list[Json] = []
    about: Json = {"subject": {"type": "Patient", "display": f"The patient of note {note.id}"}, "encounter": None}
    if note.patient and valid(note.patient):
        parties.append(elements.patient_resource(note.patient, note.born))
        about["subject"] = reference_to(parties[-1])
    if valid(note.encounter):
        # One note cannot tell a visit from a stay, or when that ended: the next note may know more.
        key = key_of("encounter", note.patient, note.encounter)
        parties.append(elements.encounter_resource(key, note.encounter, about["subject"], None))
        about["encounter"] = reference_to(parties[-1])
    return parties, about
