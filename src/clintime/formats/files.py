"""Read text as people save it."""

import codecs
import csv
import io
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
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
LONGEST_LINE = 2**25
"""Characters. The longest note fits, even with every character escaped."""
_BINARY = "this is binary data, or UTF-16 with no byte order mark; save it as UTF-8"
# Fixed-width exports pad text with NULs.
_PADDED_TEXT = re.compile(rb"[\t-\r -~][\t-\r -\xff]++[\0\s]+")
_HEAD, _TAIL = 16, 2**16
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def marked_encoding(head: bytes) -> str | None:
    return next((name for mark, name in _BYTE_ORDER_MARKS if head.startswith(mark)), None)


def decode(data: bytes, source: object, repairs: Repairs) -> str:
    """Decode without touching line ends, since offsets count them."""
    encoding = marked_encoding(data)
    if encoding is None and b"\0" in data and not _PADDED_TEXT.fullmatch(data):
        raise InputError(source, _BINARY)
    try:
        return data.decode(encoding or "utf-8")
    except UnicodeDecodeError as error:
        is_cut_utf8 = error.reason == "unexpected end of data" and not data[: error.start].isascii()
        if encoding or is_cut_utf8:
            cause = f"byte {error.start} is not valid {encoding or 'utf-8'}; is the file cut short?"
            raise InputError(source, cause) from None
    repairs[NOT_UTF8] += 1
    return data.decode("cp1252", errors="replace")


def text_lines(
    stream: io.BufferedReader, source: object, repairs: Repairs, longest: int = LONGEST_LINE
) -> Iterator[str]:
    """`decode` for a file of any size: one line at a time, with its line end.

    A line of over `longest` characters loses its middle, and is still over `longest`.
    """
    encoding = marked_encoding(stream.peek(4)) or "utf-8"
    is_utf8 = encoding.startswith("utf-8")
    text = io.TextIOWrapper(stream, encoding, "surrogateescape" if is_utf8 else "surrogatepass", newline="")
    try:
        for number in count(1):
            try:
                line = _bounded_line(text, longest)
            except UnicodeDecodeError:
                raise InputError(source, f"not valid {encoding}; is the file cut short?", number) from None
            if not line:
                return
            if number == 1 and is_utf8 and "\0" in line[:_HEAD]:
                raise InputError(source, _BINARY)
            if is_utf8 and not line.isascii() and _UNDECODED_BYTE.search(line):
                repairs[NOT_UTF8] += 1
                line = line.encode("utf-8", "surrogateescape").decode("cp1252", errors="replace")
            yield line
    finally:
        if not stream.closed:
            text.detach()  # The caller owns the stream.


def _bounded_line(text: IO[str], longest: int) -> str:
    line = piece = text.readline(longest + 1)
    tail = ""
    while len(line) > longest and piece and not piece.endswith(("\n", "\r")) and "\0" not in line[:_HEAD]:
        piece = text.readline(_TAIL)
        tail = (tail + piece)[-_TAIL:]
    return line + tail


@contextmanager
def reading(path: Path) -> Iterator[io.BufferedReader]:
    try:
        with path.open("rb") as stream:
            yield stream
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror or error}") from None


def read_bytes(path: Path) -> bytes:
    with reading(path) as stream:
        return stream.read()


def read_text(path: Path, repairs: Repairs) -> str:
    return decode(read_bytes(path), path, repairs)


def parse_csv(text: str, source: object, delimiter: str = ",") -> list[list[str]]:
    """Strict, because a quote that is never closed would swallow the remaining rows."""
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise InputError(source, f"not CSV: {error}", reader.line_num) from None


def parse_json(text: str, source: object, line: int | None = None) -> Any:
    """`line` is where `text` stands, if it is one line of a file. Strings may hold bare tabs."""
    try:
        return json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        is_cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        cause = error.msg.removesuffix(" starting at") + ("; is it cut short?" if is_cut else "")
        raise InputError(source, f"not JSON: {cause}", line or error.lineno) from None
    except RecursionError:
        raise InputError(source, "not JSON: nested too deeply", line) from None
    except ValueError:
        raise InputError(source, "not JSON: a number is too long", line) from None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path, Repairs()), path)
