"""`clintime.patients`: one history for each patient, from the timelines of their notes."""

from collections import defaultdict
from collections.abc import Iterable

from clintime.document.note import Note
from clintime.patients.patient import Encounter, Episode, Mention, Patient, Source
from clintime.time.minutes import format_minutes, midnight


def patients(results: Iterable[Note]) -> list[Patient]:
    groups = defaultdict(list)
    for note in results:
        if note.patient and note.origin and (note.written or note.admitted):
            groups[note.patient].append(note)
    return [_merge(patient, groups[patient]) for patient in sorted(groups)]


def _merge(patient: str, notes: list[Note]) -> Patient:
    notes = sorted(notes, key=lambda note: (note.written or note.admitted, note.id))
    zero = midnight(min(note.zero for note in notes))
    sources = tuple(Source(note.id, note.written or note.admitted or "", note.encounter, note.text) for note in notes)
    encounters = []
    for name in dict.fromkeys(note.encounter for note in notes if note.encounter):
        own = [source for source in sources if source.encounter == name]
        admitted = next((note.admitted for note in notes if note.encounter == name and note.admitted), None)
        ids = tuple(source.id for source in own)
        encounters.append(Encounter(name, admitted or own[0].written, own[-1].written, ids, admitted))
    by_concept = defaultdict(list)
    for note in notes:
        for event in note.events:
            if event.is_fact and event.timing:
                by_concept[getattr(event, "concept", None) or event.text.lower()].append((note, event))
    episodes = []
    for number, (concept, found) in enumerate(by_concept.items(), 1):
        note, event = found[0]
        assert event.timing
        timing = event.timing.shifted(note.zero - zero)
        mentions = tuple(
            Mention(note.id, event.id, event.span, event.text, event.span, "start") for note, event in found
        )
        episodes.append(Episode(f"P{number}", concept, event.type, timing.start, timing.duration, timing.end, mentions))
    return Patient(patient, format_minutes(zero), sources, tuple(encounters), tuple(episodes))
