"""Turn files, folders and standard input into requests. What cannot be read becomes a failed one."""

import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from clintime.api.requests import Request, failed, from_row, id_of
from clintime.expressions.forms import DateOrder
from clintime.formats import note_tables
from clintime.formats.files import NOT_UTF8, decode, read_text
from clintime.problems import InputError, Repairs

STANDARD_INPUT = Path("-")
_KINDS = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".tsv": "csv",
    ".parquet": "parquet",
    ".xml": "xml",
}
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
_JSON_ROW = re.compile(r'\s*\{\s*"')
_XML = re.compile(r"\s*<(?:\?xml|ClinicalNarrativeTemporalAnnotation)")


def input_files(paths: Iterable[Path], output: Path | None = None) -> tuple[list[Path], list[Path]]:
    """The files to read, in order, and those in folders that were passed over as not being notes."""
    files: list[Path] = []
    skipped: list[Path] = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        for found in sorted(path.rglob("*")):
            if found.is_dir() or any(part.startswith(".") for part in found.relative_to(path).parts):
                continue
            is_a_side_file = found.name.endswith(".xml.txt") and found.with_suffix("").exists()
            is_a_note = found.suffix.lower() in (*_KINDS, *_TEXT_SUFFIXES) and not is_a_side_file
            (files if is_a_note and not (output and found.resolve() == output.resolve()) else skipped).append(found)
    return files, skipped


def read_requests(files: Iterable[Path], order: DateOrder | None) -> Iterator[Request]:
    for path in files:
        name = "stdin" if path == STANDARD_INPUT else path.stem
        try:
            yield from _read(path, name, order)
        except InputError as error:
            yield failed(name, error)


def _read(path: Path, name: str, order: DateOrder | None) -> Iterator[Request]:
    kind, repairs = _KINDS.get(path.suffix.lower()), Repairs()
    source = "standard input" if path == STANDARD_INPUT else path
    if kind == "parquet":
        yield from _from_table(note_tables.parquet_rows(path), source, name, order, repairs)
        return
    text = decode(sys.stdin.buffer.read(), source, repairs) if path == STANDARD_INPUT else read_text(path, repairs)
    if path == STANDARD_INPUT:
        kind = "jsonl" if _JSON_ROW.match(text) else "xml" if _XML.match(text) else None
    if kind == "jsonl":
        yield from _from_table(note_tables.jsonl_rows(text.split("\n"), source), source, name, order, repairs)
    elif kind == "csv":
        yield from _from_table(note_tables.csv_rows(text, source), source, name, order, repairs)
    else:
        row = _from_xml(text, source, name, repairs) if kind == "xml" else {"text": text}
        yield _request(row, source, None, name, order, repairs)


def _from_xml(content: str, source: object, name: str, repairs: Repairs) -> dict[str, Any]:
    from clintime.formats.tagged_xml import parse_tagged  # lxml is not needed for plain text.

    tagged = parse_tagged(content, source, repairs)
    events = [{"id": tag.get("id"), "span": span} for tag, span in tagged.mentions(["EVENT"], repairs)]
    return {"id": name, "text": tagged.text, "events": events or None}


def _from_table(
    rows: Iterable[note_tables.Row], source: object, name: str, order: DateOrder | None, repairs: Repairs
) -> Iterator[Request]:
    is_empty = True
    for number, row in rows:
        is_empty = False
        default_id = f"{name}-{number}"
        yield (
            failed(default_id, row)
            if isinstance(row, InputError)
            else _request(row, source, number, default_id, order, repairs)
        )
    if is_empty:
        raise InputError(source, "the table has no rows")


def _request(
    row: Mapping[str, Any], source: object, line: int | None, default_id: str, order: DateOrder | None, repairs: Repairs
) -> Request:
    try:
        request = from_row(row, default_id, order)
    except ValueError as error:
        text = row.get("text")
        return failed(
            id_of(row, default_id), InputError(source, str(error), line), text if isinstance(text, str) else ""
        )
    warnings = tuple(kind if kind == NOT_UTF8 else f"{kind}: {count}" for kind, count in repairs.items())
    return replace(request, note=replace(request.note, warnings=warnings))
