"""Write the tables of README.md and docs/results.md from `metrics/open/`, as `python -m tools.results`.

A page asks for a table with `<!-- results: NAME -->` and `<!-- /results -->`. What stands between them is replaced.
"""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from clintime.evaluation.reports.markdown import NOTHING, percent
from clintime.evaluation.reports.real_text import with_interval
from clintime.formats.atomic import write_text
from clintime.formats.files import read_json
from clintime.formats.metrics import lookup
from clintime.problems import InputError

PAGES = ("README.md", "docs/results.md")
_MARKED = re.compile(r"(<!-- results: ([\w-]+) -->\n).*?(<!-- /results -->)", re.DOTALL)
_MODELS = ("joint", "narrative", "nearest-date", "constant")
_PATIENT_SYSTEMS = ("episodes", "notes", "trivial")
_MODEL_TITLES = [f"`{model}`" for model in _MODELS]
# dateparser 1.5.1 on the 48 test notes of `e3c`, by the same matching. No stage runs it, so no metrics file has it.
_DATEPARSER = {"strict": 0.148, "overlap": 0.581}
_REAL_MEASURES = {
    "precision": "events found that the labels have",
    "recall_of_facts": "labelled facts found",
    "non_facts_as_facts": "non-facts given as facts (lower is better)",
    "found_facts_kept": "found facts given as facts",
    "same_assertion": "polarity, modality, `subject` and `allergy` all right",
    "right_starts": "right starts",
    "right_stated_starts": "right starts, where the text states them",
    "right_estimated_starts": "right starts, where the label estimates them",
    "start_bounds_meet": "start bounds that meet the label's",
    "going_on_at_day_zero": "right about whether it is going on at day 0",
    "short_events_kept_short": "events of under a day kept under a day",
    "relative_dates_right": "relative dates given the right day",
    "relative_dates_wrong": "relative dates given a wrong day",
}

Rows = Iterator[Sequence[str]]
"""A table's header, and then its rows."""


