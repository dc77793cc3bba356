"""Run the pipeline over the inputs, write the results, and report what went wrong."""

import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import IO

from clintime.api.inputs import STANDARD_INPUT, input_files, read_requests
from clintime.api.pipeline import Pipeline, Task
from clintime.api.requests import Request, read_date
from clintime.cli.options import Format
from clintime.expressions.forms import DateOrder
from clintime.formats.files import writing
from clintime.formats.records import to_line
from clintime.notes.note import Note
from clintime.problems import InputError

_FORMATS = {".jsonl": Format.JSONL, ".ndjson": Format.JSONL, ".json": Format.JSONL, ".txt": Format.TABLE}
_PROGRESS_EVERY = 50


class _NothingReadableError(Exception):
    """Raised inside the write, so that an earlier output file stays as it was."""


def run_batch(
    pipeline: Pipeline,
    task: Task,
    inputs: Sequence[Path],
    dates: Mapping[str, str | None],
    order: DateOrder | None,
    chosen: Format | None,
    output: Path | None,
) -> int:
    """Returns the exit status."""
    output = None if output == STANDARD_INPUT else output
    style = chosen or _format_for(output)
    try:
        given = {name: read_date(value, f"--{name}", order) for name, value in dates.items()}
    except ValueError as error:
        raise InputError("arguments", str(error)) from None
    files, skipped = input_files(inputs, output)
    if skipped:
        _say(f"warning: passed over {len(skipped)} files that are not notes, such as {skipped[0]}")
    if not files:
        raise InputError(", ".join(map(str, inputs)), "holds no notes")
    if output and output.resolve() in (path.resolve() for path in files):
        raise InputError(output, "is an input too, and would be overwritten")
    results = pipeline.run(_prepared(read_requests(files, order), given), task, order)
    try:
        with writing(output) if output else nullcontext(sys.stdout) as stream:
            done, failures = _write(results, task, style, stream)
            if failures == done:
                raise _NothingReadableError
    except _NothingReadableError:
        return 2
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError(output or "standard output", f"cannot be written: {error.strerror}") from None
    if failures:
        _say(f"{failures} of {done} notes failed")
    return int(failures > 0)


def _format_for(output: Path | None) -> Format:
    if output is None:
        return Format.TABLE if sys.stdout.isatty() else Format.JSONL
    if output.suffix.lower() not in _FORMATS:
        raise InputError(output, f"the extension does not name a format; use one of {', '.join(_FORMATS)}, or --format")
    return _FORMATS[output.suffix.lower()]


def _prepared(requests: Iterable[Request], given: Mapping[str, str | None]) -> Iterator[Request]:
    """A row's own dates come before those on the command line."""
    seen: set[str] = set()
    for request in requests:
        note = request.note
        if not note.error:
            note = replace(
                note,
                admitted=note.admitted or given["admitted"],
                discharged=note.discharged or given["discharged"],
                written=note.written or given["written"],
            )
            if note.id in seen:
                note = replace(note, warnings=(*note.warnings, "an earlier note has the same id"))
            seen.add(note.id)
        yield replace(request, note=note)


def _write(results: Iterable[Note], task: Task, style: Format, stream: IO[str]) -> tuple[int, int]:
    done = failures = 0
    shows_progress = sys.stderr.isatty() and not stream.isatty()
    for done, note in enumerate(results, 1):
        if style is Format.JSONL:
            stream.write(to_line(note))
        elif not note.error:
            from clintime.cli.tables import print_note

            print_note(note, task, stream)
        failures += bool(note.error)
        for line in chain(
            [f"error: {note.error}"] if note.error else [],
            (f"warning: {note.id}: {warning}" for warning in note.warnings),
        ):
            _say(line)
        if shows_progress and done % _PROGRESS_EVERY == 0:
            print(f"{done:,} notes", end="\r", file=sys.stderr)
    return done, failures


def _say(line: str) -> None:
    print(line, file=sys.stderr)
