"""The formats that results can be written in. A writer is imported only when it is used."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from clintime.problems import InputError


@dataclass(frozen=True)
class OutputFormat:
    name: str
    extensions: tuple[str, ...]
    kind: Literal["text", "binary", "per-note"]
    """`text` and `binary` writers take (notes, stream). A `per-note` writer takes a note, and returns a file's text."""
    writer: str
    """As `module:function`."""
    needs_timeline: bool = False
    takes_task: bool = False
    """The writer also takes `task="dates"` or `task="timeline"`."""

    def load(self) -> Callable[..., Any]:
        module, _, function = self.writer.partition(":")
        writer: Callable[..., Any] = getattr(import_module(module), function)
        return writer


_ROWS = (
    OutputFormat("table", (".txt",), "text", "clintime.cli.writing:write_tables", takes_task=True),
    OutputFormat("jsonl", (".jsonl", ".ndjson", ".json"), "text", "clintime.cli.writing:write_lines"),
    OutputFormat("html", (".html", ".htm"), "text", "clintime.web.page:write_page"),
)
FORMATS = {row.name: row for row in _ROWS}
EXTENSIONS = {extension: row for row in _ROWS for extension in row.extensions}


def choose_format(name: str | None, output: Path | None, task: str, on_a_terminal: bool) -> OutputFormat:
    """The one named; else that of the output's longest known extension; else the default."""
    if name is not None and name.lower() not in FORMATS:
        raise InputError("--format", f"{name!r} is not one of {', '.join(FORMATS)}")
    if name is not None:
        chosen = FORMATS[name.lower()]
    elif output is None:
        chosen = FORMATS["table" if on_a_terminal else "jsonl"]
    elif known := [extension for extension in EXTENSIONS if output.name.lower().endswith(extension)]:
        chosen = EXTENSIONS[max(known, key=len)]
    else:
        raise InputError(
            output, f"the extension does not name a format; use one of {', '.join(EXTENSIONS)}, or --format"
        )
    if chosen.needs_timeline and task != "timeline":
        raise InputError("--format", f"{chosen.name} holds events' times, which only `clintime timeline` gives")
    return chosen
