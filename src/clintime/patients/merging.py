"""Merge one patient's notes into episodes. `merge` is the whole way from the one to the other."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from clintime.document.note import Note
from clintime.formats.records import to_line
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.episodes.chaining import find_chains
from clintime.patients.episodes.copies import mark_copies
from clintime.patients.episodes.onsets import guess_onsets
from clintime.patients.episodes.postoperative import date_postoperative_days, days_of_notes, written_on
from clintime.patients.episodes.related import related_claims
from clintime.patients.episodes.timing import TimedChain, time_chain
from clintime.patients.evidence.claim import Claim
from clintime.patients.evidence.reading import Reading, read_note
from clintime.patients.patient import Episode, Mention, Patient, Role, Source
from clintime.patients.stays import Stays, find_birth, own_moment
from clintime.time.bounded import MIN_DURATION, Bounded
from clintime.time.minutes import DAY, format_minutes

_ROLES: dict[str, Role] = {"began": "start", "present": "ongoing", "ended": "end", "absent": "end", "not found": "end"}
_TYPES: dict[str | None, str] = {"disease": "PROBLEM", "drug": "TREATMENT"}
_NEAREST_LISTS = 4
"""How many lists of medicines are searched before a drug's first mention, and after its last."""


def merge(notes: Iterable[Note], vocabulary: Vocabulary, remarks: Sequence[str] = ()) -> Patient:
    """`notes` are one patient's, dated and in any order. `remarks` open the patient's warnings."""
    warnings = list(remarks)
    ordered = _in_order(notes, warnings)
    born = find_birth(ordered, warnings)
    stays, readings = _read(ordered, born, vocabulary)
    if days := days_of_notes(readings, vocabulary):
        ordered = sorted(
            (written_on(one, days[one.id]) if one.id in days else one for one in ordered), key=_place_in_time
        )
        stays, readings = _read(ordered, born, vocabulary)
    warnings += stays.warnings
    mark_copies(readings)
    claims = [claim for reading in readings for sentence in reading.sentences for claim in sentence.claims]
    groups = related_claims(claims, vocabulary)
    date_postoperative_days(readings, groups, vocabulary)
    guess_onsets(readings)
    lists, last_note = [reading for reading in readings if reading.medicine_list], readings[-1].note.until
    timed = [one for group in groups for one in _timed_chains(group, lists, last_note, vocabulary, warnings)]
    timed = sorted(_until_death(timed, last_note), key=lambda one: one.start.mode)

    zero = min(reading.note.since for reading in readings)
    episodes = [_episode(f"P{number}", one, zero, stays, vocabulary) for number, one in enumerate(timed, 1)]
    for episode, one in zip(episodes, timed, strict=True):
        for believed, doubted, about in one.conflicts:
            name = f"{episode.id} {episode.concept!r}"
            warnings.append(f"notes {believed} and {doubted} disagree on {about.format(name)}")
    sources = (
        Source(note.id, own_moment(note).value, reading.note.encounter, note.text)
        for note, reading in zip(ordered, readings, strict=True)
    )
    return Patient(
        ordered[0].patient or "",
        format_minutes(zero),
        tuple(sources),
        stays.encounters,
        tuple(episodes),
        tuple(warnings),
        born,
    )


def _read(notes: list[Note], born: str | None, vocabulary: Vocabulary) -> tuple[Stays, list[Reading]]:
    stays = Stays(notes)
    settings = (stays.setting_of(note, number, born) for number, note in enumerate(notes))
    pairs = zip(map(vocabulary.with_concepts, notes), settings, strict=True)
    return stays, [read_note(note, setting, vocabulary) for note, setting in pairs]


def _in_order(notes: Iterable[Note], warnings: list[str]) -> list[Note]:
    """A note that was given twice counts once. Different notes with one id are told apart, as `a` and `a~2`."""
    by_id: dict[str, list[Note]] = defaultdict(list)
    for note in notes:
        by_id[note.id].append(note)
    named = []
    for note_id, same in sorted(by_id.items()):
        if len(same) > 1:
            distinct = {(own_moment(note).point, to_line(note)): note for note in same}
            same = [distinct[key] for key in sorted(distinct)]
        free = (name for number in range(2, len(by_id) + len(same) + 2) if (name := f"{note_id}~{number}") not in by_id)
        named += [same[0], *(replace(note, id=next(free)) for note in same[1:])]
        if len(same) > 1:
            warnings.append(f"{len(same)} different notes have the id {note_id}; the later ones are numbered")
    return sorted(named, key=_place_in_time)


