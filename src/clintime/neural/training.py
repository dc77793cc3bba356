"""The training loop that every neural model uses."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch

from clintime.neural.batching import shuffled_batches, sorted_batches
from clintime.neural.checkpoints import Tensors, prefixed, read_tensors, under, write_tensors
from clintime.neural.device import Batch, autocast, choose_device, half_precision, moved
from clintime.neural.progress import CurvePoint, progress_bar
from clintime.neural.seeding import generator, seed_torch
from clintime.params.training import TrainingParams
from clintime.problems import InputError

ExampleT = TypeVar("ExampleT")
_WARM_UP_SHARE = 0.1


@dataclass(frozen=True)
class Objective(Generic[ExampleT]):
    """All that the loop needs to know of a model."""

    model: torch.nn.Module
    collate: Callable[[Sequence[ExampleT]], Batch]
    """Makes CPU tensors; the loop moves them."""
    loss: Callable[[Batch], torch.Tensor]
    """The mean over the batch's examples."""
    length: Callable[[ExampleT], int]
    pretrained: tuple[torch.nn.Module, float] | None = None
    """A part of the model that learns more slowly, and its share of the learning rate."""


def rate_at(step: int, steps: int, params: TrainingParams) -> float:
    """Steps count from 1."""
    if params.schedule == "constant":
        return params.learning_rate
    warm_up = math.ceil(steps * _WARM_UP_SHARE)
    return params.learning_rate * min(step / warm_up, (steps - step + 1) / (steps - warm_up + 1))


class Trainer(Generic[ExampleT]):
    def __init__(self, objective: Objective[ExampleT], params: TrainingParams, device: torch.device | None = None):
        self.objective, self.params = objective, params
        self.device = device or choose_device(params.device)
        self.model = objective.model.to(self.device)
        self.curve: list[CurvePoint] = []
        self._weights = [weight for weight in self.model.parameters() if weight.requires_grad]
        is_fusable = self.device.type in ("cpu", "cuda")
        self._optimizer = torch.optim.AdamW(
            self._groups(), params.learning_rate, weight_decay=params.weight_decay, fused=is_fusable
        )
        self._half = half_precision(self.device, params.mixed_precision)
        self._scaler = torch.amp.GradScaler(enabled=self._half == torch.float16)
        self._best: Tensors = {}

    def fit(
        self, examples: Sequence[ExampleT], validation: Sequence[ExampleT], checkpoint: Path | None = None
    ) -> list[CurvePoint]:
        """Train the model in place, going on from `checkpoint` if that file exists."""
        if not examples:
            raise ValueError("there are no training examples")
        params = self.params
        per_epoch = math.ceil(len(examples) / params.batch_size)
        steps = min(per_epoch * params.epochs, params.max_steps or per_epoch * params.epochs)
        with progress_bar() as progress:
            if checkpoint and checkpoint.is_file():
                self._restore(checkpoint)
                progress.console.print(f"resuming after step {self.curve[-1].step} from {checkpoint}")
            done = self.curve[-1].step if self.curve else 0
            bar = progress.add_task(f"training on {self.device}", total=steps, completed=done)
            losses = []
            for step, batch in enumerate(islice(self._batches(examples), done, steps), done + 1):
                if self._out_of_patience():
                    break
                seed_torch(params.seed, "step", step)
                losses.append(self.step(batch, rate_at(step, steps, params)))
                progress.advance(bar)
                if step % (params.evaluate_every or per_epoch) == 0 or step == steps:
                    point = CurvePoint(step, torch.stack(losses).mean().item(), self.mean_loss(validation))
                    self._record(point, checkpoint)
                    progress.console.print(_described(point, steps))
                    losses = []
        if self._best:
            self.model.load_state_dict(self._best)
        self.model.eval()
        return self.curve

    def step(self, examples: Sequence[ExampleT], rate: float) -> torch.Tensor:
        """One update. The loss stays on the device, so that a GPU is not made to wait."""
        self.model.train()
        for group in self._optimizer.param_groups:
            group["lr"] = rate * group["share"]
        self._optimizer.zero_grad()
        loss = self._loss(examples)
        torch.autograd.backward(self._scaler.scale(loss))
        if self.params.max_gradient_norm:
            self._scaler.unscale_(self._optimizer)
            torch.nn.utils.clip_grad_norm_(self._weights, self.params.max_gradient_norm)
        self._scaler.step(self._optimizer)
        self._scaler.update()
        return loss.detach()

    @torch.no_grad()
    def mean_loss(self, examples: Sequence[ExampleT]) -> float | None:
        self.model.eval()
        batches = sorted_batches([*map(self.objective.length, examples)], self.params.batch_size)
        total = sum(self._loss([examples[place] for place in batch]).item() * len(batch) for batch in batches)
        return total / len(examples) if examples else None

    def _groups(self) -> list[dict[str, Any]]:
        part, share = self.objective.pretrained or (torch.nn.Module(), 1.0)
        slow = set(part.parameters())
        return [
            {"params": [weight for weight in self._weights if weight not in slow], "share": 1.0},
            {"params": [weight for weight in self._weights if weight in slow], "share": share},
        ]

    def _loss(self, examples: Sequence[ExampleT]) -> torch.Tensor:
        with autocast(self._half):
            return self.objective.loss(moved(self.objective.collate(examples), self.device))

    def _batches(self, examples: Sequence[ExampleT]) -> Iterator[list[ExampleT]]:
        lengths = [*map(self.objective.length, examples)]
        for epoch in count():
            chance = generator(self.params.seed, "epoch", epoch)
            for batch in shuffled_batches(lengths, self.params.batch_size, self.params.sort_by_length, chance):
                yield [examples[place] for place in batch]

    def _points_since_best(self) -> int | None:
        """None where early stopping is off, or has nothing to go by."""
        losses = [point.validation_loss for point in self.curve if point.validation_loss is not None]
        return len(losses) - 1 - losses.index(min(losses)) if losses and self.params.patience else None

    def _out_of_patience(self) -> bool:
        since = self._points_since_best()
        return since is not None and since == self.params.patience

    def _record(self, point: CurvePoint, checkpoint: Path | None) -> None:
        if not math.isfinite(point.train_loss):
            raise InputError("learning_rate", f"the loss is {point.train_loss} by step {point.step}; try a lower rate")
        self.curve.append(point)
        if self._points_since_best() == 0:
            self._best = {name: tensor.to("cpu", copy=True) for name, tensor in self.model.state_dict().items()}
        if checkpoint:
            tensors = prefixed("model", self.model.state_dict()) | prefixed("best", self._best)
            for place, moments in self._optimizer.state_dict()["state"].items():
                tensors |= prefixed(f"optimizer {place}", moments)
            write_tensors(checkpoint, tensors, {"curve": self.curve, "scaler": self._scaler.state_dict()})

    def _restore(self, checkpoint: Path) -> None:
        tensors, facts = read_tensors(checkpoint)
        self.model.load_state_dict(under("model", tensors))
        self._best = under("best", tensors)
        moments = {
            place: found for place in range(len(self._weights)) if (found := under(f"optimizer {place}", tensors))
        }
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": moments})
        if facts["scaler"]:
            self._scaler.load_state_dict(facts["scaler"])
        self.curve = [CurvePoint(*point) for point in facts["curve"]]


def _described(point: CurvePoint, steps: int) -> str:
    validation = "" if point.validation_loss is None else f", validation loss {point.validation_loss:.4f}"
    return f"step {point.step}/{steps}: training loss {point.train_loss:.4f}{validation}"
