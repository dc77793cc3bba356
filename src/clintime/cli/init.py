"""`clintime init`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from clintime.problems import require_extra


class Profile(StrEnum):
    DEFAULT = "default"
    OPEN = "open"
    PAPER = "paper"
    OWN = "own"


def init(
    folder: Annotated[Path, typer.Argument(help="A new or empty folder, or with --refresh a workspace.")],
    profile: Annotated[
        Profile | None,
        typer.Option(
            help="`open` adds the public corpora; `paper` runs on your i2b2, and `own` on notes that you label. "
            "A refreshed workspace keeps its profile.",
            show_default="default",
        ),
    ] = None,
    refresh: Annotated[
        bool,
        typer.Option("--refresh", help="Give a workspace this release's code. Your params, data and own stages stay."),
    ] = False,
    reset: Annotated[
        bool,
        typer.Option("--reset", help="Refresh, and also replace your params, stages and edits to the shipped notes."),
    ] = False,
) -> None:
    """Make a git and DVC workspace that holds the pipeline, or bring one up to this release."""
    require_extra("train", "init", "dvc")
    from clintime.corpora.i2b2 import LAYOUT
    from clintime.workspace.commands import create, is_workspace
    from clintime.workspace.refresh import refresh as refresh_workspace

    if (refresh or reset) and is_workspace(folder):
        for message in refresh_workspace(folder, profile and profile.value, reset):
            print(message, file=sys.stderr)
        print(f"{folder} is up to date; check `git diff`, and run `clintime repro` in it.", file=sys.stderr)
        return
    create(folder, (profile or Profile.DEFAULT).value)
    print(f"{folder} is ready; run `clintime repro` in it.", file=sys.stderr)
    if profile is Profile.PAPER:
        print(f"It reads {folder / 'data/raw/i2b2'}. {LAYOUT}", file=sys.stderr)
    if profile is Profile.OWN:
        print("First put your notes in its data/raw/own, and run `clintime annotate data/raw/own`.", file=sys.stderr)
