"""The results as Markdown."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

_MARK = "<!-- python -m benchmarks -->"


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
    unit: str = "×"

    def __str__(self) -> str:
        if self.value is None:
            return _line(self.measure, "not run")
        digits = 0 if self.value >= 20 else 1 if self.value >= 5 else 2
        return _line(self.measure, f"{self.value:,.{digits}f}{self.unit}")


def figures(rows: Iterable[Row]) -> str:
    return "\n".join([_line("measure", "result"), "|---|--:|", *map(str, rows)])


def filled(page: str, report: str) -> str:
    """The page with `report` in place of what stands between its two marks."""
    before, _, after = page.split(_MARK)
    return f"{before}{_MARK}\n\n{report}\n\n{_MARK}{after}"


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
