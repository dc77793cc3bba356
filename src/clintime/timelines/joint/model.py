"""`joint` finds a note's events and places them, in one pass over its words. This module runs, stores and loads it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self

import torch

from clintime.document.document import Document
from clintime.document.note import Event, Note, Span
from clintime.formats.model_files import read_arrays, read_description, save_model
from clintime.neural.device import choose_device, moved
from clintime.params.training import DeviceName
from clintime.problems import InputError
from clintime.timelines.events import with_events
from clintime.timelines.joint.decoding.clock import NoteClock
from clintime.timelines.joint.decoding.prediction import IntervalPenalty, Prediction
from clintime.timelines.joint.encoder import JointEncoder
from clintime.timelines.joint.features.given import among_found
from clintime.timelines.joint.features.graph import Graph
from clintime.timelines.joint.features.tags import ATTRIBUTES, tagged_runs
from clintime.timelines.joint.features.tensors import graph_tensors, pair_tensors
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.network import Network

# These two keep memory flat in a note of any length. An ordinary note is far below both.
WORDS_AT_ONCE = 6000
EVENTS_AT_ONCE = 500


@dataclass(frozen=True)
class Joint:
    name: ClassVar[str] = "joint"

    encoder: JointEncoder
    network: Network
    penalty: IntervalPenalty = field(default_factory=IntervalPenalty)
    facts: dict[str, Any] = field(default_factory=dict)

    def predict(self, note: Note, document: Document) -> Note:
        """Place the note's events, given its resolved time expressions, and fill in the attributes that they lack."""
        return self._placed(*self.decode(note, document))

    def find_and_place(self, dated: Note, document: Document) -> Note:
        """`dated` comes from `dates`, so its only events are the operations that serve as anchors."""
        return self._placed(*self.decode(dated, document, finds_events=True))

    @torch.inference_mode()
    def decode(self, note: Note, document: Document, finds_events: bool = False) -> tuple[Note, list[Prediction]]:
        """The note with its events, and their times. Given events are read among all those found, as in training."""
        words = Words(document)
        if not len(words) or not (note.events or finds_events):
            return note, []
        found, vectors = self._read(note, words)
        if finds_events:
            note = with_events(note, [Event("", span, note.text[slice(*span)]) for span in found], may_add=True)
        if not note.events:
            return note, []
        events = note.events if finds_events else among_found(note, found, words)
        graph = Graph(replace(note, events=events), words, self.network.without)
        mentions = torch.stack([vectors[mention.span] for mention in graph.mentions])
        graph.events = self._described(graph.events, mentions[graph.event_mentions])
        return note, list(self._predictions(document, graph, mentions, NoteClock(note, graph.anchors)))

    def _read(self, note: Note, words: Words) -> tuple[list[Span], dict[Span, torch.Tensor]]:
        """The one pass over the text: the events found, and a vector for each of them and each given mention."""
        device, features = self._device, torch.from_numpy(words.features(note.timexes))
        given = [mention.span for mention in note.mentions]
        covered = words.covering(given)
        found: list[Span] = []
        vectors: dict[Span, torch.Tensor] = {}
        for part in words.parts(WORDS_AT_ONCE):
            states = self.network.read(self.encoder.vectors(words, part).to(device), features[part].to(device))
            here = (part.start <= covered[:, 0]) & (covered[:, 0] < part.stop)
            spans = [given[number] for number in here.nonzero()[0]]
            runs = tagged_runs(self.network.tags(states).softmax(-1).cpu().numpy(), words.sentence[part])
            new = [(words.spans[part.start + first][0], words.spans[part.start + last][1]) for first, last in runs]
            found, spans = found + new, spans + new
            inside = torch.from_numpy(words.covering(spans).clip(max=part.stop - 1) - part.start)
            vectors.update(zip(spans, self.network.pool(states, inside.to(device)), strict=True))
        return found, vectors

    def _described(self, events: Sequence[Event], vectors: torch.Tensor) -> list[Event]:
        scores = self.network.attributes(vectors).split([*map(len, ATTRIBUTES.values())], dim=-1)
        best = zip(*(own.argmax(-1).tolist() for own in scores), strict=True)
        described = []
        for event, numbers in zip(events, best, strict=True):
            kind, polarity, modality = (
                getattr(event, name) or values[number]
                for (name, values), number in zip(ATTRIBUTES.items(), numbers, strict=True)
            )
            described.append(replace(event, type=kind, polarity=polarity, modality=modality))
        return described

    def _predictions(
        self, document: Document, graph: Graph, mentions: torch.Tensor, note_clock: NoteClock
    ) -> Iterator[Prediction]:
        events, anchors = self.network.narrate(mentions, moved(graph_tensors(graph), self._device))
        for first in range(0, len(graph.events), EVENTS_AT_ONCE):
            pairs = graph.pairs(slice(first, first + EVENTS_AT_ONCE))
            scores = self.network.score(events[pairs.events], anchors, moved(pair_tensors(graph, pairs), self._device))
            yield Prediction.of(document, graph, pairs, scores, note_clock, "order" not in self.network.without)

    def _placed(self, note: Note, predictions: Sequence[Prediction]) -> Note:
        placed = {event.id: event for prediction in predictions for event in prediction.placed(self.penalty, note.zero)}
        events = (replace(placed.get(event.id, event), span=event.span, text=event.text) for event in note.events)
        return replace(note, events=tuple(events))

    @property
    def _device(self) -> torch.device:
        return self.network.orders.weight.device

    def save(self, folder: Path) -> None:
        content = {
            "encoder": self.encoder.save(folder),
            "network": self.network.layout,
            "prices": self.penalty._asdict(),
            "facts": self.facts,
        }
        arrays = {name: weight.cpu().half().numpy() for name, weight in self.network.state_dict().items()}
        save_model(folder, self.name, content, arrays)

    @classmethod
    def load(cls, folder: Path, encoder: Path | None = None, device: DeviceName = "auto") -> Self:
        """`encoder` is a local copy of the encoder that the model names."""
        stored, place = read_description(folder, cls.name), choose_device(device)
        try:
            # The stored key of the penalty is `prices`.
            network, penalty = Network(**stored["network"]), IntervalPenalty(**stored["prices"])
            network.load_state_dict({name: torch.from_numpy(array) for name, array in read_arrays(folder).items()})
            described = stored["encoder"]
        except (KeyError, TypeError, RuntimeError) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(
                folder, f"the description and the weights are incomplete or do not match ({cause})"
            ) from None
        return cls(
            JointEncoder.load(described, folder, encoder, place), network.to(place).eval(), penalty, stored["facts"]
        )
