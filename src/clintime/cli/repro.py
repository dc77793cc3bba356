"""`clintime repro`"""

from pathlib import Path

import typer


def repro(context: typer.Context) -> None:
    """Run `dvc repro`, with any of its arguments, and this environment first on PATH."""
    from clintime.workspace import commands as workspace

    raise typer.Exit(workspace.repro(Path.cwd(), context.args))
