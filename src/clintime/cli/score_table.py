"""The report of `clintime score` for people. Shares are percentages."""

from collections.abc import Iterator, Mapping

from clintime.formats.metrics import Metrics, lookup

_COUNTS = ("notes", "events", "links", "gold", "predicted", "mentions")
_ONLY_IN_JSON = ("bounded", "by_confidence")
_WIDTH = 14


def format_scores(scores: Metrics) -> str:
    blocks = [_matching(scores)]
    for name in ("timelines", "starts", "links", "dates", "events"):
        if name in scores:
            columns = {
                "all gold": scores[name],
                "matched only": lookup(scores, f"matched_only.{name}"),
                "TimeML-bound": scores[name]["bounded"] if lookup(scores[name], "bounded.events") else None,
            }
            blocks.append(_section(name, {title: column for title, column in columns.items() if column}))
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"


def _matching(scores: Metrics) -> list[str]:
    lines = [f"convention: {scores['convention']}"]
    lines += [f"{side} bounds: {done}" for side, done in (scores["bounds"] or {}).items()]
    for name, counts in scores["matching"].items():
        tallies = (
            f"{count:,} {kind.replace('_', ' ')}" for kind, count in counts.items() if count or kind == "missing"
        )
        lines += [f"{name}: {', '.join(tallies)}"] if counts["gold"] else []
    return lines


def _section(name: str, columns: Mapping[str, Metrics]) -> list[str]:
    first = columns["all gold"]
    paths = [path for path in _paths(first) if lookup(first, path) is not None]
    width = max(len(name), *(len(path) + 2 for path in paths))
    lines = [name.ljust(width) + "".join(title.rjust(_WIDTH) for title in columns)]
    for path in paths:
        cells = "".join(_cell(path, lookup(column, path)).rjust(_WIDTH) for column in columns.values())
        lines.append((f"  {path.replace('.', ' ').replace('_', ' ')}".ljust(width) + cells).rstrip())
    return lines


def _paths(metrics: Metrics, prefix: str = "") -> Iterator[str]:
    for key, value in metrics.items():
        if key not in _ONLY_IN_JSON:
            yield from _paths(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]


def _cell(path: str, value: float | None) -> str:
    if value is None:
        return ""
    is_a_count = path.rpartition(".")[2] in _COUNTS or "minutes" in path
    return f"{value:,.0f} " if is_a_count else f"{value:.1%}"
