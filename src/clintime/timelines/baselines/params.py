"""Settings of the baselines."""

from pydantic import Field

from clintime.params.section import Section


class ConstantParams(Section):
    key = "constant"

    duration_quantile: float = Field(0.5, gt=0, lt=1)
    """Which training duration every event gets; 0.5 is the median."""


class NearestDateParams(Section):
    key = "nearest_date"

    max_sentences: int = Field(6, ge=0)
    """How many sentences a date carries forward, within its section."""
    duration_by_type: bool = True
