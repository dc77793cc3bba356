"""How ATLM and `dlstm` are trained: which notes are held out, and what a step reads."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import torch

from clintime.corpora.splits import held_out
from clintime.document.note import Note
from clintime.neural.batching import sorted_batches
from clintime.neural.checkpoints import checkpoint_path
from clintime.neural.device import Batch, moved
from clintime.neural.progress import CurvePoint
from clintime.neural.training import Objective, Trainer
from clintime.papers.leeuwenberg.regression.params import RegressionParams
from clintime.papers.leeuwenberg.regression.word_table import WordTable
from clintime.problems import InputError

CaseT = TypeVar("CaseT")
_EVENTS_AT_ONCE = 64


def training_and_validation(
    notes: Sequence[Note], development: Sequence[Note], count: int
) -> tuple[list[Note], list[Note]]:
    """Hold out `count` notes: development notes, and then at most a fifth of the training notes if those are few."""
    if not any(event.timing for note in notes for event in note.events):
        raise InputError("training notes", "none has an event with a time label")
    kept = held_out([note.id for note in development], count)
    taken = held_out([note.id for note in notes], min(count - len(kept), len(notes) // 5))
    validation = [note for note in development if note.id in kept] + [note for note in notes if note.id in taken]
    return [note for note in notes if note.id not in taken], validation


@dataclass(frozen=True)
class TrainingPhase(Generic[CaseT]):
    """One phase of training. A case holds an event's words with its label, so that sampling keeps them together."""

    name: str
    network: torch.nn.Module
    collate: Callable[[Sequence[CaseT]], Batch]
    loss: Callable[[Batch], torch.Tensor]
    length: Callable[[CaseT], int]

    def train(
        self,
        training: Sequence[Sequence[CaseT]],
        validation: Sequence[Sequence[CaseT]],
        params: RegressionParams,
        table: WordTable,
        checkpoints: Path | None,
    ) -> list[CurvePoint]:
        """The cases are listed by note. With none to train on, the network stays as it is."""
        limit = params.events_per_note

        def examples(notes: Sequence[Sequence[CaseT]]) -> list[Sequence[CaseT]]:
            return [cases for cases in notes if cases] if limit else [[case] for cases in notes for case in cases]

        def drawn(cases: Sequence[CaseT]) -> Sequence[CaseT]:
            if limit and len(cases) > limit and self.network.training:
                return [cases[place] for place in torch.randperm(len(cases))[:limit].tolist()]
            return cases

        if not any(training):
            return []
        objective: Objective[Sequence[CaseT]] = Objective(
            self.network,
            lambda batch: self.collate([case for cases in batch for case in drawn(cases)]),
            self.loss,
            lambda cases: max(map(self.length, cases)),
        )
        code = sorted(Path(__file__).parents[1].rglob("*.py"))
        checkpoint = checkpoints and checkpoint_path(
            checkpoints, self.network, code, self.name, params, table.digest(), training, validation
        )
        return Trainer(objective, params).fit(examples(training), examples(validation), checkpoint)

    def apply(self, module: Callable[[Batch], torch.Tensor], cases: Sequence[CaseT]) -> torch.Tensor:
        """The module's output for each case, in their order. There must be one at least."""
        batches = sorted_batches([*map(self.length, cases)], _EVENTS_AT_ONCE)
        device = next(self.network.parameters()).device
        self.network.eval()
        with torch.no_grad():
            outputs = [
                module(moved(self.collate([cases[place] for place in batch]), device)).cpu() for batch in batches
            ]
        return torch.cat(outputs)[torch.tensor([place for batch in batches for place in batch]).argsort()]


def end_to_end(curves: Sequence[Sequence[CurvePoint]]) -> Iterator[CurvePoint]:
    """The phases' curves as one, with steps that go on counting."""
    done = 0
    for curve in curves:
        yield from (point._replace(step=done + point.step) for point in curve)
        done += curve[-1].step if curve else 0
