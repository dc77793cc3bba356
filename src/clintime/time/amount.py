"""An amount of time in one unit, as i2b2 writes durations: `P3D`, `PT0.5H`."""

import re
from dataclasses import dataclass
from enum import Enum

from clintime.time import minutes


class Unit(Enum):
    """A unit of time, valued at its mean length in minutes."""

    SECOND = 1 / 60
    MINUTE = 1
    HOUR = minutes.HOUR
    DAY = minutes.DAY
    WEEK = minutes.WEEK
    MONTH = minutes.MONTH
    YEAR = minutes.YEAR


_PATTERNS = {
    Unit.SECOND: "PT{}S",
    Unit.MINUTE: "PT{}M",
    Unit.HOUR: "PT{}H",
    Unit.DAY: "P{}D",
    Unit.WEEK: "P{}W",
    Unit.MONTH: "P{}M",
    Unit.YEAR: "P{}Y",
}
# i2b2 sometimes leaves out the T before H and S, where it is not needed to tell M from M.
_UNITS = {pattern.replace("{}", ""): unit for unit, pattern in _PATTERNS.items()} | {
    "PH": Unit.HOUR,
    "PS": Unit.SECOND,
}
_ISO = re.compile(r"(PT?)(\d+(?:\.\d+)?|\.\d+)([YMWDHS])")
_SEVERAL_UNITS = re.compile(
    r"P(?:(?P<YEAR>\d+)Y)?(?:(?P<MONTH>\d+)M)?(?:(?P<WEEK>\d+)W)?(?:(?P<DAY>\d+)D)?"
    r"(?:T(?:(?P<HOUR>\d+)H)?(?:(?P<MINUTE>\d+)M)?(?:(?P<SECOND>\d+)S)?)?"
)


@dataclass(frozen=True, slots=True)
class Amount:
    """So many of one unit. As an offset, a negative number points to the past."""

    number: float
    unit: Unit

    @classmethod
    def parse(cls, value: str | None) -> "Amount | None":
        """Read an ISO duration. One of several units becomes their sum in the smallest: `PT1H45M` is 105 minutes."""
        value = (value or "").strip().upper()
        match = _ISO.fullmatch(value)
        if not match:
            return _sum_of_units(value)
        if match[1] + match[3] not in _UNITS:
            return None
        return cls(float(match[2]), _UNITS[match[1] + match[3]])

    @property
    def iso(self) -> str:
        """The size without its sign, which a relation carries."""
        return _PATTERNS[self.unit].format(f"{abs(self.number):.2f}".rstrip("0").rstrip("."))

    @property
    def minutes(self) -> int:
        return round(self.number * float(self.unit.value))

    @property
    def is_clock(self) -> bool:
        """Whether the unit is shorter than a day."""
        return self.unit in (Unit.SECOND, Unit.MINUTE, Unit.HOUR)

    def times(self, factor: float) -> "Amount":
        return Amount(self.number * factor, self.unit)

    def added_to(self, point: int) -> int:
        """Whole months and years follow the calendar; everything else is elapsed time."""
        if self.unit not in (Unit.MONTH, Unit.YEAR):
            return point + self.minutes
        months = self.number * (12 if self.unit is Unit.YEAR else 1)
        whole = int(months)
        return minutes.add_months(point, whole) + round((months - whole) * 30) * minutes.DAY


def _sum_of_units(value: str) -> Amount | None:
    match = _SEVERAL_UNITS.fullmatch(value)
    parts = {Unit[name]: int(number) for name, number in match.groupdict().items() if number} if match else {}
    if len(parts) < 2:
        return None
    smallest = list(parts)[-1]
    return Amount(round(sum(number * unit.value for unit, number in parts.items()) / smallest.value, 2), smallest)


SAME_DAY = Amount(0, Unit.DAY)
