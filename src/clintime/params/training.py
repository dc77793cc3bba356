"""Settings that every neural model shares. A model's own section inherits them."""

from typing import Literal

from pydantic import Field

from clintime.params.section import Section

DeviceName = Literal["auto", "cuda", "mps", "cpu"]


class TrainingParams(Section):
    epochs: int = Field(3, ge=1)
    max_steps: int | None = Field(None, ge=1)
    batch_size: int = Field(32, ge=1)
    sort_by_length: bool = True
    """Batch examples of like length, which saves padding."""
    learning_rate: float = Field(3e-4, gt=0)
    schedule: Literal["constant", "linear"] = "linear"
    """`linear` warms up over a tenth of the steps, then falls to zero."""
    weight_decay: float = Field(0.0, ge=0)
    max_gradient_norm: float | None = Field(1.0, gt=0)
    evaluate_every: int | None = Field(None, ge=1)
    """Steps between points of the learning curve, and so between checkpoints. None is once an epoch."""
    patience: int | None = Field(None, ge=1)
    """Stop after so many evaluations with no better validation loss, and keep the best. None keeps the last."""
    device: DeviceName = "auto"
    mixed_precision: bool = True
    """Takes effect on CUDA only."""
    seed: int = Field(0, ge=0)


class TransformerParams(Section):
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    """A name on the Hugging Face hub, or a folder."""
    revision: str | None = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
    lower_case: bool | None = None
    """None leaves it to the tokenizer. Bio_ClinicalBERT's lower-cases, although its vocabulary is cased."""
    layers: int | None = Field(None, ge=1)
    """Keep only the lowest so many."""
    freeze_embeddings: bool = False
