"""Read text as people save it, and write files that are whole or not there."""

import codecs
import csv
import io
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from clintime.problems import InputError, Repairs

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
NOT_UTF8 = "not UTF-8, read as Windows-1252"


def decode(data: bytes, source: object, repairs: Repairs) -> str:
    """Decode without touching line ends, since offsets count them."""
    encoding = next((name for mark, name in _BYTE_ORDER_MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data:
        raise InputError(source, "this is binary data, or UTF-16 with no byte order mark; save it as UTF-8")
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        if encoding:
            raise InputError(source, f"byte {error.start} is not valid {encoding}; is the file cut short?") from None
    repairs[NOT_UTF8] += 1
    return data.decode("cp1252", errors="replace")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from None


def read_text(path: Path, repairs: Repairs) -> str:
    return decode(read_bytes(path), path, repairs)


def parse_csv(text: str, source: object, delimiter: str = ",") -> list[list[str]]:
    """Strict, because a quote that is never closed would swallow the remaining rows."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise InputError(source, f"not CSV: {error}", reader.line_num) from None


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch file that takes the place of `path` only if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # A folder, because a file made by `mkstemp` would keep its private permissions.
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as folder:
        scratch = Path(folder, path.name)
        yield scratch
        scratch.replace(path)


@contextmanager
def writing(path: Path) -> Iterator[IO[str]]:
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as stream:
        yield stream
        stream.flush()
        os.fsync(stream.fileno())


def write_text(path: Path, text: str) -> None:
    with writing(path) as stream:
        stream.write(text)


def read_json(path: Path) -> Any:
    try:
        return json.loads(read_text(path, Repairs()))
    except json.JSONDecodeError as error:
        raise InputError(path, f"not JSON: {error.msg}", error.lineno) from None


def write_json(path: Path, content: object) -> None:
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False) + "\n")
