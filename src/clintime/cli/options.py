"""The arguments that `dates` and `timeline` share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    TABLE = "table"
    JSONL = "jsonl"


class Order(StrEnum):
    MDY = "mdy"
    DMY = "dmy"


Inputs = Annotated[
    list[Path],
    typer.Argument(
        help="Text, i2b2 XML, JSONL, CSV or Parquet files; folders; or - for standard input.", show_default=False
    ),
]
Admitted = Annotated[str | None, typer.Option(metavar="DATE", help="The admission date, in place of the text's.")]
Discharged = Annotated[str | None, typer.Option(metavar="DATE", help="The discharge date, in place of the text's.")]
Written = Annotated[str | None, typer.Option(metavar="DATE", help="The note's own date, in place of the text's.")]
DateOrder = Annotated[Order | None, typer.Option(help="How to read 03/04. By default each note's own dates decide.")]
Model = Annotated[
    str | None, typer.Option(metavar="NAME_OR_FOLDER", help="A shipped model, or a folder that the pipeline wrote.")
]
OutputFormat = Annotated[
    Format | None, typer.Option("--format", help="By default a table on a terminal, and JSONL otherwise.")
]
Output = Annotated[Path | None, typer.Option("-o", "--output", help="Write here: .jsonl, or .txt for the table.")]
FirstHospitalDay = Annotated[int, typer.Option(min=0, max=1, help="The number that the day of admission has.")]
FirstDayOfLife = Annotated[int, typer.Option(min=0, max=1, help="The number that the day of birth has.")]
MinConfidence = Annotated[
    float | None, typer.Option(min=0, max=1, help="Leave less certain dates empty. The shipped resolver uses 0.5.")
]
