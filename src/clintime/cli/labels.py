"""`clintime labels`"""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from clintime.problems import InputError

app = typer.Typer(help="Make, review and correct the stand-off labels of the corpus `real`.", no_args_is_help=True)

Raw = Annotated[
    Path, typer.Option("--texts", envvar="CLINTIME_MIRROR", metavar="FOLDER", help="Where the sources were fetched to.")
]
_RAW = Path("data/raw")


@app.command()
def sentences(names: Annotated[list[str], typer.Argument(help="Such as e3c-EN100006.")], raw: Raw = _RAW) -> None:
    """Print notes with their sentences numbered, to write listings from."""
    from clintime.corpora.real import Texts
    from clintime.formats.markup.listing import numbered_sentences

    texts = Texts(raw)
    for name in names:
        print(f"== {name}", *numbered_sentences(texts[name].text), sep="\n")


@app.command()
def show(path: Annotated[Path, typer.Argument(help="A .labels file.")], raw: Raw = _RAW) -> None:
    """Print a note with its labels inline, in the corpus markup."""
    from clintime.corpora.real import Texts, read_labels
    from clintime.formats.markup.syntax import format_markup

    sys.stdout.write(format_markup(read_labels(path, Texts(raw))))


@app.command()
def save(
    paths: Annotated[list[Path], typer.Argument(help="NAME.list, or NAME.note as `show` prints it.")],
    labels: Annotated[Path, typer.Option("--to", metavar="FOLDER", help="The corpus's labels.")] = Path("data/real"),
    second: Annotated[bool, typer.Option("--second", help="Store them as a second, blind labelling.")] = False,
    raw: Raw = _RAW,
) -> None:
    """Check labels, and store them without their text."""
    from clintime.corpora.real import SECOND, SOURCES, Texts
    from clintime.formats.atomic import write_text
    from clintime.formats.files import read_text
    from clintime.formats.markup import listing, standoff
    from clintime.formats.markup.reader import labelled_note
    from clintime.formats.markup.syntax import split_markup
    from clintime.problems import Repairs

    texts, faulty = Texts(raw), 0
    for path in paths:
        try:
            text, content = texts[path.stem], read_text(path, Repairs()).replace("\r\n", "\n")
            if path.suffix == listing.SUFFIX:
                marked = listing.read_listing(content, text.text, str(path))
            elif (marked := split_markup(content, str(path))).text.rstrip() != text.text.rstrip():
                raise InputError(path, "its text is no longer the source's; change only the labels")
            marked = replace(marked, text=text.text, header={"voice": SOURCES[text.source].voice} | marked.header)
            labelled_note(marked, text.name, str(path))
        except InputError as error:
            print(error, file=sys.stderr)
            faulty += 1
            continue
        target = labels / (SECOND if second else text.split) / f"{text.name}{standoff.SUFFIX}"
        write_text(target, standoff.format_standoff(marked, text.source))
    print(f"{len(paths) - faulty} notes saved, {faulty} with faults", file=sys.stderr)
    raise typer.Exit(int(faulty > 0))
