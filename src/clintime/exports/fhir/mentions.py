"""The FHIR resource for a mention. What the note does not state as a fact of the patient never looks like one."""

import re
from dataclasses import dataclass

from clintime.document.note import Event, Timex
from clintime.exports.fhir.elements import BASE, Json, codeable, coded, derivation, own_extension
from clintime.exports.fhir.times import FhirTimes
from clintime.exports.rows import findings, is_the_patients

# "The donor had hepatitis C" is someone else's illness, but no family history.
_NOT_A_RELATIVE = re.compile(
    r"\b(?:donor|recipient|friend|(?:room|class|house|flat|cell)mate|co-?worker|colleague|neighbou?r|contact"
    r"|caregiver|carer|teacher)s?\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"[.;!?]\s|\n\s*\n")
_LONGEST_SENTENCE = 300


@dataclass(frozen=True)
class NoteContext:
    """What the resources of one note share. The first three are references."""

    document: Json
    patient: Json
    encounter: Json | None
    times: FhirTimes
    text: str


def resource_of(mention: Timex | Event, key: str, context: NoteContext) -> Json:
    found = findings(mention, context.times.calendar)
    extensions = [derivation(context.document, mention.span), own_extension("mention", found)]
    clinical = _clinical(mention, context) if isinstance(mention, Event) else None
    body = clinical or _basic(mention, found["kind"], context)
    return {"resourceType": body["resourceType"], "id": key, "extension": extensions} | body


def _basic(mention: Timex | Event, kind: str, context: NoteContext) -> Json:
    """No clinical search finds a Basic. One about someone else, or about nobody, does not name the patient."""
    is_about_the_patient = isinstance(mention, Timex) or is_the_patients(mention)
    return {
        "resourceType": "Basic",
        "code": {"coding": [{"system": f"{BASE}/CodeSystem/mention", "code": kind}], "text": mention.text},
        "subject": context.patient if is_about_the_patient else None,
    }


def _clinical(event: Event, context: NoteContext) -> Json | None:
    """None where no clinical resource would say the right thing."""
    is_factual, is_possible = event.modality in (None, "FACTUAL"), event.modality == "POSSIBLE"
    is_negated = event.polarity not in (None, "POS")
    if not is_the_patients(event):
        is_an_illness = event.type == "PROBLEM" and is_factual and not is_negated and not event.allergy
        return _family_history(event, context) if event.subject == "OTHER" and is_an_illness else None
    if event.allergy:
        return _allergy(event, context) if (is_factual or is_possible) and not is_negated else None
    if event.type == "PROBLEM" and (is_factual or is_possible):
        # "Cannot rule out pneumonia" may be marked both negated and possible, and is an open question.
        return _condition(event, "differential" if is_possible else "refuted" if is_negated else "unconfirmed", context)
    # An appendectomy in 1985 was not done in the encounter whose note tells of it.
    encounter = None if context.times.is_history(event) else context.encounter
    shared = {"code": _words(event), "subject": context.patient, "encounter": encounter}
    if event.type in ("TEST", "TREATMENT") and is_factual:
        return shared | {
            "resourceType": "Procedure",
            "status": "not-done" if is_negated else "completed" if context.times.is_over(event) else "unknown",
            "category": {"text": event.type.lower()},
            "performedPeriod": None if is_negated else context.times.period(event),
        }
    if event.is_fact:
        return shared | {
            "resourceType": "Observation",
            "status": "preliminary",
            "effectivePeriod": context.times.period(event),
            "derivedFrom": [context.document],
        }
    return None


def _condition(event: Event, verification: str, context: NoteContext) -> Json:
    condition: Json = {
        "resourceType": "Condition",
        "code": _words(event),
        "subject": context.patient,
        "encounter": context.encounter,
        "verificationStatus": coded("condition-ver-status", verification),
        "evidence": [{"detail": [context.document]}],
    }
    if event.polarity in (None, "POS"):
        condition["onsetDateTime"] = context.times.onset(event)
        if context.times.is_over(event):
            # FHIR allows an abatement only with such a status (its rule con-4).
            condition["clinicalStatus"] = coded("condition-clinical", "inactive")
            condition["abatementDateTime"] = context.times.abatement(event)
    return condition


def _allergy(event: Event, context: NoteContext) -> Json:
    """It has no onset, because the event's times are those of a drug or a food, not of the allergy."""
    return {
        "resourceType": "AllergyIntolerance",
        "code": _words(event),
        "patient": context.patient,
        "encounter": context.encounter,
        "clinicalStatus": coded("allergyintolerance-clinical", "active"),  # FHIR requires one (its rule ait-1).
        "verificationStatus": coded("allergyintolerance-verification", "unconfirmed"),
    }


def _family_history(event: Event, context: NoteContext) -> Json | None:
    if _NOT_A_RELATIVE.search(_sentence_of(event, context.text)):
        return None
    return {
        "resourceType": "FamilyMemberHistory",
        "status": "partial",
        "patient": context.patient,
        # A record says that it is someone else's, not whose. With no text, even the kinship is unknown.
        "relationship": coded("v3-RoleCode", "FAMMEMB") if context.text else coded("v3-NullFlavor", "UNK"),
        "condition": [{"code": _words(event)}],
    }


def _sentence_of(event: Event, text: str) -> str:
    start, end = event.span
    before, after = text[max(start - _LONGEST_SENTENCE, 0) : start], text[end : end + _LONGEST_SENTENCE]
    return f"{_SENTENCE_END.split(before)[-1]} {_SENTENCE_END.split(after)[0]}"


def _words(event: Event) -> Json:
    return codeable(event.text, event.codes)
