"""ATLM: a start is the date of a chosen anchor plus a shift, and a duration is read from the event's words."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Self

import torch

from clintime.document.document import Document
from clintime.document.note import Note
from clintime.formats.model_files import read_description
from clintime.neural.device import Batch
from clintime.neural.progress import CurvePoint
from clintime.neural.seeding import seed_torch
from clintime.papers.leeuwenberg.atlm.candidates import NearbyDates
from clintime.papers.leeuwenberg.atlm.network import AtlmNetwork
from clintime.papers.leeuwenberg.atlm.params import AtlmParams, AtlmVariant, Loss
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.regression import storage
from clintime.papers.leeuwenberg.regression.fitting import TrainingPhase, end_to_end, training_and_validation
from clintime.papers.leeuwenberg.regression.layers import bounded, durations, triple
from clintime.papers.leeuwenberg.regression.word_table import Rows, WordTable, training_vocabulary
from clintime.params.training import DeviceName
from clintime.problems import InputError
from clintime.time.timing import Timing
from clintime.timelines.events import placed
from clintime.timelines.training import blind


class _Option(NamedTuple):
    anchor: str
    minute: int
    context: Rows


class _Case(NamedTuple):
    """An event. It has two options until the anchor classifier has chosen, or one from the start."""

    words: Rows
    options: tuple[_Option, ...]
    gold: Timing | None

    @property
    def right_is_closer(self) -> bool | None:
        """None where there is nothing to learn: one candidate, or two that are as close."""
        if self.gold is None or len(self.options) < 2:
            return None
        left, right = (abs(option.minute - self.gold.start.mode) for option in self.options)
        return None if left == right else right < left

    @property
    def length(self) -> int:
        return max(len(option.context) for option in self.options)


class Atlm:
    def __init__(self, name: str, params: AtlmParams, embeddings: Embeddings, vocabulary: Sequence[str]) -> None:
        self.name, self.params, self.embeddings, self.vocabulary = name, params, embeddings, vocabulary
        seed_torch(params.seed, "weights")
        self.network = AtlmNetwork(AtlmVariant.named(name).encoder, embeddings.width, len(vocabulary), params)
        self.curve: list[CurvePoint] = []

    @classmethod
    def fit(
        cls,
        notes: Sequence[Note],
        params: AtlmParams,
        name: str,
        embeddings: Embeddings,
        development: Sequence[Note] = (),
        checkpoints: Path | None = None,
    ) -> Self:
        variant = AtlmVariant.named(name)
        if (variant.embeddings == "glove") != (embeddings.kind == "glove"):
            raise InputError(embeddings.folder, f"holds {embeddings.kind} embeddings, which {name} does not read")
        params = params.of(variant)
        notes, validation = training_and_validation(notes, development, params.validation_notes)
        vocabulary = training_vocabulary(notes) if params.tune_glove and variant.embeddings == "glove" else []
        model = cls(name, params, embeddings, vocabulary)
        model._train(notes, validation, checkpoints)
        return model

    def predict(self, note: Note, document: Document | None = None) -> Note:
        """It needs no `document`: the words are those of `note.text`, which its embeddings are cached by."""
        if not note.events:
            return note
        table, scaling = WordTable([note], self.embeddings, self.vocabulary), self.params.scaling
        candidates = NearbyDates(note, table.words(note), self.params.max_context)
        cases = self._anchored(self._cases(note, candidates, table), table)
        shifts = bounded(self._timing(table, ["start"]).apply(self.network.shift, cases), scaling)
        lengths = durations(self._timing(table, ["duration"]).apply(self.network.duration, cases), scaling)
        events = (
            placed(event, case.options[0].anchor, shift.shifted(case.options[0].minute), length)
            for event, case, shift, length in zip(note.events, cases, shifts, lengths, strict=True)
        )
        return replace(note, events=tuple(events))

    def save(self, folder: Path) -> None:
        storage.save(folder, self.name, self.params, self.embeddings, self.vocabulary, self.network)

    @classmethod
    def load(cls, folder: Path, device: DeviceName = "auto") -> Self:
        name = str(read_description(folder).get("model"))
        if not name.startswith("atlm-"):
            raise InputError(folder, f"holds a {name!r} model, where an ATLM is needed")
        model = cls(name, *storage.load_parts(folder, AtlmParams, device))
        storage.load_weights(folder, model.network, device)
        return model

    def _train(self, training: Sequence[Note], validation: Sequence[Note], checkpoints: Path | None) -> None:
        params, table = self.params, WordTable([*training, *validation], self.embeddings, self.vocabulary)

        def labelled(note: Note) -> list[_Case]:
            # An expression can count from an event, and must not get its date from that event's label.
            candidates = NearbyDates(blind(note), table.words(note), params.max_context)
            return [case for case in self._cases(note, candidates, table) if case.gold]

        splits = [[*map(labelled, notes)] for notes in (training, validation)]
        fitted, held = ([[c for c in cases if c.right_is_closer is not None] for cases in split] for split in splits)
        curves = [self._anchoring(table).train(fitted, held, params.in_phase("anchor"), table, checkpoints)]
        # The shift is learned from the predicted anchor, since that is the one it will have to correct.
        fitted, held = ([self._anchored(cases, table) for cases in split] for split in splits)
        for losses in params.phases:
            task = self._timing(table, losses)
            curves.append(task.train(fitted, held, params.in_phase(task.name), table, checkpoints))
        self.curve = list(end_to_end(curves))

    def _cases(self, note: Note, candidates: NearbyDates, table: WordTable) -> list[_Case]:
        words = table.words(note)
        return [
            _Case(
                table.rows(note, words.around(words.covering(event.span), self.params.duration_window)),
                tuple(_Option(one.anchor, one.minute, table.rows(note, one.context)) for one in candidates.of(event)),
                event.timing,
            )
            for event in note.events
        ]

    def _anchored(self, cases: Sequence[_Case], table: WordTable) -> list[_Case]:
        chosen = list(cases)
        if contested := [place for place, case in enumerate(cases) if len(case.options) > 1]:
            logits = self._anchoring(table).apply(self.network.prefers_right, [cases[place] for place in contested])
            for place, logit in zip(contested, logits.tolist(), strict=True):
                chosen[place] = cases[place]._replace(options=(cases[place].options[logit > 0],))
        return chosen

    def _anchoring(self, table: WordTable) -> TrainingPhase[_Case]:
        def collate(cases: Sequence[_Case]) -> Batch:
            contexts = table.batch("anchor", [option.context for case in cases for option in case.options])
            return {**contexts, "right_is_closer": torch.tensor([float(bool(case.right_is_closer)) for case in cases])}

        return TrainingPhase("anchor", self.network, collate, self.network.anchor_loss, lambda case: case.length)

    def _timing(self, table: WordTable, losses: Sequence[Loss]) -> TrainingPhase[_Case]:
        reads_shift, reads_duration = (bool({own, "end"} & set(losses)) for own in ("start", "duration"))

        def collate(cases: Sequence[_Case]) -> Batch:
            gold = [case.gold.shifted(-case.options[0].minute) for case in cases if case.gold]
            return {
                **{loss: torch.tensor([triple(timing[loss]) for timing in gold]).float() for loss in losses},
                **(table.batch("shift", [case.options[0].context for case in cases]) if reads_shift else {}),
                **(table.batch("duration", [case.words for case in cases]) if reads_duration else {}),
            }

        return TrainingPhase(
            "+".join(losses),
            self.network,
            collate,
            lambda batch: self.network.time_loss(batch, losses),
            lambda case: case.length if reads_shift else len(case.words),
        )
