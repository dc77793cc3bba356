"""`dates` and `timeline` take the same arguments and differ only in their task."""

from collections.abc import Callable
from typing import Literal

import typer

from clintime.cli import options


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
        min_confidence: options.MinConfidence = None,
        first_hospital_day: options.FirstHospitalDay = 1,
        first_day_of_life: options.FirstDayOfLife = 1,
    ) -> None:
        from clintime.api.pipeline import load
        from clintime.cli.batch import run_batch

        pipeline = load(
            model,
            min_confidence=min_confidence,
            first_hospital_day=1 if first_hospital_day else 0,
            first_day_of_life=1 if first_day_of_life else 0,
        )
        dates = {"admitted": admitted, "discharged": discharged, "written": written}
        order: Literal["mdy", "dmy"] | None = (
            None if date_order is None else "dmy" if date_order is options.Order.DMY else "mdy"
        )
        raise typer.Exit(run_batch(pipeline, task, inputs, dates, order, output_format, output))

    command.__name__, command.__doc__ = task, summary
    return command


dates = notes_command("dates", "Find time expressions, and resolve them to dates.")
timeline = notes_command("timeline", "Resolve the dates, and give every event a start, duration and end.")
