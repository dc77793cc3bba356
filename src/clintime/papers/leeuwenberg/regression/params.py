"""Settings that ATLM and D-LSTM share. The defaults are the timeline paper's text (VI-D, VI-E)."""

from typing import Literal

from pydantic import Field

from clintime.params.training import TrainingParams

ScalingName = Literal["paper", "log"]


class RegressionParams(TrainingParams):
    conventions: tuple[Literal["standard", "published"], ...] = Field(("standard",), min_length=1)
    scaling: ScalingName = "paper"
    """`paper` divides minutes by 1e8. `log` is linear within a day and logarithmic beyond."""
    activation: Literal["leaky_relu", "relu"] = "leaky_relu"
    """Of the regression layers."""
    dropout: float = Field(0.0, ge=0, lt=1)
    max_context: int | None = Field(None, ge=2)
    """The most words that an encoder reads at once."""
    events_per_note: int | None = Field(None, ge=1)
    """If set, `batch_size` counts notes, and each step draws so many events from each."""
    validation_notes: int = Field(15, ge=0)
    """Held out for early stopping: the development notes, and then training notes if those are too few."""

    epochs: int = Field(200, ge=1)
    patience: int | None = Field(20, ge=1)
    learning_rate: float = Field(1e-3, gt=0)
    schedule: Literal["constant", "linear"] = "constant"
    max_gradient_norm: float | None = Field(None, gt=0)
    mixed_precision: bool = False
