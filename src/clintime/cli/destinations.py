"""Where a command that reads saved results writes its report."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from clintime.cli.writing import opened
from clintime.formats.atomic import writing
from clintime.problems import InputError


@contextmanager
def text_output(path: Path | None, inputs: Iterable[Path]) -> Iterator[IO[str]]:
    """Standard output, a pipe, or a file that appears only if the block succeeds."""
    if path and path.is_dir():
        raise InputError(path, "is a folder; name a file")
    if path and path.is_file() and any(source.is_file() and path.samefile(source) for source in inputs):
        raise InputError(path, "is also an input, and would be overwritten")
    with ExitStack() as stack:
        try:
            is_a_stream = path is None or (path.exists() and not path.is_file())
            stream = stack.enter_context(opened(path) if is_a_stream or not path else writing(path.resolve()))
        except OSError as error:
            raise InputError(path, f"cannot be written: {error.strerror or error}") from None
        yield stream
