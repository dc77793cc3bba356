from typing import Literal

from pydantic import Field

from clintime.params.training import TrainingParams, TransformerParams


class BertPairParams(TrainingParams, TransformerParams):
    key = "bert_pair"

    conventions: tuple[Literal["standard", "published"], ...] = Field(("standard",), min_length=1)
    mention_window: int = Field(2, ge=0)
    candidate_window: int = Field(0, ge=0)
    """Tokens on each side."""
    max_length: int = Field(64, ge=8)
    position_marker: bool = True
    """Say what the candidate is and how far off, which a short window cannot show. Not in the paper."""
    pooling: Literal["pooler", "mean"] = "mean"
    dropout: float = Field(0.0, ge=0, lt=1)
    """In the encoder and before the output."""
    curve_pairs: int | None = Field(500, ge=1)
    """The validation loss is taken on at most so many pairs. Scores use all of them."""

    layers: int | None = Field(2, ge=1)
    freeze_embeddings: bool = True
    max_steps: int | None = Field(600, ge=1)
    evaluate_every: int | None = Field(100, ge=1)
