"""A most likely value with a lower and an upper bound (timeline paper, section III-B)."""

from dataclasses import dataclass

MIN_DURATION = 1
"""The paper's d_min, in minutes."""


@dataclass(frozen=True, slots=True)
class Bounded:
    """Whole minutes. Real labels can be out of order, so `is_ordered` is asked, not assumed."""

    mode: int
    lower: int
    upper: int

    @property
    def is_ordered(self) -> bool:
        return self.lower <= self.mode <= self.upper

    @property
    def left(self) -> int:
        """The paper's left deviation."""
        return self.mode - self.lower

    @property
    def right(self) -> int:
        """The paper's right deviation."""
        return self.upper - self.mode

    @property
    def width(self) -> int:
        return self.upper - self.lower

    def shifted(self, minutes: int) -> "Bounded":
        return Bounded(self.mode + minutes, self.lower + minutes, self.upper + minutes)

    def plus(self, other: "Bounded") -> "Bounded":
        return Bounded(self.mode + other.mode, self.lower + other.lower, self.upper + other.upper)

    def minus(self, other: "Bounded") -> "Bounded":
        return Bounded(self.mode - other.mode, self.lower - other.upper, self.upper - other.lower)

    def at_least(self, floor: int) -> "Bounded":
        return Bounded(max(self.mode, floor), max(self.lower, floor), max(self.upper, floor))
