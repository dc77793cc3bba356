from pathlib import Path
from typing import Self

from pydantic import Field, field_validator, model_validator

from clintime.params.section import Section
from clintime.params.training import DeviceName, TransformerParams

NO_FILE = Path("stages/no-file")
"""DVC needs every dependency to exist, so a path that is not given names this placeholder."""


def _given(path: Path | None) -> Path | None:
    return None if path == NO_FILE else path


class GloveParams(Section):
    key = "glove"

    file: Path | None = None
    """Vectors in GloVe's text format. Without it they are fitted on the training notes."""
    max_words: int | None = Field(100_000, ge=1)
    """Of a file, keep the first so many words, which are its commonest, and those of the training notes."""

    size: int = Field(300, ge=1)
    window: int = Field(10, ge=1)
    min_count: int = Field(2, ge=1)
    epochs: int = Field(25, ge=1)
    seed: int = Field(0, ge=0)

    _placeholder = field_validator("file")(_given)


class ContextualParams(TransformerParams):
    """ELMo when its two files are given, else the transformer."""

    key = "contextual"

    elmo_options: Path | None = None
    elmo_weights: Path | None = None
    device: DeviceName = "auto"

    _placeholder = field_validator("elmo_options", "elmo_weights")(_given)

    @model_validator(mode="after")
    def _both_or_neither(self) -> Self:
        if (self.elmo_options is None) != (self.elmo_weights is None):
            raise ValueError("give both elmo_options and elmo_weights, or neither")
        return self
