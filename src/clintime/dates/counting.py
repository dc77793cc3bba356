"""Where a hospital starts counting days. `DatesParams` holds the same, but pydantic is slow to import."""

from dataclasses import asdict, dataclass
from typing import Protocol


class Counting(Protocol):
    @property
    def first_hospital_day(self) -> int: ...

    @property
    def first_day_of_life(self) -> int: ...


@dataclass(frozen=True)
class FirstDays:
    first_hospital_day: int = 1
    first_day_of_life: int = 1

    def __post_init__(self) -> None:
        for name, number in asdict(self).items():
            if number not in (0, 1):
                raise ValueError(f"{name} is 0 or 1, not {number!r}")
