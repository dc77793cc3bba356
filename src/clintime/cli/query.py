"""`clintime query`: ask saved timelines a probabilistic question."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clintime.cli import options
from clintime.problems import InputError

if TYPE_CHECKING:
    from clintime.queries.answers import Answers, Tally
    from clintime.queries.cohort import Query


class Question(StrEnum):
    STARTED = "started"
    ENDED = "ended"
    ONGOING = "ongoing"
    BEFORE = "before"
    AFTER = "after"
    GAP = "gap"
    FIRST = "first"
    COUNT = "count"


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"
    CSV = "csv"


_EXTENSIONS = {".txt": Format.TABLE, ".csv": Format.CSV} | dict.fromkeys((".jsonl", ".ndjson", ".json"), Format.JSONL)
_ABOUT_ONE_EVENT = (Question.STARTED, Question.ENDED, Question.ONGOING)


def query(
    timelines: Annotated[
        Path, typer.Argument(help="Saved notes or patients: JSONL, Parquet, a folder of them, or `-`.")
    ],
    event: Annotated[
        str, typer.Argument(help="Words, an id (E3), a type (type:PROBLEM) or `surgery`. Join alternatives with |.")
    ],
    question: Annotated[Question, typer.Argument(case_sensitive=False, help="What to ask of the event.")],
    other: Annotated[str | None, typer.Argument(help="The second event of before, after and gap.")] = None,
    at: Annotated[
        str | None,
        typer.Option("--at", "--by", help="2019-12-31, 2019-12-31T18:00, +48h from admission, or discharge+2w."),
    ] = None,
    since: Annotated[str | None, typer.Option(help="With --at: ask about the period from this time.")] = None,
    within: Annotated[str | None, typer.Option(help="For before and after: at most so far apart, such as 48h.")] = None,
    above: Annotated[float | None, typer.Option(help="Only answers with a probability above this.")] = None,
    every: Annotated[bool, typer.Option("--every", help="Each matching event or pair, not only the best.")] = False,
    include: Annotated[
        list[str] | None,
        typer.Option(help="Count more than facts: negated, possible, hypothetical, planned, others, allergies or all."),
    ] = None,
    coverage: Annotated[
        float | None, typer.Option(help="A time's mass between its bounds: by default 0.68, or 0.9 for patients.")
    ] = None,
    output_format: Annotated[
        Format | None, typer.Option("--format", help="By default a table on a terminal, and JSONL otherwise.")
    ] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Write here.")] = None,
    synonyms: options.Synonyms = None,
    no_text: options.NoText = False,
) -> None:
    """Ask saved timelines a probabilistic question.

    clintime query cohort.jsonl fever after surgery --within 48h --above 0.8

    clintime query note.jsonl heparin ongoing --at 2019-12-31T18:00

    clintime query patients.jsonl stroke first
    """
    from clintime.cli.answer_formats import WRITERS, without_text
    from clintime.cli.destinations import text_output
    from clintime.cli.reporting import say
    from clintime.queries.cohort import query as prepare

    chosen = output_format or _format_of(output)
    timeline_query = prepare(timelines, include=include or (), coverage=coverage, synonyms=synonyms)
    answers = _ask(timeline_query, event, question, other, at, since, within)
    answers = answers.every() if every else answers
    answers = answers if above is None else answers.above(above)
    with text_output(output, [timelines]) as stream:
        rows = answers.run(lambda cause: say(f"error: {cause}"))
        WRITERS[chosen](map(without_text, rows) if no_text else rows, stream, lambda: answers.columns)
        stream.flush()
        for kind, count in answers.tally.remarks.items():
            say(f"warning: {kind}: {count:,}")
        if answers.tally.failed + answers.tally.unanswerable == answers.tally.notes:
            raise InputError(
                timelines, f"no {answers.tally.unit} could be asked" if answers.tally.notes else "holds no timelines"
            )
    say(_summary(answers.tally, other is not None, above))
    raise typer.Exit(int(answers.tally.failed > 0))


def _format_of(output: Path | None) -> Format:
    if output is None:
        return Format.TABLE if sys.stdout.isatty() else Format.JSONL
    if output.suffix.lower() not in _EXTENSIONS:
        raise InputError(output, "the extension does not name a format; use .jsonl, .csv or .txt, or --format")
    return _EXTENSIONS[output.suffix.lower()]


def _ask(
    timelines: "Query",
    event: str,
    question: Question,
    other: str | None,
    at: str | None,
    since: str | None,
    within: str | None,
) -> "Answers":
    if question is Question.FIRST:
        if (other, at, since, within) != (None,) * 4:
            raise InputError(question, "takes one event and no time: stroke first")
        return timelines.first(event)
    if question is Question.COUNT:
        if other is not None or within is not None:
            raise InputError(question, "takes one event, and a period if you like: pneumonia count --since 2020")
        return timelines.count(event, at, since=since)
    if question in _ABOUT_ONE_EVENT:
        if at is None or other is not None or within is not None:
            raise InputError(question, f"takes one event and a time: fever {question} --at +2d")
        about_one = {"started": timelines.started, "ended": timelines.ended, "ongoing": timelines.ongoing}
        return about_one[question](event, at, since=since)
    if other is None or at is not None or since is not None:
        raise InputError(question, f"takes two events and no time: fever {question} surgery")
    if question is not Question.GAP:
        return (timelines.before if question is Question.BEFORE else timelines.after)(event, other, within=within)
    if within is not None:
        raise InputError("--within", "is for before and after")
    return timelines.gap(event, other)


def _summary(tally: "Tally", is_of_two: bool, above: float | None) -> str:
    line = f"{tally.unit}s: {tally.notes:,} read, {tally.matched:,} with {'both events' if is_of_two else 'the event'}"
    return line if above is None else f"{line}, {tally.answered:,} above {above:g}"
