"""`clintime repro`"""

from pathlib import Path

import typer

from clintime.problems import require_extra


def repro(context: typer.Context) -> None:
    """Run `dvc repro`, with any of its arguments, and this environment first on PATH."""
    # An hour into a run is too late to learn that a later stage cannot start.
    require_extra("train", "repro", "dvc", "h5py", "lightgbm", "onnx", "pooch", "sklearn", "torch", "transformers")
    from clintime.workspace import commands as workspace

    raise typer.Exit(workspace.repro(Path.cwd(), context.args))
