from typing import Literal

from pydantic import Field

from clintime.params.training import TrainingParams


class Tl2atlParams(TrainingParams):
    """The settings that it inherits train the TLINK classifier, and `batch_size` counts notes."""

    key = "tl2atl"

    conventions: tuple[Literal["standard", "published"], ...] = Field(("standard",), min_length=1)
    size: int = Field(64, ge=1)
    """Of each direction of the LSTM."""
    dropout: float = Field(0.3, ge=0, lt=1)
    max_mentions_apart: int = Field(8, ge=1)
    max_sentences_apart: int = Field(1, ge=0)
    """Mentions further apart are never linked. Every event is also tried against admission and discharge."""
    type_weight: float = Field(0.3, ge=0)
    """Of a second loss, on the linked pairs' types alone, which the many unlinked pairs would drown."""
    epochs: int = Field(10, ge=1)
    batch_size: int = Field(2, ge=1)
    learning_rate: float = Field(5e-3, gt=0)
    patience: int | None = Field(3, ge=1)

    overlap: Literal["inside", "equal"] = "inside"
    """`inside` is Eq. 9. `equal` asks for the same start and end, by the paper's L1 loss."""
    margin: int = Field(1, ge=1)
    """Minutes between two points of which one is before the other."""
    first_duration: int = Field(60, ge=1)
    """Minutes that an event lasts until a link says otherwise."""
    placing_steps: int = Field(2000, ge=1)
