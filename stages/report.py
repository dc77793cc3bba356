from pathlib import Path

from clintime.evaluation.reports.anchoring import anchoring_report
from clintime.evaluation.reports.papers import paper_report
from clintime.evaluation.reports.real_text import real_text_report
from clintime.evaluation.reports.summary import summary
from clintime.evaluation.reports.timelines import timelines_report
from clintime.formats.atomic import write_text
from clintime.formats.files import read_json
from clintime.formats.metrics import write_metrics
from clintime.params.run import RunParams

run = RunParams.load()
collected = {corpus: read_json(Path("data/reports", f"{corpus}.json")) for corpus in run.report}
write_metrics(Path("metrics/summary.json"), summary(collected, run.timeline_models))
write_text(Path("metrics/paper.md"), paper_report(collected, run.profile))
write_text(Path("metrics/anchoring.md"), anchoring_report(collected))
write_text(Path("metrics/real-text.md"), real_text_report(collected))
write_text(Path("metrics/timelines.md"), timelines_report(collected, run.timeline_models))
