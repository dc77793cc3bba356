"""`clintime audit`"""

import sys
from pathlib import Path
from typing import Annotated

import typer


def audit(hook: Annotated[str | None, typer.Option(hidden=True)] = None) -> None:
    """Look for the text of this workspace's private notes in git, experiments included."""
    from clintime.workspace import commands as workspace

    leaks = workspace.audit(Path.cwd(), hook)
    for leak in leaks:
        print(leak)
    if leaks:
        print("Git holds note text. Remove it from each place above before you push anything.", file=sys.stderr)
    elif not hook:
        print("No passage of the private notes is in git.", file=sys.stderr)
    raise typer.Exit(int(bool(leaks)))