class Figures:
    """The metrics of one run. A figure that is missing is an error, so that no table silently loses a cell."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __call__(self, file: str, key: str) -> Any:
        path = self._folder / f"{file}.json"
        if not path.is_file() or (value := lookup(read_json(path), key)) is None:
            raise InputError(path, f"has no {key}; run `make repro PROFILE=open`")
        return value

    def from_raw_text(self, corpus: str, split: str, key: str = "") -> list[Any]:
        """One for each of `_MODELS`."""
        return [self(f"{corpus}/real-text", f"{model}.{split}.raw_text.{key}".rstrip(".")) for model in _MODELS]


def _headline(figures: Figures) -> Rows:
    def of_models(corpus: str, key: str) -> list[str]:
        joint, *baselines = figures.from_raw_text(corpus, "test", key)
        named = zip(_MODEL_TITLES[1:], baselines, strict=True)
        return [with_interval(joint), "; ".join(f"{title} {percent(share['value'])}" for title, share in named)]

    real = "`real`, sealed; model-labelled"
    yield "measure", "test corpus", "clintime", "baselines"
    yield "right starts: the day is within the label's bounds", real, *of_models("real", "all.right_starts")
    yield "right about whether it is going on at day 0", real, *of_models("real", "all.going_on_at_day_zero")
    own = figures("real/real-text", "joint.test.raw_text.all")
    yield (
        "non-facts given as facts (lower is better)",
        real,
        with_interval(own["non_facts_as_facts"]),
        f"every event found taken for a fact {percent(own['recall_of_non_facts']['value'])}",
    )
    yield (
        "right starts: within 24 h, or 25% of the time from admission",
        "`sepsis-100`, sealed; timed by GPT-5",
        *of_models("sepsis-100", "right_starts"),
    )
    episodes, notes, trivial = (figures("patients/questions", f"test.{name}.all") for name in _PATIENT_SYSTEMS)
    yield (
        "questions about patients answered rightly",
        "fictional patients, sealed; model-labelled",
        with_interval(episodes),
        f"note by note {percent(notes['value'])}; trivial {percent(trivial['value'])}",
    )
    yield (
        "time expressions found: F1, by any overlap",
        "`e3c`; labelled by people",
        percent(figures("e3c/resolver", "test.spans_as_printed.overlap.f1")),
        f"dateparser {percent(_DATEPARSER['overlap'])}",
    )
    resolver, baseline = (
        with_interval(figures("sample/anchoring", f"standard.{name}.date")) for name in ("resolver", "always-admission")
    )
    yield (
        "relative dates: the exact day",
        "`sample`; fictional, model-labelled",
        resolver,
        f"all counted from admission {baseline}",
    )


def _real(figures: Figures) -> Rows:
    columns = figures.from_raw_text("real", "test", "all")
    columns.append(figures("real/card", "second_labelling.as_a_prediction.all"))
    yield "measure", *_MODEL_TITLES, "a second labelling"
    yield "notes", *(str(column["notes"]) for column in columns)
    for key, title in _REAL_MEASURES.items():
        yield title, *(with_interval(column[key]) for column in columns)
    widths = (f"{column['median_start_width_ratio']:.1f}" for column in columns)
    yield "median width of start bounds, as a multiple of the label's", *widths


def _real_by_source(figures: Figures) -> Rows:
    models = figures.from_raw_text("real", "test")
    yield "text from", "notes", *_MODEL_TITLES
    for source in sorted(models[0].keys() - {"all"}):
        starts = (with_interval(model[source]["right_starts"]) for model in models)
        yield f"`{source}`", str(models[0][source]["notes"]), *starts


def _case_reports(figures: Figures) -> Rows:
    yield "reports", "model", "right starts", "inside the bounds", "concordance", "text order's"
    sets = ("sepsis-100", "test", "GPT-5; sealed"), ("t2s2-full", "dev", "DeepSeek-R1"), ("t2s2", "dev", "clinicians")
    for corpus, split, labels in sets:
        for title, model in zip(_MODEL_TITLES, _MODELS, strict=True):
            row = figures(f"{corpus}/real-text", f"{model}.{split}.given_spans")
            yield (
                f"`{corpus}` ({row['notes']}, timed by {labels})",
                title,
                *(with_interval(row[key]) for key in ("right_starts", "gold_inside_bounds")),
                *(percent(row[key]) for key in ("concordance", "text_order_concordance")),
            )


def _patients(figures: Figures) -> Rows:
    kinds = "all", "ongoing", "after", "first", "count"
    yield "patients", "system", *(f"`{kind}`" if kind != "all" else kind for kind in kinds)
    for split, title in (("test", "sealed"), ("dev", "development")):
        for name in _PATIENT_SYSTEMS:
            yield (
                title,
                f"`{name}`",
                *(with_interval(figures("patients/questions", f"{split}.{name}.{kind}")) for kind in kinds),
            )


def _time_expressions(figures: Figures) -> Rows:
    def row(labels: str, system: str, corpus: str, key: str) -> Sequence[str]:
        spans = figures(f"{corpus}/resolver", f"test.{key}")
        return labels, system, f"{spans['gold']:,}", *(percent(spans[match]["f1"]) for match in _DATEPARSER)

    yield "labels", "system", "gold spans", "strict F1", "overlap F1"
    yield row("`e3c`", "clintime", "e3c", "spans_as_printed")
    yield row("`e3c`", "clintime, in E3C's conventions", "e3c", "spans")
    yield "`e3c`", "dateparser 1.5.1", NOTHING, *map(percent, _DATEPARSER.values())
    for number in (1, 2):
        yield row(f"`mtsamples`, annotator {number}", "clintime", "mtsamples", f"annotator{number}.spans")
    yield row("`mtsamples`, annotator 2", "annotator 1", "mtsamples", "between_annotators.spans")


def _relative_dates(figures: Figures) -> Rows:
    yield "system", "right anchor, or one on its day", "right day"
    for name in ("resolver", "rules", "always-admission"):
        scores = figures("sample/anchoring", f"standard.{name}")
        yield f"`{name}`", with_interval(scores["anchor_same_day"]), with_interval(scores["date"])


def _confidence(figures: Figures) -> Rows:
    yield "confidence from", "mentions", "their mean", "right", "as a threshold: right day", "wrong day"
    for name, band in figures("sample/resolver", "test.by_confidence").items():
        shares = band["mean_confidence"], band["accuracy"], band["as_threshold"]["right"], band["as_threshold"]["wrong"]
        yield f"{int(name.removeprefix('from_')) / 100}", str(band["mentions"]), *map(percent, shares)


def _agreed_anchors(figures: Figures) -> Rows:
    runs = {
        "resolver, test notes": ("resolver", "test.agreed_anchors.all"),
        "rules, test notes": ("rules", "test.agreed_anchors.all"),
        "resolver, five folds of all notes": ("resolver-cv", "agreed_anchors.all"),
    }
    yield "system", "mentions", "right", "right, taking a range's far end", "always the note's date"
    for title, (file, key) in runs.items():
        scores = figures(f"mtsamples/{file}", key)
        shares = scores["right"], scores["right_with_range_ends"], scores["always_the_notes_date"]
        yield title, str(scores["mentions"]), *map(percent, shares)


_TABLES: dict[str, Callable[[Figures], Rows]] = {
    "headline": _headline,
    "real": _real,
    "real-by-source": _real_by_source,
    "case-reports": _case_reports,
    "patients": _patients,
    "time-expressions": _time_expressions,
    "relative-dates": _relative_dates,
    "confidence": _confidence,
    "agreed-anchors": _agreed_anchors,
}


def _table(rows: Rows) -> str:
    header, *body = rows
    return "".join(f"| {' | '.join(row)} |\n" for row in (header, ["---"] * len(header), *body))


def with_tables(page: str, metrics: Path) -> str:
    """The page's text, with each marked table made from these metrics."""
    figures = Figures(metrics)
    # Without the blank lines, some Markdown readers take a table for part of the comment.
    return _MARKED.sub(lambda marked: f"{marked[1]}\n{_table(_TABLES[marked[2]](figures))}\n{marked[3]}", page)


def main(root: Path) -> None:
    pages = {root / name: (root / name).read_text(encoding="utf-8") for name in PAGES}
    for path, page in [(path, with_tables(page, root / "metrics/open")) for path, page in pages.items()]:
        write_text(path, page)


if __name__ == "__main__":
    try:
        main(Path.cwd())
    except InputError as error:
        sys.exit(f"error: {error}")
