"""`clintime patients`"""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from clintime.cli import options
from clintime.cli.output_formats import choose_format
from clintime.problems import InputError

if TYPE_CHECKING:
    from clintime.patients.cohort import LeftOut
    from clintime.patients.patient import Patient

_MOST_WARNINGS = 1000


def patients(
    timelines: Annotated[
        list[str], typer.Argument(help="What `clintime timeline` saved: JSONL, Parquet, folders of them, or `-`.")
    ],
    output_format: options.OutputFormat = None,
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="PATH", help="Write here, in the extension's format.")
    ] = None,
    synonyms: options.Synonyms = None,
    no_text: options.NoText = False,
    engine: options.EngineName = options.Engine.LOCAL,
    spark_master: options.SparkMaster = None,
) -> None:
    """Merge the timelines of each patient's notes into one history of episodes.

    clintime timeline notes.csv -o notes.jsonl

    clintime patients notes.jsonl -o patients.jsonl
    """
    from clintime.cli import spark_patients
    from clintime.cli.destinations import (
        explaining_write_errors,
        output_path,
        refuse_a_piped_copy,
        refuse_to_write_among,
    )
    from clintime.cli.writing import Destination
    from clintime.patients.cohort import stream_patients
    from clintime.patients.concepts.vocabulary import load_vocabulary
    from clintime.patients.no_text import patient_without_text

    is_spark, paths, path = engine is options.Engine.SPARK, list(map(Path, timelines)), output_path(output)
    if spark_master and not is_spark:
        raise InputError("--spark-master", "needs --engine spark")
    # Spark writes a folder, whose name needs no extension.
    is_a_folder = is_spark and path is not None and not path.suffix
    chosen = choose_format(output_format or ("parquet" if is_a_folder else None), path, "timeline", sys.stdout.isatty())
    destination = Destination(chosen.for_patients(path), path, "timeline")
    destination.check()
    refuse_to_write_among([*paths, *filter(None, [synonyms])], path)
    refuse_a_piped_copy(paths, path)
    vocabulary, tally = load_vocabulary(synonyms), _Tally(", ".join(timelines))
    with ExitStack() as stack:
        if is_spark:
            run = stack.enter_context(spark_patients.running(timelines, spark_master, synonyms, no_text, tally.add))
            if chosen.name == "parquet" and output and path:
                tally.patients, tally.notes = run.counts()
                tally.require_a_patient()
                run.write_folder(output)
                raise typer.Exit(tally.finish())
            merged = run.patients()
        else:
            merged = stream_patients(paths, vocabulary, tally.add)
            merged = map(patient_without_text, merged) if no_text else merged
        with explaining_write_errors(path):
            # Nothing is written, and so nothing is replaced, until there is one patient.
            counted = tally.counting(merged)
            destination.write(chain([next(counted)], counted))
    raise typer.Exit(tally.finish())


class _Tally:
    """What the command says on standard error. It never quotes a note."""

    def __init__(self, source: str) -> None:
        self.patients = self.notes = self._errors = self._warnings = 0
        self._source, self._left_out = source, Counter[str]()

    def add(self, problem: "LeftOut | InputError") -> None:
        from clintime.cli.reporting import say

        if isinstance(problem, InputError):
            self._errors += 1
            say(f"error: {problem}")
        else:
            self._left_out[problem.cause] += 1
            say(f"warning: {problem.note} {problem.cause}, and was left out")

    def counting(self, merged: Iterable["Patient"]) -> Iterator["Patient"]:
        from clintime.cli.reporting import say
        from clintime.patients.no_text import without_concepts

        for patient in merged:
            self.patients += 1
            self.notes += len(patient.sources)
            for warning in (warning for warning in patient.warnings if not warning.endswith("left out")):
                self._warnings += 1
                if self._warnings <= _MOST_WARNINGS:
                    say(f"warning: patient {patient.patient}: {without_concepts(warning)}")
            yield patient
        self.require_a_patient()

    def require_a_patient(self) -> None:
        from clintime.patients.cohort import DATES_ONLY, NO_DATE, NO_PATIENT, NO_TEXT

        remedies = {
            NO_PATIENT: "; give `clintime timeline` a `patient` column, or name one with --patient-column",
            NO_DATE: "; give `clintime timeline` a `written` column, or name one with --written-column",
            DATES_ONLY: "; save the notes with `clintime timeline`",
            NO_TEXT: "; give --no-text to `clintime patients`, and not to `clintime timeline`",
        }
        if not self.patients:
            cause = max(self._left_out, key=self._left_out.__getitem__, default="")
            raise InputError(self._source, f"no note can be merged{remedies.get(cause, '')}")

    def finish(self) -> int:
        """Returns the exit status."""
        from clintime.cli.reporting import say
        from clintime.patients.cohort import FAILED

        if self._warnings > _MOST_WARNINGS:
            say(f"{self._warnings - _MOST_WARNINGS:,} more warnings are in the patients' records")
        causes = [f"{cause} ({count:,})" for cause, count in sorted(self._left_out.items())]
        causes += [f"could not be read ({self._errors:,})"] if self._errors else []
        if causes:
            unmerged = self._left_out.total() + self._errors
            say(f"{unmerged:,} of {self.notes + unmerged:,} notes were left out: {'; '.join(causes)}")
        return int(bool(self._errors or self._left_out[FAILED]))
