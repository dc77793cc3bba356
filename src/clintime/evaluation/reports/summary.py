"""`metrics/summary.json`: the few numbers to read first. Every other one is in its own file."""

from collections.abc import Iterable

from clintime.evaluation.reports.papers import Collected
from clintime.formats.metrics import Metrics, lookup

_TIMELINE = {
    "start_overlap": "standard.test.overlap.start",
    "duration_overlap": "standard.test.overlap.duration",
    "start_order": "standard.test.order.start",
}
_TRANSFER = {"right_starts": "dev.right_starts", "tlinks": "test.tlinks"}
_HEADLINES = {
    "agreement": {"start_overlap": "standard.coarse.overlap.start"},
    "resolver": {
        "strict_f1": "test.spans.strict.f1",
        "overlap_f1": "test.spans.overlap.f1",
        "overlap_f1_annotator1": "test.annotator1.spans.overlap.f1",
        "overlap_f1_annotator2": "test.annotator2.spans.overlap.f1",
        "agreed_anchors": "test.agreed_anchors.all.right",
        "right_day": "test.relative_days.right",
        "wrong_day": "test.relative_days.wrong",
    },
    "anchoring": {f"{name}_anchor": f"standard.{name}.anchor.value" for name in ("svm", "bert-pair", "resolver")},
    "joint-with-resolver": {
        "overlap_f1": "test.raw_text.spans.overlap.f1",
        "right_start_day": "test.gold_spans.start_day.right",
    },
    "real-text": {
        "right_starts": "joint.dev.raw_text.all.right_starts.value",
        "non_facts_as_facts": "joint.dev.raw_text.all.non_facts_as_facts.value",
    },
    "joint-tagger": {"overlap_f1": "test.overlap.f1"},
    "tlinks": {"accuracy": "test.given_pairs.accuracy"},
}


def summary(collected: Collected, timeline_models: Iterable[str]) -> Metrics:
    wanted = _HEADLINES | dict.fromkeys(timeline_models, _TIMELINE | _TRANSFER)
    headlines: Metrics = {}
    for corpus, files in collected.items():
        for file, paths in wanted.items():
            for name, path in paths.items():
                if (value := lookup(files.get(file, {}), path)) is not None:
                    headlines.setdefault(corpus, {}).setdefault(file, {})[name] = value
    return headlines
