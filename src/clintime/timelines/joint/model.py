"""`joint` finds a note's events and places them, in one pass over its words. This module is that pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from clintime.document.document import Document
from clintime.document.note import Event, Note, Span
from clintime.params.training import DeviceName
from clintime.time.minutes import NOON
from clintime.timelines.events import with_events
from clintime.timelines.joint.decoding.attributes import best_attributes
from clintime.timelines.joint.decoding.day_zero import DayZero
from clintime.timelines.joint.decoding.given import among_found
from clintime.timelines.joint.decoding.life import ended_by_death
from clintime.timelines.joint.decoding.prediction import IntervalPenalty, NoteDecoder, Prediction
from clintime.timelines.joint.decoding.spans import tagged_runs
from clintime.timelines.joint.features import inputs
from clintime.timelines.joint.features.ages import Ages
from clintime.timelines.joint.features.day_zero import CalendarDates, counted_from, has_own_date
from clintime.timelines.joint.features.graph import LAGS, Graph
from clintime.timelines.joint.features.links import LinkFinder
from clintime.timelines.joint.features.tags import ATTRIBUTES
from clintime.timelines.joint.features.words import WORDS_AT_ONCE, Words
from clintime.timelines.joint.runtime import Runtime
from clintime.timelines.joint.stored import description_of, runtime_of

EVENTS_AT_ONCE = 300
"""This keeps memory flat, and time linear, in a note of any length."""
_SCORED_AT_ONCE = 48
"""Each event has a vector for each of its anchors, and those of more events would not fit the processor's cache."""

Vectors = dict[Span, NDArray[np.float32]]


