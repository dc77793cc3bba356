"""`clintime lint`"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from clintime.problems import InputError


def lint(
    paths: Annotated[list[Path], typer.Argument(help=".note files, or folders of them.")],
    show: Annotated[bool, typer.Option("--show", help="Print what each label comes to.")] = False,
) -> None:
    """Check notes written in the corpus markup."""
    from clintime.cli.tables import print_note
    from clintime.formats.markup.reader import read_markup

    files = [file for path in paths for file in (sorted(path.rglob("*.note")) if path.is_dir() else [path])]
    if missing := next((file for file in files if not file.is_file()), None if files else paths[0]):
        raise InputError(missing, "no .note file there")
    faulty = 0
    for file in files:
        try:
            note = read_markup(file)
        except InputError as error:
            print(error, file=sys.stderr)
            faulty += 1
            continue
        for task in ("dates", "timeline") if show else ():
            print_note(note, task, sys.stdout)
    print(f"{len(files)} notes, {faulty} with faults", file=sys.stderr)
    raise typer.Exit(int(faulty > 0))
