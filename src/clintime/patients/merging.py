"""Merge one patient's notes into episodes. `merge` is the whole way from the one to the other."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from clintime.document.note import Note
from clintime.formats.records import to_line
from clintime.patients.claims import Claim, Writing
from clintime.patients.clauses import Nature
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.copies import mark_copies
from clintime.patients.kinship import kindred
from clintime.patients.onsets import guess_onsets
from clintime.patients.patient import Encounter, Episode, Mention, Patient, Role, Source
from clintime.patients.postoperative import date_postoperative_days
from clintime.patients.reading import Reading, names_an_operation, read_note
from clintime.patients.stays import find_birth, find_encounters, own_moment
from clintime.patients.threads import Thread, find_threads
from clintime.patients.timing import Limits, Span, time_thread
from clintime.patients.told_times import Setting
from clintime.time.bounded import MIN_DURATION, Bounded
from clintime.time.minutes import DAY, YEAR, format_minutes, midnight
from clintime.time.moment import Moment

_TITLE = 200
_ROLES: dict[str, Role] = {"began": "start", "present": "ongoing", "ended": "end", "absent": "end"}


def merge(notes: Iterable[Note], vocabulary: Vocabulary, warnings: Sequence[str] = ()) -> Patient:
    """`notes` are one patient's, dated and in any order. `warnings` open the patient's own."""
    told = list(warnings)
    ordered = _in_order(notes, told)
    encounters, born = find_encounters(ordered, told), find_birth(ordered, told)
    encounter_of = {note_id: encounter for encounter in encounters for note_id in encounter.notes}
    writings = [_writing(note, number, encounter_of.get(note.id), born) for number, note in enumerate(ordered)]
    readings = [
        read_note(vocabulary.with_concepts(note), writing, vocabulary)
        for note, writing in zip(ordered, writings, strict=True)
    ]
    mark_copies(readings)
    groups = kindred((claim for reading in readings for claim in reading.claims), vocabulary)
    date_postoperative_days(readings, groups, vocabulary)
    guess_onsets(readings, vocabulary)
    zero = min(writing.since for writing in writings)
    stays = _Stays(encounters)
    episodes = [
        _episode(thread, span, zero, stays, vocabulary)
        for claims in groups
        for thread, span in _timed_threads(claims, readings, vocabulary, told)
    ]
    episodes.sort(key=lambda episode: (episode.start.mode, episode.concept))
    sources = (
        Source(note.id, moment.value, writing.encounter, note.text)
        for note, writing in zip(ordered, writings, strict=True)
        if (moment := own_moment(note))
    )
    return Patient(
        ordered[0].patient or "",
        format_minutes(zero),
        tuple(sources),
        tuple(encounters),
        tuple(replace(episode, id=f"P{number}") for number, episode in enumerate(episodes, 1)),
        tuple(dict.fromkeys(told)),
        born,
    )


def _in_order(notes: Iterable[Note], warnings: list[str]) -> list[Note]:
    """A note that was given twice counts once. Different notes with one id are told apart, as `a` and `a~2`."""
    by_id: dict[str, list[Note]] = defaultdict(list)
    for note in notes:
        by_id[note.id].append(note)
    named = []
    for note_id, same in sorted(by_id.items()):
        distinct = {(_minute(note), to_line(note)): note for note in same} if len(same) > 1 else {(0, ""): same[0]}
        first, *others = (distinct[key] for key in sorted(distinct))
        free = (name for number in range(2, len(by_id) + len(same) + 2) if (name := f"{note_id}~{number}") not in by_id)
        named += [first, *(replace(note, id=next(free)) for note in others)]
        if others:
            warnings.append(f"{len(distinct)} different notes have the id {note_id}; the later ones are numbered")
    return sorted(named, key=lambda note: (_minute(note), note.id))


def _minute(note: Note) -> int:
    moment = own_moment(note)
    return moment.point if moment else 0


def _writing(note: Note, number: int, encounter: Encounter | None, born: str | None) -> Writing:
    """A note has the dates of its stay, whichever note gave them, unless it was written before it."""
    today = (own_moment(note) or Moment.of(1900)).bounded()
    admitted, discharged, birth = (
        moment.bounded() if (moment := Moment.parse(time)) else None
        for time in (encounter and encounter.admitted, encounter and encounter.discharged, born)
    )
    if admitted and midnight(admitted.mode) > today.upper:
        admitted = None
    if not note.written and not note.discharged:
        latest = discharged.upper if discharged else today.upper + YEAR
    else:
        latest = midnight(today.mode) + DAY - 1
    is_summary = bool(admitted and discharged and midnight(admitted.mode) < midnight(discharged.mode) <= today.mode)
    if is_summary and discharged and today.lower > discharged.upper and "summary" in note.text[:_TITLE].lower():
        today = discharged  # A summary that was dictated later speaks as of the discharge.
    setting = Setting(today, admitted, discharged, birth.lower if birth else None)
    return Writing(note.id, number, setting, encounter.id if encounter else None, is_summary, note.zero, latest)


def _timed_threads(
    claims: list[Claim], readings: list[Reading], vocabulary: Vocabulary, warnings: list[str]
) -> Iterator[tuple[Thread, Span]]:
    natures: Counter[Nature] = Counter(claim.nature for claim in claims if claim.event.is_fact)
    if not natures:
        return
    nature = max(natures, key=natures.__getitem__)
    omissions = []
    if vocabulary.kind(claims[0].concept) == "drug":
        naming = {claim.writing.number for claim in claims}
        lists = (reading.writing for reading in readings if reading.has_medicine_list)
        omissions = [writing.setting.today.mode for writing in lists if writing.number not in naming]
    last = readings[-1].writing
    limits = Limits(last.setting.born, last.until, omissions)
    for thread in find_threads(claims, nature, vocabulary):
        if thread.is_ruled_out:
            first, denial = thread.claims[0], thread.claims[-1]
            if first.writing is not denial.writing:
                warnings.append(
                    f"{first.concept!r} of note {first.writing.id} is ruled out in note {denial.writing.id}"
                )
        else:
            yield thread, time_thread(thread, nature, limits, warnings)


class _Stays:
    """Finds the encounter that holds a minute."""

    def __init__(self, encounters: Sequence[Encounter]) -> None:
        self._spans = [
            (midnight(start.point), end.day.interval[1], encounter.id)
            for encounter in encounters
            if (start := Moment.parse(encounter.start)) and (end := Moment.parse(encounter.end))
        ]

    def at(self, start: Bounded, claims: Sequence[Claim]) -> str | None:
        """Of encounters that overlap, one whose notes tell of the episode."""
        place = bisect_right(self._spans, start.mode, key=lambda span: span[0])
        holding = [name for first, last, name in self._spans[max(place - 4, 0) : place] if start.mode <= last]
        telling = {claim.writing.encounter for claim in claims}
        return next((name for name in holding if name in telling), None)


def _episode(thread: Thread, span: Span, zero: int, stays: _Stays, vocabulary: Vocabulary) -> Episode:
    facts = [claim for claim in thread.claims if claim.event.is_fact]
    # The name is the most detailed one, so that "pneumonia" and "aspiration pneumonia" both find it.
    counts = Counter(claim.concept for claim in facts)
    concept = max(
        sorted(counts), key=lambda one: (sum(vocabulary.matches(other, one) for other in counts), counts[one])
    )
    types = Counter(claim.event.type for claim in facts)
    mentions: dict[tuple[int, int, str], Mention] = {}
    for claim in thread.claims:
        event, role = claim.event, "copy" if claim.original else _ROLES.get(claim.says, "history")
        mention = Mention(claim.writing.id, event.id, event.span, event.text, claim.sentence, role)
        mentions.setdefault((claim.writing.number, event.span[0], event.id), mention)
    return Episode(
        "",
        concept,
        max(types, key=types.__getitem__),
        span.start.shifted(-zero),
        span.end.minus(span.start).at_least(MIN_DURATION),
        span.end.shifted(-zero),
        tuple(mentions[key] for key in sorted(mentions)),
        span.stated,
        span.open,
        facts[0].nature == "procedure" and names_an_operation(concept),
        stays.at(span.start, thread.claims),
        next((claim.event.codes for claim in facts if claim.concept == concept and claim.event.codes), None)
        or vocabulary.codes(concept),
    )
