"""`metrics/anchoring.md`: the anchoring systems side by side."""

from clintime.evaluation.reports.papers import Collected
from clintime.formats.metrics import Metrics

_COLUMNS = {
    "anchor": "anchor",
    "anchor_same_day": "anchor, or one on the same day",
    "relation": "relation",
    "date": "resolved day",
}
_INTRODUCTION = """# Anchoring systems

Written by the `report` stage. Percent right on the test mentions that have a labelled anchor, with 95%
intervals bootstrapped over notes. `svm`, `bert-pair` and `always-admission` are given the gold spans;
`rules` and `resolver` start from raw text. Every resolved day comes from clintime's grammar and
arithmetic, following that system's anchors.
"""


def anchoring_report(collected: Collected) -> str:
    lines = [_INTRODUCTION]
    for corpus, files in collected.items():
        for convention, scores in files.get("anchoring", {}).items():
            lines += [f"## `{corpus}`, {convention} conventions, {scores['mentions']} mentions", ""]
            lines += [f"| system | {' | '.join(_COLUMNS.values())} |", "|---|" + "--:|" * len(_COLUMNS)]
            systems = {name: found for name, found in scores.items() if name != "mentions"}
            lines += [
                f"| `{name}` | {' | '.join(_cell(found[key]) for key in _COLUMNS)} |" for name, found in systems.items()
            ]
            lines.append("")
    return "\n".join(lines)


def _cell(score: Metrics) -> str:
    if score["value"] is None:
        return "no labels"
    return f"{100 * score['value']:.1f} ({100 * score['lower']:.0f}–{100 * score['upper']:.0f})"
