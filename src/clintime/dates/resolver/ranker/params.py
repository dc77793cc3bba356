from typing import Literal

from pydantic import Field

from clintime.params.section import Section


class ResolverParams(Section):
    key = "resolver"

    corpora: list[Literal["sample", "mtsamples", "real", "i2b2", "own"]] = Field(["sample"], min_length=1)
    trees: int = Field(300, ge=1)
    depth: int = Field(8, ge=1, le=12)
    learning_rate: float = Field(0.06, gt=0)
    anchor_weight: float = Field(0.5, ge=0)
    """How much the labelled anchor is preferred to others that give the same date."""
    min_confidence: float = Field(0.5, ge=0, le=1)
    """Below this a value is left empty."""
    seed: int = 0
