"""`clintime score`"""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from clintime.cli.agreement import Conventions, Format
from clintime.problems import InputError

_LABELS = (".tsv", ".xml")


class Coarsen(StrEnum):
    AUTO = "auto"
    GOLD = "gold"
    BOTH = "both"
    NONE = "none"


class Corpus(StrEnum):
    E3C = "e3c"
    MTSAMPLES = "mtsamples"


def score(
    gold: Annotated[Path, typer.Argument(help="JSONL, timeline TSV or i2b2 XML: a file or a folder.")],
    predicted: Annotated[Path, typer.Argument(help="The same kinds, in any mix with the gold's, or `-` for JSONL.")],
    conventions: Annotated[
        Conventions | None,
        typer.Option("--conventions", "--convention", help="`published` repeats the timeline paper's quirks."),
    ] = None,
    split: Annotated[str | None, typer.Option(help="Only the gold notes of this split, such as dev or test.")] = None,
    notes: Annotated[
        Path | None, typer.Option(help="i2b2 XML or JSONL with the spans and TLINKs of the gold TSV files' events.")
    ] = None,
    coarsen: Annotated[
        Coarsen, typer.Option(help="Whose bounds to coarsen. `auto` takes raw labels, as the pipeline does.")
    ] = Coarsen.AUTO,
    corpus: Annotated[Corpus | None, typer.Option(help="Score dates by this corpus's own conventions.")] = None,
    output_format: Annotated[
        Format | None, typer.Option("--format", help="By default a table on a terminal, and JSON otherwise.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Write here; `.txt` gets the table.")] = None,
) -> None:
    """Score any system's timelines or dates against gold."""
    from clintime.cli.destinations import is_a_record_file, text_output
    from clintime.cli.reporting import say
    from clintime.cli.score_table import format_scores
    from clintime.evaluation.systems.comparison import Options, compare

    if str(gold) == str(predicted) == "-":
        raise InputError("-", "only one side can come from standard input")
    options = Options(conventions.value if conventions else None, coarsen.value, split, notes, corpus)
    inputs = [gold, predicted, *filter(None, [notes])]
    with text_output(output, inputs, lambda path: is_a_record_file(path) or path.suffix.lower() in _LABELS) as stream:
        comparison = compare(gold, predicted, options)
        for error in comparison.errors:
            say(f"error: {error}")
        for warning in comparison.warnings:
            say(f"warning: {warning}")
        for_people = output.suffix.lower() == ".txt" if output else sys.stdout.isatty()
        as_table = output_format is Format.TABLE if output_format else for_people
        stream.write(format_scores(comparison.scores) if as_table else json.dumps(comparison.scores, indent=2) + "\n")
    raise typer.Exit(int(bool(comparison.errors)))
