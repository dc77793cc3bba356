"""Scaling, the regression layers and the L1 loss (timeline paper, VI-D and VI-E)."""

import torch
from torch import nn

from clintime.papers.leeuwenberg.regression.params import RegressionParams, ScalingName
from clintime.time.bounded import MIN_DURATION, Bounded
from clintime.time.minutes import CENTURY, DAY

_PAPER_FACTOR = 1e8
"""The paper's scaling (VI-E). One step of Adam at its rate of 1e-4 then moves an output by a week or more."""
_LOG_UNIT = DAY
_LONGEST = 2 * CENTURY
"""The span of the paper's timeline. An untrained network could otherwise leave the calendar."""

Triple = tuple[int, int, int]
"""What a network predicts of a component: its mode, left deviation and right deviation."""


def triple(value: Bounded) -> Triple:
    return value.mode, value.left, value.right


def scaled(minutes: torch.Tensor, scaling: ScalingName) -> torch.Tensor:
    return minutes / _PAPER_FACTOR if scaling == "paper" else torch.asinh(minutes / _LOG_UNIT)


def in_minutes(values: torch.Tensor, scaling: ScalingName) -> torch.Tensor:
    if scaling == "paper":
        return values * _PAPER_FACTOR
    limit = scaled(values.new_tensor(_LONGEST), scaling)
    return torch.sinh(values.clamp(-limit, limit)) * _LOG_UNIT


def l1_loss(predicted: torch.Tensor, gold_minutes: torch.Tensor, scaling: ScalingName) -> torch.Tensor:
    """Eq. 10 and 11, for one component's (events, 3) triples."""
    return (predicted - scaled(gold_minutes, scaling)).abs().sum(1).mean()


def bounded(predicted: torch.Tensor, scaling: ScalingName) -> list[Bounded]:
    """Whole minutes. A deviation is at least one, as in the authors' code."""
    # float32 cannot hold every minute of two centuries. The CPU comes first, since MPS has no float64.
    rows = in_minutes(predicted.cpu().double(), scaling).clamp(-_LONGEST, _LONGEST).round().long().tolist()
    return [Bounded(mode, mode - max(left, 1), mode + max(right, 1)) for mode, left, right in rows]


def durations(predicted: torch.Tensor, scaling: ScalingName) -> list[Bounded]:
    return [duration.at_least(MIN_DURATION) for duration in bounded(predicted, scaling)]


def regression_layer(width: int, params: RegressionParams) -> nn.Module:
    """One hidden layer of half the input's size, and one linear output."""
    hidden = max(width // 2, 1)
    activation = nn.ReLU() if params.activation == "relu" else nn.LeakyReLU()
    return nn.Sequential(nn.Linear(width, hidden), activation, nn.Dropout(params.dropout), nn.Linear(hidden, 1))


class TripleHead(nn.Module):
    """A regression layer each for the mode, the left deviation and the right deviation.

    Under the paper's scaling, softplus keeps all but a signed mode positive.
    On the log scale most targets are next to zero, where a softplus has no gradient left to learn the others with.
    There the outputs are linear, and `bounded` and `durations` floor them.
    """

    def __init__(self, width: int, params: RegressionParams, signed: bool) -> None:
        super().__init__()
        self.layers = nn.ModuleList(regression_layer(width, params) for _ in range(3))
        self._signed, self._is_linear = signed, params.scaling == "log"

    def forward(self, encoded: torch.Tensor) -> torch.Tensor:
        mode, *deviations = (layer(encoded).float() for layer in self.layers)
        positive = nn.Identity() if self._is_linear else nn.Softplus()
        return torch.cat([mode if self._signed else positive(mode), *map(positive, deviations)], 1)
