"""`dates` and `timeline` take the same arguments and differ only in their task."""

import math
import sys
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal

import typer

from clintime.cli import options
from clintime.cli.output_formats import choose_format
from clintime.problems import InputError

Order = Literal["mdy", "dmy"] | None


def notes_command(task: Literal["dates", "timeline"], summary: str) -> Callable[..., None]:
    def command(
        inputs: options.Inputs,
        admitted: options.Admitted = None,
        discharged: options.Discharged = None,
        written: options.Written = None,
        date_order: options.DateOrder = None,
        model: options.Model = None,
        output_format: options.OutputFormat = None,
        output: options.Output = None,
        no_text: options.NoText = False,
        min_confidence: options.MinConfidence = None,
        first_hospital_day: options.FirstHospitalDay = 1,
        first_day_of_life: options.FirstDayOfLife = 1,
        encoder: options.Encoder = None,
        cues: options.Cues = None,
        synonyms: options.Synonyms = None,
        text_column: options.TextColumn = None,
        id_column: options.IdColumn = None,
        admitted_column: options.AdmittedColumn = None,
        discharged_column: options.DischargedColumn = None,
        written_column: options.WrittenColumn = None,
        patient_column: options.PatientColumn = None,
        encounter_column: options.EncounterColumn = None,
        born_column: options.BornColumn = None,
        jobs: options.Jobs = None,
        device: options.DeviceName = options.Device.AUTO,
        engine: options.EngineName = options.Engine.LOCAL,
        spark_master: options.SparkMaster = None,
    ) -> None:
        from clintime.batch.job import Job
        from clintime.cli.batch import run_batch
        from clintime.cli.destinations import output_path
        from clintime.cli.reporting import say
        from clintime.cli.writing import Destination
        from clintime.inputs.columns import Columns
        from clintime.inputs.discovery import Inputs

        order: Order = None if date_order is None else "dmy" if date_order is options.Order.DMY else "mdy"
        dates = _dates({"admitted": admitted, "discharged": discharged, "written": written}, order)
        columns = Columns.of(
            text=text_column,
            id=id_column,
            admitted=admitted_column,
            discharged=discharged_column,
            written=written_column,
            patient=patient_column,
            encounter=encounter_column,
            born=born_column,
        )
        settings = {
            "model": model,
            "min_confidence": min_confidence,
            "first_hospital_day": first_hospital_day,
            "first_day_of_life": first_day_of_life,
            "encoder": encoder,
            "cues": cues,
            "synonyms": synonyms,
            "device": device.value,
        }
        if min_confidence is not None and math.isnan(min_confidence):
            raise InputError("--min-confidence", "must lie between 0 and 1")
        if engine is options.Engine.SPARK:
            from clintime.cli.spark_engine import SparkRun
            from clintime.inputs.requests import RowReader

            spark = SparkRun(inputs, output, output_format, spark_master, jobs)
            raise typer.Exit(spark.run(task, RowReader(columns, order, dates), settings, no_text))
        if spark_master:
            raise InputError("--spark-master", "needs --engine spark")
        path = output_path(output)
        destination = Destination(choose_format(output_format, path, task, sys.stdout.isatty()), path, task)
        destination.check()
        notes = Inputs(map(Path, inputs), columns, path, dates, say)
        job = Job.of(task, order, no_text=no_text, **settings)
        raise typer.Exit(run_batch(job, notes, dates, destination, jobs))

    command.__name__, command.__doc__ = task, summary
    return command


def _dates(given: Mapping[str, str | None], order: Order) -> dict[str, str | None]:
    from clintime.inputs.values import read_dates

    try:
        return read_dates(given, order, "--")
    except ValueError as error:
        raise InputError("arguments", str(error)) from None


dates = notes_command("dates", "Find time expressions, and resolve them to dates.")
timeline = notes_command("timeline", "Resolve the dates, and give every event a start, duration and end.")
