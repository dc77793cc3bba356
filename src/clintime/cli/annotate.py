"""`clintime annotate`"""

import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from clintime.cli import options
from clintime.problems import InputError, require_extra

if TYPE_CHECKING:
    from clintime.inputs.requests import Request
    from clintime.web.annotation.store import Store

_Order = Literal["mdy", "dmy"] | None


def annotate(
    folder: Annotated[Path, typer.Argument(help="Holds the notes. Labels go into its annotations/ folder.")],
    annotator: Annotated[int, typer.Option(min=1, help="Your number. Each annotator has their own files.")] = 1,
    prefill: Annotated[bool, typer.Option("--prefill", help="Start from the model's event times.")] = False,
    find_events: Annotated[bool, typer.Option(help="Let the model mark events in notes that bring none.")] = True,
    model: options.Model = None,
    date_order: options.DateOrder = None,
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="On 127.0.0.1. By default the last one used here, if free.")
    ] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser, when run from a terminal.")] = True,
) -> None:
    """Label or correct timelines in a browser."""
    require_extra("annotate", "annotate", "fastapi", "uvicorn")
    import threading
    import webbrowser

    from clintime.web.annotation.address import listen_again
    from clintime.web.annotation.server import make_app, make_server
    from clintime.web.wording import counted

    order: _Order = None if date_order is None else "dmy" if date_order is options.Order.DMY else "mdy"
    store = open_store(folder, annotator, model, order, prefill, find_events)
    listener, launch = listen_again(folder, annotator, port)
    with listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/?token={launch.token}"
        print(
            f"Annotator {annotator}, {counted(len(store.notes), 'note')}. Open this; Ctrl+C stops the tool.",
            file=sys.stderr,
        )
        print(address, flush=True)
        if browser and sys.stdout.isatty():
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            make_server(make_app(store, launch)).run([listener])


def open_store(
    folder: Path, annotator: int, model: str | None, order: _Order, prefill: bool, find_events: bool
) -> "Store":
    from clintime.document.note import Note
    from clintime.exports.no_text import without_words_of
    from clintime.pipeline import load
    from clintime.web.annotation.store import Store

    requests, pipeline = _read_notes(folder, order), load(model)

    def predict(note: Note) -> Note:
        request = requests[note.id]
        [result] = pipeline.run([request], "timeline" if find_events or request.brings_events else "dates", order)
        if result.error:
            raise InputError(folder, without_words_of(note.text, result.error))
        return result

    store = Store(folder, annotator, [request.note for request in requests.values()], predict, prefill)
    problems = [store.summary(number)["problem"] for number in range(len(store.notes))]
    for problem in filter(None, problems):
        print(f"warning: one note cannot be opened: {problem}", file=sys.stderr)
    if None in problems:
        store.read(problems.index(None))  # A model that cannot load should say so here, and not in the browser.
    return store


def _read_notes(folder: Path, order: _Order) -> dict[str, "Request"]:
    from clintime.corpora.splits import SPLITS
    from clintime.formats.label_folder import ANNOTATIONS
    from clintime.inputs.discovery import input_files, read_requests
    from clintime.web.annotation.store import is_inside

    if not folder.is_dir():
        raise InputError(folder, "no such folder")
    requests: dict[str, Request] = {}
    for path in input_files([folder])[0]:
        top = path.relative_to(folder).parts[0]
        if top == ANNOTATIONS:
            continue
        if not is_inside(path, folder):
            print(f"warning: {path}: left out, since it leads out of {folder}", file=sys.stderr)
            continue
        for request in read_requests([path], order):
            note = request.note
            if note.error:
                print(f"warning: left out: {note.error}", file=sys.stderr)
            elif note.id in requests:
                raise InputError(path, f"an earlier note has the id {note.id!r} too, and their labels would collide")
            else:
                requests[note.id] = replace(request, note=replace(note, meta={"split": top} if top in SPLITS else {}))
    if not requests:
        raise InputError(folder, "holds no notes")
    return requests
