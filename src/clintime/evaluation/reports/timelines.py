"""`metrics/timelines.md`: the timeline models side by side, on every corpus."""

from collections.abc import Iterator, Mapping, Sequence

from clintime.evaluation.measures.timelines import COLUMNS
from clintime.evaluation.reports.markdown import NOTHING, percent, section
from clintime.evaluation.reports.papers import Collected
from clintime.formats.metrics import Metrics, lookup
from clintime.time.conventions import CONVENTIONS, Convention
from clintime.time.minutes import DAY, HOUR

_INTRODUCTION = """# Timeline models

Written by the `report` stage, in percent; docs/timelines.md defines each measure. A dash marks what a
model does not predict. `sample` is fictional and model-labelled: its figures show that the code works,
and say nothing of real notes.
"""
_WITH_RESOLVER = "joint + resolver"
_LEVELS = (0.0001, 0.01, 0.05)

Files = Mapping[str, Metrics]


def timelines_report(collected: Collected, models: Sequence[str]) -> str:
    lines = [_INTRODUCTION]
    for corpus, own in collected.items():
        # i2b2's timeline labels are a corpus of their own, which has the agreement that needs no text.
        files = {"agreement": lookup(collected, "timeline-annotations.agreement"), **own} if corpus == "i2b2" else own
        scored = {model: files[model] for model in models if model in files}
        if with_resolver := lookup(files, "joint-with-resolver.test.gold_spans"):
            scored[_WITH_RESOLVER] = {"standard": {"test": with_resolver}}
        for convention in CONVENTIONS:
            lines += _table_iv(corpus, files, scored, convention)
        lines += _days_and_bounds(corpus, scored)
        for convention in CONVENTIONS:
            lines += _significance(corpus, lookup(files, f"significance.{convention}") or {}, convention)
        lines += _starts(corpus, scored)
        lines += _links(corpus, scored)
        lines += _classifier(corpus, lookup(files, "tlinks.test"))
    return "\n".join(lines)


def _length(minutes: float | None) -> str:
    if minutes is None:
        return NOTHING
    return f"{minutes / HOUR:.1f} h" if minutes <= 2 * DAY else f"{minutes / DAY:.1f} d"


def _rows(scored: Files, path: str) -> dict[str, Metrics]:
    return {f"`{model}`": found for model, metrics in scored.items() if (found := lookup(metrics, path))}


def _table_iv(corpus: str, files: Files, scored: Files, convention: Convention) -> Iterator[str]:
    rows = _rows(scored, f"{convention}.test")
    if not rows:
        return
    first = next(iter(rows.values()))
    remark = (
        f"{first['events']:,} events in {first['notes']} test notes. In brackets, the "
        f"{first['bounded']['events']:,} that TLINKs already bound. Event spans and dates are gold"
        + (f"; `{_WITH_RESOLVER}` finds its own dates." if f"`{_WITH_RESOLVER}`" in rows else ".")
    )
    if lookup(files, f"agreement-with-text.{convention}.notes"):
        with_text = files["agreement-with-text"][convention]["coarse"]
        rows = {"agreement": (lookup(files, f"agreement.{convention}.coarse") or {}) | with_text} | rows

    def cell(row: Metrics, path: str) -> str:
        whole, subset = lookup(row, path), lookup(row, f"bounded.{path}")
        return percent(whole) + ("" if subset is None else f" ({percent(subset)})")

    yield from section(
        f"`{corpus}`: Table IV, {convention} conventions",
        remark,
        ["model", *COLUMNS],
        ([name, *(cell(row, path) for path in COLUMNS.values())] for name, row in rows.items()),
    )
    for name, row in rows.items():
        if (satisfied := row.get("own_links_satisfied")) is not None:
            yield from (f"{name} satisfies {percent(satisfied)}% of the TLINKs that it predicted.", "")


def _days_and_bounds(corpus: str, scored: Files) -> Iterator[str]:
    parts = ("start", "duration")
    yield from section(
        f"`{corpus}`: days and bounds",
        "On the test notes. The day is judged where the gold start's bounds are at most 24 hours apart. Coverage is "
        "the share of gold modes inside the predicted bounds, and width the median. `joint`'s bounds are "
        f"coarsened here, as the gold's are; those of `{_WITH_RESOLVER}` are as a user gets them.",
        ["model", "right start day", *(f"{part} {measure}" for part in parts for measure in ("coverage", "width"))],
        (
            [name, percent(row["start_day"]["right"])]
            + [
                cell
                for part in parts
                for cell in (percent(row["coverage"][part]), _length(row["median_width_minutes"][part]))
            ]
            for name, row in _rows(scored, "standard.test").items()
        ),
    )


def _significance(corpus: str, tests: Metrics, convention: Convention) -> Iterator[str]:
    def cell(test: Metrics | None) -> str:
        if not test:
            return NOTHING
        stars = "\\*" * sum(test["p"] is not None and test["p"] < level for level in _LEVELS)
        return f"{100 * test['difference']:+.1f}{stars}"

    yield from section(
        f"`{corpus}`: paired t-tests, {convention} conventions",
        "The mean difference over test notes, each note counting once. \\* p < 0.05, \\*\\* p < 0.01, "
        "\\*\\*\\* p < 0.0001; two-sided, and not corrected for the number of tests.",
        ["models", *COLUMNS],
        (
            [f"`{model}` − `{other}`", *(cell(lookup(columns, path)) for path in COLUMNS.values())]
            for model, others in reversed(tests.items())
            for other, columns in others.items()
        ),
    )


def _starts(corpus: str, scored: Files) -> Iterator[str]:
    rows = {name: row for name, row in _rows(scored, "dev").items() if "right_starts" in row}
    if not rows:
        return
    first = next(iter(rows.values()))
    yield from section(
        f"`{corpus}`: clinicians' start times (development data)",
        f"{first['events']:,} events in {first['notes']} reports. The models were trained on `sample`, and are given "
        "the events' spans and the resolver's dates. A start is right within 24 hours, or a quarter of its distance "
        "from admission.",
        ["model", "right starts", "coverage", "median width", "concordance"],
        [
            ["text order", *[NOTHING] * 3, percent(first["text_order_concordance"])],
            *(
                [
                    name,
                    percent(row["right_starts"]),
                    percent(row["coverage"]),
                    _length(row["median_width_minutes"]),
                    percent(row["concordance"]),
                ]
                for name, row in rows.items()
            ),
        ],
    )


def _links(corpus: str, scored: Files) -> Iterator[str]:
    yield from section(
        f"`{corpus}`: TLINKs that people labelled",
        "On the test notes' links between two events, since the corpus's date values are not gold. The models were "
        "trained on `sample`, and are given the events' spans and the resolver's dates. `constant` answers "
        "*overlap* to every link.",
        ["model", "links", "P^tl"],
        ([name, f"{row['links']:,}", percent(row["tlinks"])] for name, row in _rows(scored, "test").items()),
    )


def _classifier(corpus: str, scores: Metrics | None) -> Iterator[str]:
    paths = ("given_pairs.accuracy", "given_pairs.majority", *(f"found.{key}" for key in ("precision", "recall", "f1")))
    yield from section(
        f"`{corpus}`: the TLINK classifier",
        "Trained on this corpus's training notes and scored on its test notes, with gold spans. Accuracy is on the "
        "pairs that have a gold link, beside that of the commonest type. For the rest it finds the pairs too, and "
        "no closure is taken.",
        ["links", "accuracy", "commonest type", "precision", "recall", "F1"],
        [[f"{scores['links']:,}", *(percent(lookup(scores, path)) for path in paths)]] if scores else [],
    )
