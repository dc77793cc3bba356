"""Read one note's timeline as claims, sentence by sentence."""

import re
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

from clintime.dates.operations import find_operations
from clintime.document.layout import Layout
from clintime.document.note import OPERATION, Event, Note, Span, Timex
from clintime.document.tidy import TidyText
from clintime.patients.claims import Claim, Passage, Writing, claims_of
from clintime.patients.clauses import Nature, Subject, read_sentence
from clintime.patients.concepts.vocabulary import Vocabulary
from clintime.patients.cues import find_cues, find_headings
from clintime.patients.told_times import ToldTime, told_times
from clintime.time.minutes import DAY

_NATURES: dict[str | None, Nature] = {
    **dict.fromkeys(("drug", "therapy", "device"), "treatment"),
    **dict.fromkeys(("disease", "finding"), "illness"),
    **dict.fromkeys(("procedure", "encounter", "action"), "procedure"),
    "test": "test",
}
_PROCEDURE_NOTE = re.compile(r"\b(?:op|operative|operation|procedure) (?:note|report|record)")
_BY_TYPE: dict[str | None, Nature] = {"PROBLEM": "illness", "TEST": "test", "TREATMENT": "treatment", None: "illness"}


@dataclass(frozen=True, slots=True)
class Sentence:
    words: str
    """In lower case, with single spaces."""
    claims: list[Claim]


@dataclass(frozen=True, slots=True)
class Reading:
    writing: Writing
    sentences: list[Sentence]
    has_medicine_list: bool
    """Whether it lists all that the patient takes, so that a drug which it does not name is not being taken."""
    operation_day: int | None
    """The first minute of the day that its opening "POD#2" counts from."""

    @property
    def claims(self) -> list[Claim]:
        return [claim for sentence in self.sentences for claim in sentence.claims]


def read_note(saved: Note, writing: Writing, vocabulary: Vocabulary) -> Reading:
    """The events of `saved` have their concepts."""
    tidy = TidyText(saved)
    note = tidy.note
    lines, spans = _sentences(note.text)
    folded, starts = lines.replace("\n", " "), [start for start, _ in spans]
    times = told_times(note, folded, writing.setting)

    def sentence_of(offset: int) -> int:
        return max(bisect_right(starts, offset) - 1, 0)

    events: dict[int, list[tuple[Event, Event]]] = defaultdict(list)
    for event, as_saved in sorted(zip(note.events, saved.events, strict=True), key=lambda pair: pair[0].span):
        if _is_worth_keeping(event, vocabulary):
            events[sentence_of(event.span[0])].append((event, as_saved))
    dates: dict[int, list[ToldTime]] = defaultdict(list)
    for told in sorted(times.values(), key=lambda told: told.start):
        dates[sentence_of(told.start)].append(told)
    lengths: dict[int, list[Timex]] = defaultdict(list)
    for timex in note.timexes:
        if timex.type == "DURATION":
            lengths[sentence_of(timex.span[0])].append(timex)

    sentences, headings, saved_spans = [], find_headings(lines, spans), _as_saved(spans, tidy, saved)
    if _PROCEDURE_NOTE.search(folded, *spans[0]) and "procedure" not in headings[:6]:
        headings[1:2] = [heading or "procedure" for heading in headings[1:2]]  # Its first sentence names it.
    for number, span in enumerate(spans):
        claims: list[Claim] = []
        if pairs := events.get(number):
            subjects = [
                Subject(event, _nature(event, vocabulary), bool(kind_of(vocabulary, event.concept or "")))
                for event, _ in pairs
            ]
            read_sentence(folded, span, subjects, list(find_cues(folded, span)), dates[number])
            passage = Passage(
                writing, folded, saved_spans[number], headings[number], lengths[number], dates[number], times
            )
            for subject, (_, as_saved) in zip(subjects, pairs, strict=True):
                claims += claims_of(subject, passage, as_saved, as_saved.concept or "")
        sentences.append(Sentence(" ".join(folded[slice(*span)].split()), claims))
    counts = (times.get(timex.id) for timex in note.timexes if (timex.form or "").startswith(OPERATION))
    since = next((told.since for told in counts if told and told.since and not told.count), None)
    day = since.lower if since and since.width < DAY else None
    return Reading(writing, sentences, "medicines" in headings, day)


def _sentences(text: str) -> tuple[str, list[Span]]:
    """The folded text with its own line ends, and its sentences. The tidy text has no wraps, so a line ends one."""
    layout = Layout(text)
    lines = layout.folded.replace("¶", "\n")
    spans = []
    for start, end in layout.sentences:
        for line in lines[start:end].split("\n"):
            if words := line.strip():
                first = start + line.index(words[0])
                spans.append((first, first + len(words)))
            start += len(line) + 1
    return lines, spans or [(0, 0)]


def _as_saved(spans: list[Span], tidy: TidyText, saved: Note) -> list[Span]:
    if tidy.note is saved:
        return spans
    marked = replace(tidy.note, timexes=tuple(Timex("", span, "", None) for span in spans), events=())
    return [timex.span for timex in tidy.restored(marked).timexes]


def _is_worth_keeping(event: Event, vocabulary: Vocabulary) -> bool:
    """Words such as "showed" and "stopped" only tell of other events. A diagnosis is one in its own right."""
    if not event.concept or event.type == "EVIDENTIAL":
        return False
    action = vocabulary.action(event.concept)
    return not action or action[0] == "diagnosis"


def _nature(event: Event, vocabulary: Vocabulary) -> Nature:
    concept = event.concept or ""
    if nature := _NATURES.get(kind_of(vocabulary, concept)):
        return nature
    if event.type == "TREATMENT" and (names_an_operation(concept) or (event.duration and event.duration.upper < DAY)):
        return "procedure"
    return _BY_TYPE.get(event.type, "procedure")


@lru_cache(maxsize=2**14)
def kind_of(vocabulary: Vocabulary, concept: str) -> str | None:
    return vocabulary.kind(concept)


@lru_cache(maxsize=2**14)
def names_an_operation(concept: str) -> bool:
    """Deliveries too, since postpartum days count from them."""
    return any(found.kind != "procedure" for found in find_operations(Layout(concept)))
