"""`metrics/real-text.md`: what `clintime timeline` gets right on real text, beside the baselines."""

from collections.abc import Iterator

from clintime.evaluation.reports.markdown import NOTHING, percent, section
from clintime.evaluation.reports.papers import Collected
from clintime.formats.metrics import Metrics, lookup

_INTRODUCTION = """# Real text

Written by the `report` stage, in percent, each with its 95% interval over notes. docs/real.md defines the measures.
Only the `open` profile has real text.
"""
_SPLITS = {"dev": "development notes", "test": "sealed test notes"}
_INPUTS = {"raw_text": "from raw text", "given_spans": "with the spans given"}
_STARTS = {"right_starts": "all", "right_stated_starts": "stated", "right_estimated_starts": "estimated"}
_MEASURES = {
    "precision": "events: precision",
    "recall_of_facts": "events: recall of facts",
    "non_facts_as_facts": "non-facts given as facts",
    "found_facts_kept": "facts kept as facts",
    "negation_precision": "negation: precision",
    "negation_recall": "negation: recall",
    "right_starts": "right starts",
    "start_bounds_meet": "start bounds meet the label's",
    "going_on_at_day_zero": "going on at day 0, or not",
    "short_events_kept_short": "events of under a day kept so",
    "relative_dates_right": "relative dates right",
    "relative_dates_wrong": "relative dates wrong",
}
_TIMED_BY = {"t2s2": "clinicians", "t2s2-full": "DeepSeek-R1", "sepsis-100": "GPT-5, sealed"}


def real_text_report(collected: Collected) -> str:
    lines = [_INTRODUCTION]
    if models := lookup(collected, "real.real-text"):
        for split in _SPLITS:
            lines += _starts_by_source(models, split)
            for given in _INPUTS:
                lines += _measures(models, split, given)
    return "\n".join([*lines, *_start_hours(collected)])


def with_interval(share: Metrics | None) -> str:
    if not share or share["value"] is None:
        return NOTHING
    return f"{percent(share['value'])} ({percent(share['lower'])}–{percent(share['upper'])})"


def _starts_by_source(models: Metrics, split: str) -> Iterator[str]:
    parts = {model: scores[split]["raw_text"] for model, scores in models.items()}
    yield from section(
        f"`real`, {_SPLITS[split]}: right starts by source",
        "From raw text, over the facts that a model found. The labels are model-made.",
        ["source", "model", "facts", *_STARTS.values()],
        (
            [source, f"`{model}`", f"{own[source]['right_starts']['count']:,}"]
            + [with_interval(own[source].get(name)) for name in _STARTS]
            for source in next(iter(parts.values()))
            for model, own in parts.items()
        ),
    )


def _measures(models: Metrics, split: str, given: str) -> Iterator[str]:
    columns = [scores[split][given]["all"] for scores in models.values()]
    widths = [f"{column['median_start_width_ratio']:.1f}" for column in columns]
    yield from section(
        f"`real`, {_SPLITS[split]}, {_INPUTS[given]}",
        f"{columns[0]['notes']} notes. All share the resolver, and the baselines place the events that `joint` finds.",
        ["measure", *(f"`{model}`" for model in models)],
        [
            *([title, *(with_interval(column.get(name)) for column in columns)] for name, title in _MEASURES.items()),
            ["width of start bounds, times the label's", *widths],
        ],
    )


def _start_hours(collected: Collected) -> Iterator[str]:
    for given, words in _INPUTS.items():
        yield from section(
            f"`t2s2`, {words}",
            "A start is right within 24 hours, or a quarter of its distance from admission. "
            "The 20 reports that clinicians timed, and `t2s2-full`, were studied in making the models.",
            ["reports", "model", "found", "right starts", "inside the bounds", "concordance", "text order's"],
            (
                [f"`{corpus}` ({row['notes']}, {timers})", f"`{model}`"]
                + [with_interval(row[name]) for name in ("found", "right_starts", "gold_inside_bounds")]
                + [percent(row[name]) for name in ("concordance", "text_order_concordance")]
                for corpus, timers in _TIMED_BY.items()
                for model, splits in (lookup(collected, f"{corpus}.real-text") or {}).items()
                for row in (runs[given] for runs in splits.values())
            ),
        )
