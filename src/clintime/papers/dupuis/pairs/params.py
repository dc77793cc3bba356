from pydantic import Field

from clintime.params.section import Section


class PairsParams(Section):
    key = "pairs"

    oversample: bool = True
    """In training, an absolute candidate with the gold anchor's value is an anchor too."""
    keep_negatives: float = Field(0.1, gt=0, le=1)
    validation_share: float = Field(0.2, ge=0, lt=1)
    """Of the sampled pairs, under `published`. `standard` validates on the development notes."""
    seed: int = 42
