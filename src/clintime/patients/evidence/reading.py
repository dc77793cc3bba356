"""Read one note's timeline as claims, sentence by sentence."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace

from clintime.document.layout import Layout
from clintime.document.note import OPERATION, Event, Note, Span, Timex
from clintime.document.tidy import TidyText
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.evidence.claim import Claim, Count, NoteSetting, is_vague
from clintime.patients.evidence.claiming import Passage, claims_of
from clintime.patients.evidence.clauses import Subject, cut_clauses
from clintime.patients.evidence.cues import Cue, find_cues, find_headings
from clintime.patients.evidence.statements import VERBS, read_statements
from clintime.patients.evidence.told_times import ToldTime, is_a_heading, told_times
from clintime.patients.evidence.traits import Nature, Traits, traits_of
from clintime.time.minutes import DAY

_BY_TYPE: dict[str | None, Nature] = {"PROBLEM": "illness", "TEST": "test", "TREATMENT": "treatment", None: "illness"}
# "Stroke service" and "clozapine clinic" tell of no stroke and no drug.
_NAMES_A_SERVICE = re.compile(r" (?:service|clinic|team|unit|ward|nurse|code|pathway|progress|note|consult)\b")
# A line, or in "stopped 20 Aug. Dr Nair started" the part up to a month's full stop, which may end a sentence.
_PART = re.compile(r"\S(?:[^\n.]|(?<!\d [a-z]{3})\.|\.(?! [a-z]))*\.?")
# "Mum stopped it on 10 March" is read together with the sentence before.
_STOP_OR_RESTART = "(?:stopped|discontinued|quit|held|restarted|resumed)"
_OF_THE_LAST_DRUG = re.compile(
    rf"(?:[a-z]+ ){{0,3}}{_STOP_OR_RESTART} (?:taking )?(?:it|them)\b|(?:it|this) was (?:[a-z]+ )?{_STOP_OR_RESTART}\b"
)


@dataclass(slots=True)
class Sentence:
    words: str
    """In lower case, with single spaces."""
    claims: list[Claim]


@dataclass(slots=True)
class Reading:
    note: NoteSetting
    sentences: list[Sentence]
    medicine_list: str
    """The folded text, if it lists all that the patient takes. A drug that it does not name is not being taken."""
    operation_day: int | None
    """The first minute of the day that its opening "POD#2" counts from."""
    postoperative_day: Count | None
    """What that heading says of a note which has no day of its own."""


def read_note(saved: Note, setting: NoteSetting, vocabulary: Vocabulary) -> Reading:
    """The events of `saved` have their concepts."""
    tidy = TidyText(saved)
    note = tidy.note
    lines, spans = _sentences(note.text)
    folded, starts = lines.replace("\n", " "), [start for start, _ in spans[1:]]
    times = told_times(note, lines, setting)
    subjects: dict[int, list[Subject]] = defaultdict(list)
    for (start, end), event in sorted(zip((event.span for event in note.events), saved.events, strict=True), key=_span):
        if not event.concept or event.type == "EVIDENTIAL" or _NAMES_A_SERVICE.match(folded, end):
            continue
        if not (traits := traits_of(vocabulary, event.concept)).is_action:
            number = bisect_right(starts, start)
            subjects[number].append(Subject(start, end, event, traits, _nature(event, traits), spans[number]))
    dates: dict[int, list[ToldTime]] = defaultdict(list)
    for told in sorted(times.values(), key=lambda told: told.start):
        dates[bisect_right(starts, told.start)].append(told)
    lengths: dict[int, list[Timex]] = defaultdict(list)
    for timex in note.timexes:
        if timex.type == "DURATION":
            lengths[bisect_right(starts, timex.span[0])].append(timex)

    headings, saved_spans = find_headings(lines, spans), _as_saved(spans, tidy, saved)
    sentences = [Sentence(" ".join(folded[start:end].split()), []) for start, end in spans]
    for number, own in subjects.items():
        if (cues := find_cues(folded, spans[number])) or dates[number]:
            verbs = [cue for cue in cues if cue.kind in VERBS]
            own = [subject for subject in own if not _is_a_verb(subject, verbs)] if verbs else own
            for subject in own:
                _take_out_the_verb(subject, verbs, folded, vocabulary)
            read_statements(folded, cut_clauses(folded, spans[number], own, cues, dates[number]))
        passage = Passage(setting, folded, saved_spans[number], headings[number], lengths[number], dates[number], times)
        sentences[number].claims = [claim for subject in own for claim in claims_of(subject, passage)]
    medicine_list = folded if "medicines" in headings else ""
    return Reading(setting, sentences, medicine_list, *_opening_count(note, lines, times))


def _is_a_verb(subject: Subject, verbs: list[Cue]) -> bool:
    """A model marks "removed" as an event, but it only tells of another. A diagnosis stays one in its own right."""
    is_inside = any(verb.start <= subject.start and subject.end <= verb.end for verb in verbs)
    return is_inside and subject.traits.kind != "action"


def _take_out_the_verb(subject: Subject, verbs: list[Cue], folded: str, vocabulary: Vocabulary) -> None:
    """A model may mark "clozapine withheld" as one event, which is of the drug."""
    for cue in verbs:
        is_inside = subject.start <= cue.start and cue.end <= subject.end
        if is_inside and folded[cue.start : cue.end] in (subject.event.concept or "").split():
            concept = vocabulary.concept_of(folded[subject.start : cue.start] + folded[cue.end : subject.end])
            if concept and (traits := traits_of(vocabulary, concept)).nature in ("treatment", "illness"):
                subject.event = replace(subject.event, concept=concept, codes=traits.codes)
                subject.traits, subject.nature = traits, traits.nature


def _span(pair: tuple[Span, Event]) -> Span:
    return pair[0]


def _sentences(text: str) -> tuple[str, list[Span]]:
    """The folded text with its own line ends, and its sentences. The tidy text has no wraps, so a line ends one."""
    layout = Layout(text)
    lines = layout.folded.replace("¶", "\n")
    spans: list[Span] = []
    for part in (part for sentence in layout.sentences for part in _PART.finditer(lines, *sentence)):
        start = spans.pop()[0] if spans and _OF_THE_LAST_DRUG.match(part[0]) else part.start()
        spans.append((start, part.start() + len(part[0].rstrip())))
    return lines, spans or [(0, 0)]


def _as_saved(spans: list[Span], tidy: TidyText, saved: Note) -> list[Span]:
    if tidy.note is saved:
        return spans
    marked = replace(tidy.note, timexes=tuple(Timex("", span, "", None) for span in spans), events=())
    return [timex.span for timex in tidy.restored(marked).timexes]


def _nature(event: Event, traits: Traits) -> Nature:
    if traits.nature:
        return traits.nature
    if event.type == "TREATMENT" and (traits.is_operation or (event.duration and event.duration.upper < DAY)):
        return "procedure"
    return _BY_TYPE.get(event.type, "procedure")


def _opening_count(note: Note, lines: str, times: dict[str, ToldTime]) -> tuple[int | None, Count | None]:
    timex = next((timex for timex in note.timexes if (timex.form or "").startswith(OPERATION)), None)
    told = times.get(timex.id) if timex and is_a_heading(timex, lines) else None
    if not told or note.discharged:
        return None, None
    if not note.written:
        return None, told.postoperative
    return told.since.lower if told.since and not told.postoperative and not is_vague(told.since) else None, None
