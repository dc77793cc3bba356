"""One FHIR R4 Bundle of patients: each one's encounters, notes and episodes, which refer to each other."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from datetime import tzinfo
from typing import IO
from uuid import UUID, uuid5

from clintime.exports.episode_rows import findings, notes_of
from clintime.exports.fhir import elements
from clintime.exports.fhir.elements import Json, coded, key_of, reference_to, valid
from clintime.exports.fhir.keys import Keys
from clintime.exports.fhir.times import ZonedCalendar
from clintime.patients.episode_kinds import domain_of, is_ended_by_a_note, is_over, last_heard
from clintime.patients.patient import Encounter, Episode, Patient
from clintime.time.moment import Moment


def write_bundle(patients: Iterable[Patient], stream: IO[str], time_zone: tzinfo | None = None) -> None:
    calendar = ZonedCalendar(time_zone)
    with closing(Keys()) as keys:
        elements.write_entries((each for patient in patients for each in _resources(patient, keys, calendar)), stream)


def _resources(patient: Patient, keys: Keys, calendar: ZonedCalendar) -> Iterator[Json]:
    """Two records of one patient, as from two files, share their Patient and Encounters."""
    person = elements.patient_resource(patient.patient, patient.born)
    subject = reference_to(person)
    encounters = {each.id: _encounter(each, patient, subject, calendar) for each in patient.encounters}
    yield from (party for party in (person, *encounters.values()) if keys.is_new(UUID(party["id"])))
    visits: dict[str | None, Json] = {name: reference_to(encounter) for name, encounter in encounters.items()}

    key, documents = keys.unique(key_of("record", patient.patient)), {}
    for source in patient.sources:
        about = {"subject": subject, "encounter": visits.get(source.encounter)}
        own_key = keys.unique(key_of(source.id, source.text, patient.patient))
        yield (
            document := elements.document_resource(own_key, source.id, source.text, {"written": source.written}, about)
        )
        documents[source.id] = reference_to(document)
    if patient.warnings:
        yield elements.outcome_resource(key, "patient", subject, None, patient.warnings)

    last_minute = last_heard(patient)
    for episode in patient.episodes:
        extensions = [elements.own_extension("episode", findings(episode, patient))]
        extensions += [elements.derivation(documents[mention.note], mention.span) for mention in episode.mentions]
        body = _clinical(
            episode, patient, is_over(episode, last_minute), calendar, visits.get(episode.encounter), documents
        )
        head = {"resourceType": body["resourceType"], "id": str(keys.unique(uuid5(key, _identity(episode))))}
        yield valid(head | {"extension": extensions, "subject": subject} | body)


def _identity(episode: Episode) -> str:
    """By its first mention and not its number, so that a resource keeps its id when later notes are merged in."""
    return ascii([(mention.note, mention.span) for mention in episode.mentions[:1]] or episode.id)


def _encounter(encounter: Encounter, patient: Patient, subject: Json, calendar: ZonedCalendar) -> Json:
    """A stay with no discharge has no end, and an id that was not given is not passed off as the site's."""
    is_finished = bool(encounter.discharged or not encounter.admitted)
    start, end = Moment.parse(encounter.start), Moment.parse(encounter.end) if is_finished else None
    return elements.encounter_resource(
        key_of("encounter", patient.patient, encounter.id),
        encounter.id if encounter.given else None,
        subject,
        bool(encounter.admitted),
        status="finished" if is_finished else "unknown",
        period=calendar.period(start, end),
    )


def _clinical(
    episode: Episode,
    patient: Patient,
    is_over: bool,
    calendar: ZonedCalendar,
    encounter: Json | None,
    documents: Mapping[str, Json],
) -> Json:
    domain, code = domain_of(episode, patient), elements.codeable(episode.concept, episode.codes)
    sources = [documents[note] for note in notes_of(episode)]
    start = calendar.bounded(episode.start.shifted(patient.zero), episode.stated)
    end = calendar.bounded(episode.end.shifted(patient.zero), is_ended_by_a_note(episode)) if is_over else None
    if domain == "condition":
        status = "resolved" if is_over and is_ended_by_a_note(episode) else "inactive" if is_over else "active"
        return {
            "resourceType": "Condition",
            "code": code,
            "encounter": encounter,
            "clinicalStatus": coded("condition-clinical", status) if is_over or episode.open else None,
            "verificationStatus": coded("condition-ver-status", "unconfirmed"),
            "onsetDateTime": start and calendar.spelled(start),
            "abatementDateTime": end and calendar.spelled(end),
            "evidence": [{"detail": sources}],
        }
    period = calendar.period(start, end)
    if domain == "drug":
        return {
            "resourceType": "MedicationStatement",
            "status": "active" if episode.open else "completed" if is_over else "unknown",
            "medicationCodeableConcept": code,
            "context": encounter,
            "effectivePeriod": period,
            "derivedFrom": sources,
        }
    shared = {"code": code, "encounter": encounter}
    if domain == "other":
        return shared | {
            "resourceType": "Observation",
            "status": "preliminary",
            "effectivePeriod": period,
            "derivedFrom": sources,
        }
    return shared | {
        "resourceType": "Procedure",
        "status": "completed" if is_over else "unknown",
        "category": {"text": "test" if domain == "test" else "treatment"},
        "performedPeriod": period,
        "report": sources,
    }
