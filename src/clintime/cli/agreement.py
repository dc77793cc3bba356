"""`clintime agreement`"""

import json
import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from clintime.problems import InputError, Repairs

_ANNOTATORS_FILE = re.compile(r"A\d+_", re.IGNORECASE)


class Conventions(StrEnum):
    STANDARD = "standard"
    PUBLISHED = "published"


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"


def agreement(
    folder: Annotated[Path, typer.Argument(help="Holds annotators' files, named A<k>_<note>.tsv.")],
    conventions: Annotated[
        Conventions, typer.Option(help="`published` repeats the timeline paper's quirks.")
    ] = Conventions.STANDARD,
    output_format: Annotated[
        Format | None, typer.Option("--format", help="By default a table on a terminal, and JSON otherwise.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Write here.")] = None,
) -> None:
    """Measure how far annotators' timelines agree."""
    from clintime.cli.destinations import text_output
    from clintime.evaluation.labels.agreement import agreement as measure
    from clintime.evaluation.labels.agreement import span_agreement
    from clintime.formats.label_folder import read_label_folder, read_spans

    repairs = Repairs()
    annotations, spans = read_label_folder(folder, repairs), read_spans(folder, repairs)
    scores = measure(annotations, "published" if conventions is Conventions.PUBLISHED else "standard", spans)
    events = span_agreement(annotations, spans)
    if alone := sum(len(annotators) == 1 for annotators in annotations.values()):
        print(f"notes with one annotator, left out: {alone:,}", file=sys.stderr)
    if events["unmatched"]:
        repairs["event that only one of two annotators labelled, not scored"] = events["unmatched"]
    for kind, count in repairs.items():
        print(f"warning: {kind}: {count}", file=sys.stderr)
    if not scores["event_pairs"]:
        raise InputError(folder, "no event was labelled by two annotators; their files are named A<k>_<note>.tsv")
    print(f"{scores.pop('event_pairs'):,} pairs of labels, {conventions} conventions", file=sys.stderr)
    as_table = output_format is Format.TABLE or (output_format is None and not output and sys.stdout.isatty())
    if as_table:
        report = _table(scores) + _event_table(events)
    else:
        report = json.dumps(scores | {"events": events} if any(spans.values()) else scores, indent=2) + "\n"
    with text_output(output, [folder], lambda path: bool(_ANNOTATORS_FILE.match(path.name))) as stream:
        stream.write(report)


def _table(scores: dict[str, Any]) -> str:
    lines = [f"{'%':20}{'raw':>8}{'coarse':>8}"]
    for measure, components in scores["raw"].items():
        for component in components:
            values = (scores[level][measure][component] for level in ("raw", "coarse"))
            lines.append(
                f"{f'{measure} {component}':20}"
                + "".join(f"{'' if value is None else f'{100 * value:.1f}':>8}" for value in values)
            )
    return "\n".join(lines) + "\n"


def _event_table(events: dict[str, Any]) -> str:
    headings = {"same": "same span", "overlapping": "overlapping spans", "unmatched": "unmatched"}
    lines = ["", "events", *(f"{heading:20}{events[key]:>8,}" for key, heading in headings.items())]
    by_file: dict[str, list[str]] = {}
    for event in events["unmatched_events"]:
        heading = f"{event['note']}: annotator {event['annotator']} has, and {event['missing_for']} has not"
        by_file.setdefault(heading, []).append(event["event"])
    return "\n".join([*lines, *(f"  {heading}: {' '.join(ids)}" for heading, ids in by_file.items())]) + "\n"
