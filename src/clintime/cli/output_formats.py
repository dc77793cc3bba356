"""The formats that results can be written in. A writer is imported only when it is used."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from clintime.problems import InputError


@dataclass(frozen=True)
class OutputFormat:
    name: str
    extensions: tuple[str, ...]
    kind: Literal["text", "binary", "per-note", "folder"]
    """`text` and `binary` writers take (notes, stream). A `per-note` writer takes a note, and returns a file's text.
    A `folder` writer takes (patients, folder)."""
    writer: str
    """As `module:function`."""
    needs_timeline: bool = False
    needs_text: bool = False
    takes_task: bool = False
    """The writer also takes `task="dates"` or `task="timeline"`."""
    warns: bool = False
    """The writer also takes `warn`, to say what the format could not hold."""
    flags: tuple[str, ...] = ()
    """The keyword arguments of the writer that `clintime export` has flags for."""
    settings: Mapping[str, object] = field(default_factory=dict, compare=False)

    def given(self, **flags: object) -> "OutputFormat":
        """With the flags that are set. One that is meant for another format is refused."""
        settings = {name: value for name, value in flags.items() if value is not None}
        for name in settings:
            if name not in self.flags:
                owner = next(row.name for row in _ROWS if name in row.flags)
                raise InputError(f"--{name.replace('_', '-')}", f"is for the {owner} format, not {self.name}")
        return replace(self, settings=settings)

    def for_patients(self, output: Path | None) -> "OutputFormat":
        """The same format with the writer that takes patients. OMOP's tables go to a folder, NOTE_NLP to a CSV file."""
        if self.name not in _PATIENT_WRITERS:
            raise InputError("--format", f"{self.name} is for notes; patients go to {', '.join(_PATIENT_WRITERS)}")
        if (
            self.name == "omop"
            and output
            and output.suffix.lower() != ".csv"
            and (output.is_dir() or not output.exists())
        ):
            return replace(self, kind="folder", writer=f"{_EXPORTS}.omop.patients:write_tables")
        return replace(self, writer=_PATIENT_WRITERS[self.name], takes_task=False, warns=self.name == "omop")

    def check_without_text(self) -> None:
        if self.needs_text:
            raise InputError("--no-text", f"the {self.name} format marks up the note's text, so it cannot leave it out")

    def load(self) -> Callable[..., Any]:
        module, _, function = self.writer.partition(":")
        writer: Callable[..., Any] = getattr(import_module(module), function)
        return partial(writer, **self.settings, **({"warn": _warn} if self.warns else {}))


def _warn(remark: str) -> None:
    from clintime.cli.reporting import say

    say(f"warning: {remark}")


_EXPORTS = "clintime.exports"
_ROWS = (
    OutputFormat("table", (".txt",), "text", "clintime.cli.tables:write_tables", takes_task=True),
    OutputFormat("jsonl", (".jsonl", ".ndjson", ".json"), "text", "clintime.cli.writing:write_lines"),
    OutputFormat("html", (".html", ".htm"), "text", "clintime.cli.writing:write_html"),
    OutputFormat("csv", (".csv",), "text", f"{_EXPORTS}.rows:write_csv"),
    OutputFormat("parquet", (".parquet",), "binary", f"{_EXPORTS}.parquet:write_records"),
    OutputFormat("flat-parquet", (".flat.parquet",), "binary", f"{_EXPORTS}.parquet:write_mentions"),
    OutputFormat("i2b2", (".xml",), "per-note", f"{_EXPORTS}.i2b2:format_xml", needs_text=True, warns=True),
    OutputFormat("tsv", (".tsv",), "per-note", f"{_EXPORTS}.tsv:format_tsv", needs_timeline=True, warns=True),
    OutputFormat(
        "fhir", (".fhir.json",), "text", f"{_EXPORTS}.fhir.bundle:write_bundle", warns=True, flags=("time_zone",)
    ),
    OutputFormat(
        "omop",
        (".omop.csv",),
        "text",
        f"{_EXPORTS}.omop.note_nlp:write_note_nlp",
        warns=True,
        flags=("nlp_date", "first_id"),
    ),
)
_PATIENT_WRITERS = {
    "table": "clintime.cli.patient_formats:write_table",
    "jsonl": "clintime.cli.patient_formats:write_lines",
    "html": "clintime.web.patient_page:write_page",
    "csv": f"{_EXPORTS}.episode_rows:write_csv",
    "parquet": "clintime.patients.records:write_parquet",
    "flat-parquet": f"{_EXPORTS}.parquet:write_episodes",
    "fhir": f"{_EXPORTS}.fhir.patients:write_bundle",
    "omop": f"{_EXPORTS}.omop.patients:write_note_nlp",
}
FORMATS = {row.name: row for row in _ROWS}
EXTENSIONS = {extension: row for row in _ROWS for extension in row.extensions}


def choose_format(name: str | None, output: Path | None, task: str, on_a_terminal: bool) -> OutputFormat:
    """By its name, or else by the longest extension that fits, so that `a.omop.csv` is not plain CSV."""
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
