"""The arguments that `dates` and `timeline` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from clintime.cli.output_formats import FORMATS


class Device(StrEnum):
    AUTO = "auto"
    CPU = "cpu"
    CUDA = "cuda"


class Engine(StrEnum):
    LOCAL = "local"
    SPARK = "spark"


class Order(StrEnum):
    MDY = "mdy"
    DMY = "dmy"


Inputs = Annotated[
    list[str],
    typer.Argument(
        help="Text, brat, i2b2 XML, JSONL, CSV or Parquet files; folders; or - for standard input.", show_default=False
    ),
]
Admitted = Annotated[str | None, typer.Option(metavar="DATE", help="The admission date, in place of the text's.")]
Discharged = Annotated[str | None, typer.Option(metavar="DATE", help="The discharge date, in place of the text's.")]
Written = Annotated[str | None, typer.Option(metavar="DATE", help="The note's own date, in place of the text's.")]
DateOrder = Annotated[
    Order | None, typer.Option(help="How to read 03/04. By default the dates in the note and its table decide.")
]
Model = Annotated[
    str | None,
    typer.Option(
        "--model",
        metavar="MODEL",
        help="A shipped model, a folder that the pipeline wrote, or GIT_URL[@REVISION]#FOLDER.",
    ),
]
OutputFormat = Annotated[
    str | None,
    typer.Option(
        "--format",
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)}. By default a table on a terminal, and JSONL otherwise.",
    ),
]
Output = Annotated[
    str | None,
    typer.Option("-o", "--output", metavar="PATH", help="Write here, in the extension's format. A killed run resumes."),
]
NoText = Annotated[bool, typer.Option("--no-text", help="Leave the note and its snippets out of the output.")]
FirstHospitalDay = Annotated[int, typer.Option(min=0, max=1, help="The number that the day of admission has.")]
FirstDayOfLife = Annotated[int, typer.Option(min=0, max=1, help="The number that the day of birth has.")]
MinConfidence = Annotated[
    float | None, typer.Option(min=0, max=1, help="Leave less certain dates empty. The shipped resolver uses 0.5.")
]
Cues = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Further cue words for whose an event is, allergies and doubt.")
]
Synonyms = Annotated[
    Path | None, typer.Option(metavar="FILE", help="A CSV of your own `term` and `concept`, with `system` and `code`.")
]
Encoder = Annotated[
    Path | None,
    typer.Option(metavar="FOLDER", help="A local copy of the encoder, for a model that was not exported with its own."),
]


def _column(what: str) -> Any:
    return typer.Option(metavar="NAME", help=f"The column that holds {what}.", rich_help_panel="Tables of notes")


TextColumn = Annotated[str | None, _column("the text")]
IdColumn = Annotated[str | None, _column("the id")]
AdmittedColumn = Annotated[str | None, _column("the admission date")]
DischargedColumn = Annotated[str | None, _column("the discharge date")]
WrittenColumn = Annotated[str | None, _column("the note's own date")]
PatientColumn = Annotated[str | None, _column("the patient's id")]
EncounterColumn = Annotated[str | None, _column("the id of the stay or visit")]
BornColumn = Annotated[str | None, _column("the date of birth")]

_SCALE = "Large jobs"
Jobs = Annotated[
    int | None,
    typer.Option(
        "-j",
        "--jobs",
        min=1,
        metavar="N",
        help="Worker processes. By default as many as pay off, on the cores that are free.",
        rich_help_panel=_SCALE,
    ),
]
DeviceName = Annotated[
    Device,
    typer.Option(
        help="Where the model runs. For an exported model `auto` is the CPU, and `cuda` needs onnxruntime-gpu.",
        rich_help_panel=_SCALE,
    ),
]
EngineName = Annotated[Engine, typer.Option(help="Spark reads and writes Parquet.", rich_help_panel=_SCALE)]
SparkMaster = Annotated[
    str | None, typer.Option(metavar="URL", help="Spark's master. By default this machine.", rich_help_panel=_SCALE)
]
