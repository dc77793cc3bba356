"""The `clintime` command."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from clintime.cli import (
    agreement,
    annotate,
    audit,
    export,
    init,
    labels,
    lint,
    notes_command,
    patients,
    query,
    repro,
    score,
)
from clintime.problems import InputError
from clintime.threads import set_up_own_process

_OUTPUT_CLOSED = 141
"""What a shell reports of any program whose reader, such as `head`, has had enough: 128 + SIGPIPE."""
_REQUESTS_TO_END = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        """A closed pipe is caught here, because Typer would exit with 1, which says that notes failed."""
        try:
            try:
                return super().invoke(ctx)
            finally:
                _flush_standard_output()
        except BrokenPipeError:
            raise typer.Exit(_OUTPUT_CLOSED) from None


app = typer.Typer(cls=_Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(notes_command.dates)
app.command()(notes_command.timeline)
app.command()(patients.patients)
app.command()(export.export)
app.command()(query.query)
app.command()(score.score)
app.command()(agreement.agreement)
app.command()(annotate.annotate)
app.command()(lint.lint)
app.add_typer(labels.app, name="labels")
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
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Turn English clinical notes into timelines."""
    if context.invoked_subcommand != "repro":  # Training does gain from threads.
        set_up_own_process()


def run() -> None:
    try:
        with _cleaning_up_when_terminated():
            app(prog_name="clintime")
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}", file=sys.stderr)
        sys.exit(2)


def _flush_standard_output() -> None:
    try:
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and would print the same failure as a traceback.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError("standard output", f"cannot be written: {error.strerror}") from None


@contextmanager
def _cleaning_up_when_terminated() -> Iterator[None]:
    """SIGTERM would end the process on the spot, and leave scratch files. A signal that `nohup` ignores stays so."""
    handled = [number for number in _REQUESTS_TO_END if signal.getsignal(number) is signal.SIG_DFL]
    for number in handled:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
