"""The FHIR resource for a mention. What the note does not state as a fact never looks like one."""

from dataclasses import dataclass
from typing import Any

from clintime.document.note import Event, Timex
from clintime.exports.fhir_times import FhirTimes
from clintime.exports.rows import VERSION, findings, spelled

Json = dict[str, Any]

BASE = f"https://clintime.invalid/fhir/{VERSION}"
"""FHIR wants URLs as the names of extensions and systems. These are names only, under a reserved domain."""
_DERIVATION = "http://hl7.org/fhir/StructureDefinition/derivation-reference"
_HL7_CODES = "http://terminology.hl7.org/CodeSystem"


@dataclass(frozen=True)
class Source:
    """What the resources of one note share."""

    document: Json
    patient: Json
    times: FhirTimes


def resource_of(mention: Timex | Event, key: str, source: Source) -> Json:
    found = findings(mention, source.times.calendar)
    start, end = mention.span
    place = [
        {"url": "reference", "valueReference": source.document},
        {"url": "offset", "valueInteger": start},
        {"url": "length", "valueInteger": end - start},
    ]
    fields = [
        {"url": name, "valueDecimal" if isinstance(value, int | float) else "valueString": spelled(value)}
        for name, value in found.items()
    ]
    body = _clinical(mention, source) if isinstance(mention, Event) else None
    coding = [] if body else [{"system": f"{BASE}/CodeSystem/mention", "code": found["kind"]}]
    return {
        "resourceType": "Basic",
        "id": key,
        "extension": [
            {"url": _DERIVATION, "extension": place},
            {"url": f"{BASE}/StructureDefinition/mention", "extension": fields},
        ],
        "code": {"coding": coding, "text": mention.text if _has_words(mention.text) else "(no text)"},
        "subject": source.patient,
    } | (body or {})


def _has_words(text: str) -> bool:
    return any(character.isprintable() and not character.isspace() for character in text)


def _clinical(event: Event, source: Source) -> Json | None:
    """None where no clinical resource would say the right thing."""
    is_factual, is_negated = event.modality in (None, "FACTUAL"), event.polarity == "NEG"
    if event.type == "PROBLEM" and (is_factual or (event.modality == "POSSIBLE" and not is_negated)):
        return _condition(event, "refuted" if is_negated else "unconfirmed" if is_factual else "differential", source)
    if event.type in ("TEST", "TREATMENT") and is_factual:
        return {
            "resourceType": "Procedure",
            "status": "not-done" if is_negated else "completed" if source.times.is_over(event) else "unknown",
            "category": {"text": event.type.lower()},
            "performedPeriod": None if is_negated else source.times.period(event),
        }
    if is_factual and not is_negated:
        return {
            "resourceType": "Observation",
            "status": "preliminary",
            "effectivePeriod": source.times.period(event),
            "derivedFrom": [source.document],
        }
    return None


def _condition(event: Event, verification: str, source: Source) -> Json:
    condition: Json = {
        "resourceType": "Condition",
        "verificationStatus": _coded("condition-ver-status", verification),
        "evidence": [{"detail": [source.document]}],
    }
    if verification != "refuted":
        condition["onsetDateTime"] = source.times.date_time(event.start)
        if source.times.is_over(event):
            # FHIR allows an abatement only with such a status (con-4).
            condition["clinicalStatus"] = _coded("condition-clinical", "inactive")
            condition["abatementDateTime"] = source.times.date_time(event.end)
    return condition


def _coded(system: str, code: str) -> Json:
    return {"coding": [{"system": f"{_HL7_CODES}/{system}", "code": code}]}
