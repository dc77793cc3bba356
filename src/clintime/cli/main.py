"""The `clintime` command."""

import os
import sys
from typing import Annotated

import typer

from clintime.cli import agreement, annotate, audit, export, init, lint, notes_command, query, repro, score
from clintime.problems import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(notes_command.dates)
app.command()(notes_command.timeline)
app.command()(export.export)
app.command()(query.query)
app.command()(score.score)
app.command()(agreement.agreement)
app.command()(annotate.annotate)
app.command()(lint.lint)
app.command()(init.init)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(repro.repro)
app.command()(audit.audit)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"clintime {version('clintime')}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn English clinical notes into timelines."""


def run() -> None:
    try:
        app(prog_name="clintime")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough; Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
