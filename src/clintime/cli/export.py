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
from clintime.cli.output_formats import choose_format
from clintime.problems import InputError

if TYPE_CHECKING:
    from clintime.cli.reporting import Report
    from clintime.document.note import Note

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
        int | None, typer.Option(min=1, max=2**31 - 1, metavar="N", help="OMOP: the first note_nlp_id. By default 1.")
    ] = None,
    no_text: options.NoText = False,
) -> None:
    """Convert saved dates or timelines to another format, with no model.

    clintime export cohort.jsonl -o cohort.csv

    clintime export cohort.jsonl --format i2b2 -o folder
    """
    from clintime.cli.destinations import explaining_write_errors, output_path, refuse_a_piped_copy
    from clintime.cli.reporting import Report
    from clintime.cli.writing import Destination
    from clintime.exports.no_text import without_text
    from clintime.formats.saved_records import has_dates_only

    path = output_path(output)
    chosen = choose_format(output_format, path, "timeline", sys.stdout.isatty())
    chosen = chosen.given(time_zone=_zone(time_zone), nlp_date=_day(nlp_date), first_id=first_id)
    if no_text:
        chosen.check_without_text()
    Destination(chosen, path, "timeline").check()
    _refuse_to_write_among(timelines, path)
    if no_text or chosen.name != "jsonl":  # Otherwise a second run would refuse its own first output.
        refuse_a_piped_copy(timelines, path)
    report = Report(lambda: None, path is not None or not sys.stdout.isatty(), True)
    try:
        notes = map(without_text, _read(timelines, report)) if no_text else _read(timelines, report)
        opening = _up_to_the_first_success(notes, timelines)
        task = "dates" if has_dates_only(opening[-1]) else "timeline"
        if chosen.needs_timeline and task != "timeline":
            raise InputError(
                "--format", f"{chosen.name} holds events' times, and these are results of `clintime dates`"
            )
        with explaining_write_errors(path):
            Destination(chosen, path, task).write(chain(opening, notes))
    finally:
        report.clear_progress()
    raise typer.Exit(report.finish())


def _up_to_the_first_success(notes: Iterator["Note"], sources: Iterable[Path]) -> list["Note"]:
    """Nothing is written, and so nothing is replaced, until there is one note that did not fail."""
    opening = []
    for note in notes:
        opening.append(note)
        if not note.error:
            return opening
    raise InputError(", ".join(map(str, sources)), "no note to export")


def _read(paths: Iterable[Path], report: "Report") -> Iterator["Note"]:
    from clintime.exports.no_text import without_quotations
    from clintime.formats.saved_records import read_saved

    for found in chain.from_iterable(map(read_saved, paths)):
        if isinstance(found, InputError):
            report.add("", str(found))
        else:
            report.add(found.id, found.error and f"{found.id} had failed: {without_quotations(found.error)}")
            yield found


def _refuse_to_write_among(inputs: list[Path], output: Path | None) -> None:
    from clintime.cli.destinations import is_a_record_file, refuse_to_overwrite

    refuse_to_overwrite(inputs, output, is_a_record_file)
    for source in inputs:
        if output and is_a_record_file(output) and source.resolve() in output.resolve().parents:
            raise InputError(output, f"would be read as one of the records in {source}; put it elsewhere")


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
