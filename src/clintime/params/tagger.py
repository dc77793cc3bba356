from pydantic import Field

from clintime.params.section import Section


class TaggerParams(Section):
    key = "tagger"

    epochs: int = Field(10, ge=1)
    min_count: int = Field(2, ge=1)
    """Rarer features are dropped."""
    seed: int = 0