@dataclass(frozen=True)
class Joint:
    name: ClassVar[str] = "joint"

    runtime: Runtime
    without: frozenset[str]
    penalty: IntervalPenalty = field(default_factory=IntervalPenalty)
    facts: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path, encoder: Path | None = None, device: DeviceName = "auto") -> Self:
        """`encoder` is a local copy of the encoder, for a model that only names it."""
        stored = description_of(folder)
        without, penalty = frozenset(stored["network"]["without"]), IntervalPenalty(**stored["penalty"])
        return cls(runtime_of(stored, folder, encoder, device), without, penalty, stored.get("facts", {}))

    @property
    def reads_cues(self) -> bool:
        """Whether the built-in cue rules are among its features, so that they need not be applied after it."""
        return "facts" not in self.without

    def predict(self, note: Note, document: Document) -> Note:
        """Place the note's events, given its resolved time expressions, and fill in the attributes that they lack."""
        return self.placed(*self.decode(note, document), document)

    def find_and_place(self, dated: Note, document: Document) -> Note:
        """`dated` comes from `dates`, so its only events are the operations that serve as anchors."""
        return self.placed(*self.decode(dated, document, finds_events=True), document)

    def described(self, note: Note, document: Document, finds_events: bool) -> Note:
        """The events and their attributes, for another model to place. That model's times are all estimates."""
        words = Words(document)
        note, events, _ = self._events(note, document, words, Ages(note, words.folded), finds_events)
        described = _in_place_of(note.events, events)
        kept = (replace(new, stated=old.stated) for new, old in zip(described, note.events, strict=True))
        return replace(note, events=tuple(kept))

    def decode(self, note: Note, document: Document, finds_events: bool = False) -> tuple[Note, list[Prediction]]:
        """The note with its events, and their times."""
        words = Words(document)
        ages = Ages(note, words.folded)
        note, events, vectors = self._events(note, document, words, ages, finds_events)
        if not events:
            return note, []
        read = replace(note, events=events)
        if day_zero := self._day_zero(note, words, vectors):
            read = counted_from(read, day_zero.day)
            note, ages = replace(note, origin=note.origin and read.origin), ages.from_day_zero(read)
        graph = Graph(inputs.with_ages(read, ages, self.without), words, self.without)
        widening = np.zeros((len(graph.anchors), 2), np.int64)
        if day_zero:
            widening = day_zero.widening(graph, read, bool(note.origin))
        # An undated record counts from noon of day 0, though a year in its text has put that on a guessed calendar.
        zero = read.zero + (NOON if day_zero and not note.origin else 0)
        decoder = NoteDecoder(read, graph, widening, ages.earliest_birth, zero)
        return note, list(self._predictions(graph, inputs.narrative_inputs(graph, read, ages), vectors, decoder))

    def placed(self, note: Note, predictions: Sequence[Prediction], document: Document) -> Note:
        timed = [event for prediction in predictions for event in prediction.placed(self.penalty)]
        return replace(note, events=_in_place_of(note.events, ended_by_death(timed, document.layout.folded)))

    def _events(
        self, note: Note, document: Document, words: Words, ages: Ages, finds_events: bool
    ) -> tuple[Note, tuple[Event, ...], Vectors]:
        """Given events are read among all those found, as in training, so there may be more than the note's."""
        if not len(words) or not (note.events or finds_events):
            return note, (), {}
        found, vectors = self._read(inputs.with_ages(note, ages, self.without), words)
        if finds_events:
            new = [Event(f"E{number}", span, note.text[slice(*span)]) for number, span in enumerate(found)]
            note = with_events(note, new, may_add=True)
        events = note.events if finds_events else among_found(note, found, words)
        return note, self._with_attributes(events, vectors, document) if events else (), vectors

    def _read(self, note: Note, words: Words) -> tuple[list[Span], Vectors]:
        """The one pass over the text: the events found, and a vector for each of them and each given mention."""
        features, given = words.features(note.timexes), [words.spans[0], *(mention.span for mention in note.mentions)]
        covered = words.covering(given)
        found: list[Span] = []
        vectors: Vectors = {}
        for part in words.parts(WORDS_AT_ONCE):
            encoded = self.runtime.encode(words.text, words.spans[part])
            read = self.runtime.run(
                "read", {"vectors": encoded, "words": features[part], "headings": words.headings(part)}
            )
            runs = tagged_runs(np.exp(read["tags"]), words.sentence[part])
            new = [(words.spans[part.start + first][0], words.spans[part.start + last][1]) for first, last in runs]
            here = (part.start <= covered[:, 0]) & (covered[:, 0] < part.stop)
            found += new
            if spans := [given[number] for number in here.nonzero()[0]] + new:
                inside = words.covering(spans).clip(max=part.stop - 1) - part.start
                vectors.update(
                    zip(spans, self.runtime.run("pool", read | {"covered": inside})["mentions"], strict=True)
                )
        return found, vectors

    def _with_attributes(self, events: Sequence[Event], vectors: Vectors, document: Document) -> tuple[Event, ...]:
        """An attribute that an event has already is kept."""
        spans = [event.span for event in events]
        given: inputs.Arrays = {"events": np.stack([vectors[span] for span in spans])}
        if self.reads_cues:
            given["cues"] = inputs.cue_features(spans, document)
        scores = self.runtime.run("describe", given)
        best = {name: [ATTRIBUTES[name][at] for at in own.tolist()] for name, own in best_attributes(scores).items()}
        described = []
        for number, event in enumerate(events):
            new: dict[str, Any] = {name: own[number] for name, own in best.items() if getattr(event, name) is None}
            if new.get("allergy") and (event.subject or new["subject"]) != "PATIENT":
                new["allergy"] = False  # `allergy` is the patient's own, and "her son is allergic to nuts" is not.
            described.append(replace(event, **new))
        return tuple(described)

    def _day_zero(self, note: Note, words: Words, vectors: Vectors) -> DayZero | None:
        if "day_zero" in self.without or has_own_date(note) or not (dates := CalendarDates(note, words, note.origin)):
            return None
        mentions = np.stack([vectors[timex.span] for timex in dates.timexes])
        scores = self.runtime.run("date", {"dates": mentions, "date_features": dates.features()})
        return DayZero.of(dates, np.exp(scores["day_zero"]))

    def _predictions(
        self, graph: Graph, features: inputs.Arrays, vectors: Vectors, decoder: NoteDecoder
    ) -> Iterator[Prediction]:
        mentions = np.stack([vectors[mention.span] for mention in graph.mentions])
        opening = vectors[graph.words.spans[0]][None]
        story = self.runtime.run("narrate", features | {"mentions": mentions, "opening": opening})
        is_patients = np.array([event.subject in (None, "PATIENT") and not event.allergy for event in graph.events])
        finder = None if "links" in self.without else LinkFinder(graph, is_patients)
        for first in range(0, len(graph.events), EVENTS_AT_ONCE):
            run = slice(first, first + EVENTS_AT_ONCE)
            pairs, links = graph.pairs(run), finder.links(run) if finder else None
            scores = self._scored(story, inputs.pair_inputs(graph, pairs))
            if links:
                scores |= self.runtime.run("link", story | inputs.link_inputs(graph, run, links))
            yield decoder.decode(pairs, links, scores)

    def _scored(self, story: inputs.Arrays, pairs: inputs.Arrays) -> inputs.Arrays:
        """A few events at a time, each lot led by the events that its first ones are ordered against."""
        lots = []
        for first in range(0, len(pairs["run"]), _SCORED_AT_ONCE):
            lead = min(first, LAGS)
            lot = {name: rows[first - lead : first + _SCORED_AT_ONCE] for name, rows in pairs.items()}
            lot["earlier"] = np.maximum(lot["earlier"] - (first - lead), -1)
            lots.append({name: rows[lead:] for name, rows in self.runtime.run("score", story | lot).items()})
        return {name: np.concatenate([lot[name] for lot in lots]) for name in lots[0]}


def _in_place_of(own: Sequence[Event], read: Sequence[Event]) -> tuple[Event, ...]:
    """What was made of each of the note's events, under its own span."""
    by_id = {event.id: event for event in read}
    pairs = ((by_id.get(event.id, event), event) for event in own)
    return tuple(new if new.span == old.span else replace(new, span=old.span, text=old.text) for new, old in pairs)
