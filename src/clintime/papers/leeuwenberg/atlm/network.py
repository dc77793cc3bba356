"""The anchor, shift and duration modules, which share no weights (timeline paper, Fig. 6)."""

from collections.abc import Collection

import torch
from torch import nn

from clintime.neural.device import Batch
from clintime.papers.leeuwenberg.atlm.params import AtlmParams, Loss
from clintime.papers.leeuwenberg.regression.encoders import Cnn, Lstm
from clintime.papers.leeuwenberg.regression.layers import TripleHead, in_minutes, l1_loss, scaled


class ContextEncoder(nn.Module):
    """One module's encoder. Fine-tuning is a learned change to the frozen vectors of the training words."""

    def __init__(self, name: str, encoder: str, inputs: int, tuned_words: int, params: AtlmParams) -> None:
        super().__init__()
        self._name = name
        self.changes = nn.Parameter(torch.zeros(tuned_words + 1, inputs)) if tuned_words else None
        self.encoder = (
            Cnn(inputs, params.filters, params.widths) if encoder == "cnn" else Lstm(inputs, params.lstm_size)
        )
        self.dropout = nn.Dropout(params.dropout)
        self.width = self.encoder.width

    def forward(self, batch: Batch) -> torch.Tensor:
        vectors = batch[f"{self._name}_vectors"]
        if self.changes is not None:
            vectors = vectors + nn.functional.embedding(batch[f"{self._name}_ids"], self.changes, padding_idx=0)
        encoded: torch.Tensor = self.dropout(self.encoder(vectors, batch[f"{self._name}_lengths"]))
        return encoded


class AtlmNetwork(nn.Module):
    def __init__(self, encoder: str, inputs: int, tuned_words: int, params: AtlmParams) -> None:
        super().__init__()
        self._scaling = params.scaling
        anchor, shift, duration = (
            ContextEncoder(name, encoder, inputs, tuned_words, params) for name in ("anchor", "shift", "duration")
        )
        self.anchor = nn.Sequential(anchor, nn.Linear(anchor.width, 1, bias=False))
        self.shift = nn.Sequential(shift, TripleHead(shift.width, params, signed=True))
        self.duration = nn.Sequential(duration, TripleHead(duration.width, params, signed=False))

    def prefers_right(self, batch: Batch) -> torch.Tensor:
        """A logit for each event, whose left and right contexts are consecutive in the batch."""
        left, right = self.anchor(batch).float().view(-1, 2).unbind(1)
        logits: torch.Tensor = right - left
        return logits

    def anchor_loss(self, batch: Batch) -> torch.Tensor:
        return nn.functional.binary_cross_entropy_with_logits(self.prefers_right(batch), batch["right_is_closer"])

    def time_loss(self, batch: Batch, losses: Collection[Loss]) -> torch.Tensor:
        """Eq. 11. Gold starts and ends count from the chosen anchor, so float32 loses no minute that matters."""
        predicted = {}
        if "shift_vectors" in batch:
            predicted["start"] = self.shift(batch)
        if "duration_vectors" in batch:
            predicted["duration"] = self.duration(batch)
        if "end" in losses:
            end = in_minutes(predicted["start"], self._scaling) + in_minutes(predicted["duration"], self._scaling)
            predicted["end"] = scaled(end, self._scaling)
        return torch.stack([l1_loss(predicted[loss], batch[loss], self._scaling) for loss in losses]).sum()
