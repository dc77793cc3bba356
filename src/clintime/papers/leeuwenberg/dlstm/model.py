"""The duration baseline: LSTMs over an event's sentence (timeline paper, VII-B). It predicts no start or end."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import torch
from torch import nn

from clintime.document.document import Document
from clintime.document.note import Event, Note
from clintime.formats.model_files import read_description
from clintime.neural.batching import padded
from clintime.neural.device import Batch
from clintime.neural.progress import CurvePoint
from clintime.neural.seeding import seed_torch
from clintime.papers.leeuwenberg.dlstm.params import DlstmParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.regression import storage
from clintime.papers.leeuwenberg.regression.encoders import Lstm
from clintime.papers.leeuwenberg.regression.fitting import TrainingPhase, training_and_validation
from clintime.papers.leeuwenberg.regression.layers import Triple, TripleHead, durations, l1_loss, triple
from clintime.papers.leeuwenberg.regression.word_table import Rows, WordTable, training_vocabulary
from clintime.params.training import DeviceName


class _Case(NamedTuple):
    sentence: Rows
    event: range
    """Its place in the sentence."""
    gold: Triple | None


class DlstmNetwork(nn.Module):
    def __init__(self, inputs: int, words: int, params: DlstmParams) -> None:
        super().__init__()
        self.learned = nn.Embedding(words + 1, params.learned_size)
        nn.init.normal_(self.learned.weight, std=0.1)
        width = inputs + params.learned_size + 2
        self.whole, self.left, self.right = (Lstm(width, params.lstm_size) for _ in range(3))
        self.dropout = nn.Dropout(params.dropout)
        self.head = TripleHead(3 * params.lstm_size + width, params, signed=False)

    def forward(self, batch: Batch) -> torch.Tensor:
        inside = batch["in_event"][..., None].float()
        words = torch.cat([batch["sentence_vectors"], self.learned(batch["sentence_ids"]), inside, 1 - inside], 2)
        encoded = [self.whole(words, batch["sentence_lengths"]), (words * inside).sum(1) / inside.sum(1)]
        for side, lstm in (("left", self.left), ("right", self.right)):
            places = batch[side][..., None].expand(-1, -1, words.shape[2])
            encoded.append(lstm(words.gather(1, places), batch[f"{side}_lengths"]))
        predicted: torch.Tensor = self.head(self.dropout(torch.cat(encoded, 1)))
        return predicted


class Dlstm:
    name: ClassVar[str] = "dlstm"

    def __init__(self, params: DlstmParams, embeddings: Embeddings, vocabulary: Sequence[str]) -> None:
        self.params, self.embeddings, self.vocabulary = params, embeddings, vocabulary
        seed_torch(params.seed, "weights")
        self.network = DlstmNetwork(embeddings.width, len(vocabulary), params)
        self.curve: list[CurvePoint] = []

    @classmethod
    def fit(
        cls,
        notes: Sequence[Note],
        params: DlstmParams,
        embeddings: Embeddings,
        development: Sequence[Note] = (),
        checkpoints: Path | None = None,
    ) -> Self:
        notes, validation = training_and_validation(notes, development, params.validation_notes)
        model = cls(params, embeddings, training_vocabulary(notes))
        table = WordTable([*notes, *validation], embeddings, model.vocabulary)
        fitted, held = (
            [[model._case(note, event, table) for event in note.events if event.duration] for note in split]
            for split in (notes, validation)
        )
        model.curve = model._task(table).train(fitted, held, params, table, checkpoints)
        return model

    def predict(self, note: Note, document: Document | None = None) -> Note:
        """It needs no `document`: the words are those of `note.text`, which its embeddings are cached by."""
        if not note.events:
            return note
        table = WordTable([note], self.embeddings, self.vocabulary)
        predicted = self._task(table).apply(self.network, [self._case(note, event, table) for event in note.events])
        events = zip(note.events, durations(predicted, self.params.scaling), strict=True)
        return replace(note, events=tuple(replace(event.timed(None), duration=length) for event, length in events))

    def save(self, folder: Path) -> None:
        storage.save(folder, self.name, self.params, self.embeddings, self.vocabulary, self.network)

    @classmethod
    def load(cls, folder: Path, device: DeviceName = "auto") -> Self:
        read_description(folder, cls.name)
        model = cls(*storage.load_parts(folder, DlstmParams, device))
        storage.load_weights(folder, model.network, device)
        return model

    def _case(self, note: Note, event: Event, table: WordTable) -> _Case:
        words = table.words(note)
        own = words.covering(event.span)
        read = words.sentence(own)
        if self.params.max_context:
            near = words.around(own, max(self.params.max_context - len(own), 0) // 2)
            read = range(max(read.start, near.start), min(read.stop, near.stop))
        first = own.start - read.start
        gold = triple(event.duration) if event.duration else None
        return _Case(table.rows(note, read), range(first, first + max(len(own), 1)), gold)

    def _task(self, table: WordTable) -> TrainingPhase[_Case]:
        def collate(cases: Sequence[_Case]) -> Batch:
            # Each side is read towards the event and through it, so neither is ever empty.
            sides = {
                "left": [range(case.event.stop) for case in cases],
                "right": [range(case.event.start, len(case.sentence))[::-1] for case in cases],
            }
            return {
                **table.batch("sentence", [case.sentence for case in cases]),
                **{side: padded(runs) for side, runs in sides.items()},
                **{f"{side}_lengths": torch.tensor([*map(len, runs)]) for side, runs in sides.items()},
                "in_event": padded([[place in case.event for place in range(len(case.sentence))] for case in cases]),
                "gold": torch.tensor([case.gold for case in cases if case.gold]).float(),
            }

        def loss(batch: Batch) -> torch.Tensor:
            return l1_loss(self.network(batch), batch["gold"], self.params.scaling)

        return TrainingPhase("duration", self.network, collate, loss, lambda case: len(case.sentence))
