from pydantic import Field

from clintime.params.section import Section


class NearestDateParams(Section):
    key = "nearest_date"

    max_sentences: int = Field(6, ge=0)
    """How many sentences a date carries forward, within its section."""
    duration_by_type: bool = True
