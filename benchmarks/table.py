"""The results as Markdown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import inf


@dataclass(frozen=True)
class Timing:
    start_up: float
    work: float
    """Both in CPU seconds."""
    found: int
    megabytes: float


@dataclass(frozen=True)
class Row:
    measure: str
    value: float | None
    """None when something that it needs could not be run."""
    unit: str
    least: float = -inf
    most: float = inf

    def __str__(self) -> str:
        target = f"at least {self.least:g}" if self.least > -inf else f"at most {self.most:g}"
        if self.value is None:
            return _line(self.measure, "", target + self.unit, "not run")
        verdict = "met" if self.least <= self.value <= self.most else "**missed**"
        figure = f"{self.value:,.0f}" if self.value >= 50 or not self.value else f"{self.value:.2f}"
        return _line(self.measure, figure + self.unit, target + self.unit, verdict)


def targets(rows: Iterable[Row]) -> str:
    return "\n".join([_line("measure", "result", "target", ""), "|---|--:|---|---|", *map(str, rows)])


def rates(timings: Mapping[str, Timing | None], words: int) -> str:
    lines = [_line("system", "words per CPU second", "start-up, CPU s", "peak MB"), "|---|--:|--:|--:|"]
    for name, timing in timings.items():
        if timing:
            lines.append(
                _line(name, f"{words / timing.work:,.0f}", f"{timing.start_up:.1f}", f"{timing.megabytes:,.0f}")
            )
        else:
            lines.append(_line(name, "not run", "", ""))
    return "\n".join(lines)


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
