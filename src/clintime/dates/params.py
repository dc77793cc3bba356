from typing import Literal

from clintime.params.section import Section


class DatesParams(Section):
    """Counting conventions, which differ between hospitals."""

    key = "dates"

    first_hospital_day: Literal[0, 1] = 1
    """The number that the day of admission has."""
    first_day_of_life: Literal[0, 1] = 1
    """The number that the day of birth has. Day 0 is the birth either way."""
