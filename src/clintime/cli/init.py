"""`clintime init`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Profile(StrEnum):
    DEFAULT = "default"
    OPEN = "open"
    PAPER = "paper"
    OWN = "own"


def init(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    profile: Annotated[
        Profile,
        typer.Option(
            help="`open` adds the public corpora; `paper` runs on your i2b2, and `own` on notes that you label."
        ),
    ] = Profile.DEFAULT,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Replace a workspace's code and params, and keep its cache.")
    ] = False,
) -> None:
    """Make a git and DVC workspace that holds the pipeline."""
    from clintime.corpora.i2b2 import LAYOUT
    from clintime.workspace.commands import create

    create(folder, profile.value, refresh)
    print(f"{folder} is ready; run `clintime repro` in it.", file=sys.stderr)
    if profile is Profile.PAPER:
        print(f"It reads {folder / 'data/raw/i2b2'}. {LAYOUT}", file=sys.stderr)
    if profile is Profile.OWN and not refresh:
        print("First put your notes in its data/raw/own, and run `clintime annotate data/raw/own`.", file=sys.stderr)
