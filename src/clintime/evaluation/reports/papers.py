"""`metrics/paper.md`: the papers' numbers beside ours."""

from collections.abc import Iterator, Mapping

from clintime.evaluation.reports.paper_tables import ANCHORING_TABLES, TIMELINE_TABLES, Cell, Table
from clintime.formats.metrics import Metrics, lookup

Collected = Mapping[str, Mapping[str, Metrics]]
"""Metrics by corpus, then by file."""

_CLOSEST_FIRST = ("i2b2", "timeline-annotations", "sample")
_INTRODUCTION = """# The papers' tables

Written by the `report` stage, for the `{profile}` profile. `published` repeats the quirks behind the
printed numbers, and `standard` does not. A figure on `sample` comes from fictional, model-labelled
notes: it shows that the code runs, and is no reproduction of the paper's.
"""


def paper_report(collected: Collected, profile: str) -> str:
    lines = [_INTRODUCTION.format(profile=profile)]
    for paper, tables in (
        ("Leeuwenberg and Moens (2020)", TIMELINE_TABLES),
        ("Dupuis et al. (2020)", ANCHORING_TABLES),
    ):
        lines += [f"## {paper}", ""]
        for table in tables:
            lines += _table(table, collected)
    return "\n".join(lines)


def _table(table: Table, collected: Collected) -> Iterator[str]:
    yield from (f"### {table.title}", "")
    if table.remark:
        yield from (table.remark, "")
    yield "| cell | paper | ours, `published` | ours, `standard` | corpus used, or what is missing |"
    yield "|---|--:|--:|--:|---|"
    for cell in table.cells:
        yield f"| {cell.name} | {cell.paper} | {' | '.join(_ours(cell, collected))} |"
    yield ""


def _ours(cell: Cell, collected: Collected) -> tuple[str, str, str]:
    if cell.file is None:
        return "", "", "a quotation"
    for corpus in _CLOSEST_FIRST:
        metrics = collected.get(corpus, {}).get(cell.file, {})
        published, standard = (lookup(metrics, f"{convention}.{cell.path}") for convention in ("published", "standard"))
        if published is not None or standard is not None:
            source = f"`{corpus}`" + (f"; the paper's needs {cell.needs}" if corpus == "sample" else "")
            return _printed(published, cell), _printed(standard, cell), source
    parent, _, key = cell.path.rpartition(".")
    for corpus in _CLOSEST_FIRST:
        # A precision is undefined when the model never says yes, and no further data would mend that.
        if key == "precision" and lookup(collected, f"{corpus}.{cell.file}.standard.{parent}.total"):
            return "", "", f"`{corpus}`; undefined, since the model predicted no such label"
    has_stage = any(cell.file in files for files in collected.values())
    return "", "", f"needs {cell.needs}" + ("" if has_stage else f"; `run` has no stage that gives `{cell.file}`")


def _printed(value: float | None, cell: Cell) -> str:
    if value is None:
        return ""
    return str(value) if cell.is_count else f"{100 * value:.1f}"
