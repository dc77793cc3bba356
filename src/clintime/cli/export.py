"""`clintime export`"""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date, datetime, tzinfo
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clintime.cli import options
from clintime.cli.output_formats import OutputFormat, choose_format
from clintime.problems import InputError

if TYPE_CHECKING:
    from clintime.cli.reporting import Report
    from clintime.inputs.saved_timelines import Timeline

_UTC_OFFSET = re.compile(r"[+-](?:(?:0\d|1[0-3]):[0-5]\d|14:00)")


def export(
    timelines: Annotated[list[Path], typer.Argument(help="Saved results: JSONL, Parquet, folders of them, or `-`.")],
    output_format: options.OutputFormat = None,
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="PATH", help="Write here, in the extension's format.")
    ] = None,
    time_zone: Annotated[
        str | None,
        typer.Option(metavar="ZONE", help="FHIR: the notes' zone, such as Europe/Paris or +01:00, for clock times."),
    ] = None,
    nlp_date: Annotated[
        str | None, typer.Option(metavar="DATE", help="OMOP: the day of processing. By default each note's own date.")
    ] = None,
    first_id: Annotated[
        int | None, typer.Option(min=1, max=2**31 - 1, metavar="N", help="OMOP: the first id of a row. By default 1.")
    ] = None,
    no_text: options.NoText = False,
) -> None:
    """Convert saved dates, timelines or patients to another format, with no model.

    clintime export cohort.jsonl -o cohort.csv

    clintime export cohort.jsonl --format i2b2 -o folder

    clintime export patients.jsonl --format omop -o folder
    """
    from clintime.cli.destinations import (
        explaining_write_errors,
        output_path,
        refuse_a_piped_copy,
        refuse_to_write_among,
    )
    from clintime.cli.reporting import Report
    from clintime.cli.writing import Destination

    path = output_path(output)
    chosen = choose_format(output_format, path, "timeline", sys.stdout.isatty())
    chosen = chosen.given(time_zone=_zone(time_zone), nlp_date=_day(nlp_date), first_id=first_id)
    if no_text:
        chosen.check_without_text()
    with explaining_write_errors(path):
        refuse_to_write_among(timelines, path)
        if no_text or chosen.name != "jsonl":  # Otherwise a second run would refuse its own first output.
            refuse_a_piped_copy(timelines, path)
    report = Report(lambda: None, path is not None or not sys.stdout.isatty(), True)
    try:
        found = _read(timelines, report, no_text)
        opening = _up_to_the_first_success(found, timelines)
        chosen, task = _fitted(chosen, opening[-1], path)
        destination = Destination(chosen, path, task)
        destination.check()
        with explaining_write_errors(path):
            destination.write(chain(opening, found))
    finally:
        report.clear_progress()
    raise typer.Exit(report.finish())


def _fitted(chosen: OutputFormat, first: "Timeline", path: Path | None) -> tuple[OutputFormat, str]:
    """The format with the writer for this kind of record, and the task that made the record."""
    from clintime.formats.saved_records import has_dates_only
    from clintime.patients.patient import Patient

    if isinstance(first, Patient):
        return chosen.for_patients(path), "timeline"
    if chosen.needs_timeline and has_dates_only(first):
        raise InputError("--format", f"{chosen.name} holds events' times, and these are results of `clintime dates`")
    return chosen, "dates" if has_dates_only(first) else "timeline"


def _up_to_the_first_success(timelines: Iterator["Timeline"], sources: Iterable[Path]) -> list["Timeline"]:
    """Nothing is written, and so nothing is replaced, until there is one record that did not fail."""
    opening = []
    for timeline in timelines:
        opening.append(timeline)
        if not getattr(timeline, "error", None):
            return opening
    raise InputError(", ".join(map(str, sources)), "no note to export")


def _read(paths: Iterable[Path], report: "Report", no_text: bool) -> Iterator["Timeline"]:
    from clintime.exports.no_text import without_quotations, without_text
    from clintime.inputs.saved_timelines import BOTH_KINDS, read_timelines
    from clintime.patients.no_text import patient_without_text
    from clintime.patients.patient import Patient

    kinds = set()
    for path in paths:
        for found in read_timelines(path):
            if isinstance(found, InputError):
                report.add("", str(found))
                continue
            kinds.add(isinstance(found, Patient))
            if len(kinds) > 1:
                raise InputError("the input", BOTH_KINDS)
            if isinstance(found, Patient):
                report.add(found.patient, None)
                yield patient_without_text(found) if no_text else found
            else:
                report.add(found.id, found.error and f"{found.id} had failed: {without_quotations(found.error)}")
                yield without_text(found) if no_text else found


def _zone(name: str | None) -> tzinfo | None:
    from zoneinfo import ZoneInfo

    if name is None:
        return None
    if _UTC_OFFSET.fullmatch(name):
        return datetime.strptime(name, "%z").tzinfo
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(name)
    raise InputError("--time-zone", f"{name!r} is neither a zone like Europe/Paris nor an offset like +01:00")


def _day(text: str | None) -> str | None:
    try:
        return None if text is None else date.fromisoformat(text).isoformat()
    except ValueError:
        raise InputError("--nlp-date", f"{text!r} is not a date like 2024-03-31") from None