def _place_in_time(note: Note) -> tuple[int, bool, str]:
    """Of two notes of one day with no clock time, the one that knows of the discharge is the later."""
    return own_moment(note).point, note.discharged is not None, note.id


def _timed_chains(
    claims: list[Claim], lists: list[Reading], last_note: int, vocabulary: Vocabulary, warnings: list[str]
) -> Iterator[TimedChain]:
    natures = [claim.nature for claim in claims if claim.is_fact]
    nature = natures[0] if len(set(natures)) == 1 else Counter(natures).most_common(1)[0][0]
    omissions = _omissions(claims, lists) if claims[0].traits.kind == "drug" else []
    for chain in find_chains(claims, nature, vocabulary):
        if not (denial := chain.ruled_out_by):
            yield time_chain(chain, omissions, last_note)
        elif (first := chain.claims[0]).note is not denial.note:
            warnings.append(f"{first.concept!r} of note {first.note.id} is ruled out in note {denial.note.id}")


def _omissions(claims: list[Claim], lists: list[Reading]) -> list[int]:
    """When the full lists of medicines were written that lack the drug, even among the words that no model marked."""
    naming = {claim.note for claim in claims}
    words = {claims[0].concept, claims[0].event.text.lower(), claims[-1].event.text.lower()}
    first, last = (bisect_left(lists, claim.note.number, key=_number) for claim in (claims[0], claims[-1]))
    return [
        reading.note.today.mode
        for reading in lists[max(first - _NEAREST_LISTS, 0) : last + _NEAREST_LISTS]
        if reading.note not in naming and not any(word in reading.medicine_list for word in words)
    ]


def _number(reading: Reading) -> int:
    return reading.note.number


def _until_death(timed: list[TimedChain], last_note: int) -> list[TimedChain]:
    """A death is believed only if no note follows it by long, since it may be a relative's that was misread."""
    deaths = (one.start for one in timed if "death" in one.chain.concepts and one.start.width <= 2 * DAY)
    death = next((start for start in deaths if last_note - start.upper <= 30 * DAY), None)
    return [one.until(death) for one in timed] if death else timed


def _episode(name: str, timed: TimedChain, zero: int, stays: Stays, vocabulary: Vocabulary) -> Episode:
    chain, start, end = timed.chain, timed.start, timed.end
    facts = [claim for claim in chain.claims if claim.is_fact]
    named = facts[0] if len(chain.concepts) == 1 else _best_named(facts, vocabulary)
    types = [claim.event.type for claim in facts]
    mentions: dict[tuple[int, int, str], Mention] = {}
    for claim in chain.claims:
        event, role = claim.event, "copy" if claim.original else _ROLES.get(claim.says, "history")
        key = (claim.note.number, event.span[0], event.id)
        if key not in mentions:
            mentions[key] = Mention(claim.note.id, event.id, event.span, event.text, claim.sentence, role)
    lengths = (end.mode - start.mode, end.lower - start.upper, end.upper - start.lower)
    return Episode(
        name,
        named.concept,
        _TYPES.get(named.traits.kind) or max(dict.fromkeys(types), key=types.count),
        start.shifted(-zero),
        Bounded(*(max(length, MIN_DURATION) for length in lengths)),
        end.shifted(-zero),
        tuple(mentions[key] for key in sorted(mentions)),
        timed.is_stated,
        timed.is_open,
        chain.nature == "procedure" and named.traits.is_operation,
        stays.holding(start.mode, facts),
        named.event.codes if named.concept == named.event.concept else named.traits.codes,
    )


def _best_named(facts: list[Claim], vocabulary: Vocabulary) -> Claim:
    """The most detailed name, so that "pneumonia" and "aspiration pneumonia" both find it. Then the commonest."""
    counts = Counter(claim.concept for claim in facts)
    best = max(counts, key=lambda one: (sum(vocabulary.matches(other, one) for other in counts), counts[one]))
    return next(claim for claim in facts if claim.concept == best)
