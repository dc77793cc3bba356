from pydantic import Field

from clintime.params.section import Section


class ConstantParams(Section):
    key = "constant"

    duration_quantile: float = Field(0.5, gt=0, lt=1)
    """Which training duration every event gets; 0.5 is the median."""
