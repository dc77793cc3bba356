"""The parts of FHIR that the bundles of notes and of patients share."""

import json
import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from typing import IO, Any
from urllib.parse import quote
from uuid import UUID, uuid5

from clintime.document.note import Code, Span
from clintime.exports.cells import storable
from clintime.exports.rows import VERSION, spelled

Json = dict[str, Any]

BASE = f"https://clintime.invalid/fhir/{VERSION}"
"""FHIR wants URLs as the names of extensions and systems. These are names only, under a reserved domain."""
_NAMESPACE = UUID("5d0c6f0e-7b5b-4b57-9a52-0c6c1f3e8a41")
_HL7_EXTENSIONS = "http://hl7.org/fhir/StructureDefinition"
_HL7_CODES = "http://terminology.hl7.org/CodeSystem"
_LONGEST_STRING = 2**18
"""In characters, of up to four bytes each. FHIR's limit is a megabyte."""
_URI = re.compile(r"(?:https?://|urn:)\S+")


def write_entries(resources: Iterable[Json], stream: IO[str]) -> None:
    """One `collection` Bundle, an entry at a time."""
    has_entries = False
    stream.write('{"resourceType": "Bundle", "type": "collection"')
    for resource in resources:
        stream.write(",\n" if has_entries else ', "entry": [\n')
        stream.write(json.dumps({"fullUrl": f"urn:uuid:{resource['id']}", "resource": resource}))
        has_entries = True
    stream.write("\n]}\n" if has_entries else "}\n")


def key_of(*parts: object) -> UUID:
    return uuid5(_NAMESPACE, json.dumps(parts))


def reference_to(resource: Json) -> Json:
    """It repeats the user's own identifier, for readers that do not resolve references."""
    identifier = resource.get("identifier") if resource["resourceType"] in ("Patient", "Encounter") else None
    reference = {"reference": f"urn:uuid:{resource['id']}", "type": resource["resourceType"]}
    return reference | ({"identifier": identifier[0]} if identifier else {})


def identifiers(kind: str, value: str | None) -> list[Json] | None:
    return [{"system": f"{BASE}/{kind}-id", "value": value}] if valid(value) else None


def patient_resource(patient: str, born: str | None) -> Json:
    resource = {"resourceType": "Patient", "id": str(key_of("patient", patient)), "birthDate": born and born[:10]}
    checked: Json = valid(resource | {"identifier": identifiers("patient", patient)})
    return checked


def encounter_resource(key: UUID, given_id: str | None, patient: Json, is_a_stay: bool | None, **more: Any) -> Json:
    """`patient` is a reference. `is_a_stay` is None where that is not known."""
    setting = ("v3-NullFlavor", "UNK") if is_a_stay is None else ("v3-ActCode", "IMP" if is_a_stay else "AMB")
    resource = {"resourceType": "Encounter", "id": str(key), "identifier": identifiers("encounter", given_id)}
    checked: Json = valid(
        resource | {"status": "unknown", "class": coded(*setting)["coding"][0], "subject": patient} | more
    )
    return checked


def document_resource(key: UUID, note: str, text: str, fields: Mapping[str, str | None], about: Json) -> Json:
    """`about` has the references `subject` and `encounter`."""
    stated = [{"url": name, "valueString": value} for name, value in fields.items() if valid(value)]
    document: Json = valid(
        {
            "resourceType": "DocumentReference",
            "id": str(key),
            "extension": stated and [{"url": f"{BASE}/StructureDefinition/record", "extension": stated}],
            "identifier": identifiers("note", note),
            "status": "current",
            "subject": about["subject"],
            "context": {"encounter": [about["encounter"]]},
            "content": [{"attachment": {"contentType": "text/plain; charset=utf-8", "language": "en"}}],
        }
    )
    if text:
        document["content"][0]["attachment"]["data"] = b64encode(text.encode(errors="replace")).decode()
    return document


def outcome_resource(key: UUID, of: str, reference: Json, error: str | None, warnings: Iterable[str]) -> Json:
    """`of` is "note" or "patient"."""
    issues = [("error", "processing", error)] if error else []
    issues += [("warning", "informational", warning) for warning in warnings]
    outcome: Json = valid(
        {
            "resourceType": "OperationOutcome",
            "id": str(uuid5(key, "outcome")),
            "extension": [{"url": f"{BASE}/StructureDefinition/{of}", "valueReference": reference}],
            "issue": [{"severity": severity, "code": code, "diagnostics": text} for severity, code, text in issues],
        }
    )
    return outcome


def derivation(document: Json, span: Span) -> Json:
    """HL7's extension for the place in a document that a resource comes from."""
    place = [
        {"url": "reference", "valueReference": document},
        {"url": "offset", "valueInteger": span[0]},
        {"url": "length", "valueInteger": span[1] - span[0]},
    ]
    return {"url": f"{_HL7_EXTENSIONS}/derivation-reference", "extension": place}


def own_extension(name: str, fields: Mapping[str, object]) -> Json:
    return {"url": f"{BASE}/StructureDefinition/{name}", "extension": [_field(*field) for field in fields.items()]}


def _field(name: str, value: object) -> Json:
    kind = "Boolean" if isinstance(value, bool) else "Decimal" if isinstance(value, int | float) else "String"
    return {"url": name, f"value{kind}": spelled(value)}


def codeable(words: str, codes: Iterable[Code]) -> Json:
    """Some resources require a code, so with no words it says why there is none."""
    coding = [{"system": _system(code.system), "code": code.code} for code in codes]
    if coding or any(character.isprintable() and not character.isspace() for character in words):
        return {"coding": coding, "text": words}
    reason = "unknown" if words else "masked"
    return {"extension": [{"url": f"{_HL7_EXTENSIONS}/data-absent-reason", "valueCode": reason}]}


def _system(name: str) -> str:
    """A site's own name for its codes, such as "local formulary", is no URI."""
    return name if _URI.fullmatch(name) else f"{BASE}/CodeSystem/{quote(name, safe='')}"


def coded(system: str, code: str) -> Json:
    return {"coding": [{"system": f"{_HL7_CODES}/{system}", "code": code}]}


def valid(value: Any) -> Any:
    """FHIR has no null, no empty string, list or object, and no control characters."""
    if isinstance(value, str):
        return storable(value[:_LONGEST_STRING]).strip() or None
    if isinstance(value, list):
        return [each for each in map(valid, value) if each is not None] or None
    if isinstance(value, dict):
        kept = {name: cleaned for name, each in value.items() if (cleaned := valid(each)) is not None}
        return None if kept.keys() <= {"url"} else kept  # An extension with no value is as empty.
    return value
