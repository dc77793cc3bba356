"""Tables and figures as the reports write them."""

from collections.abc import Iterable, Iterator, Sequence

NOTHING = "–"


def section(title: str, remark: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    """Nothing at all where there are no rows."""
    if body := [f"| {' | '.join(row)} |" for row in rows]:
        yield from (f"## {title}", "", remark, "", f"| {' | '.join(header)} |", "|---|" + "--:|" * (len(header) - 1))
        yield from (*body, "")


def percent(value: float | None) -> str:
    return NOTHING if value is None else f"{100 * value:.1f}"
