"""Read text as people save it: UTF-8, UTF-16 or UTF-32 with a byte order mark, or else Windows-1252."""

import codecs
import csv
import io
import json
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import IO, Any

from charset_normalizer import from_bytes
from charset_normalizer.utils import identify_sig_or_bom

from clintime.problems import InputError, Repairs

NOT_UTF8 = "not UTF-8, read as Windows-1252"
LONGEST_LINE = 2**25
"""Characters. The longest note fits, even with every character escaped."""
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
"""Latin-1 is there for the five bytes that Windows-1252 leaves undefined."""
_BINARY = "this is binary data, UTF-16 with no byte order mark, or a file cut short; save it as UTF-8"
_HEAD, _TAIL = 16, 2**16
_ToObject = Callable[[list[tuple[str, Any]]], Any]


def _text(data: bytes, repairs: Repairs) -> str:
    # The library's statistics misjudge short texts, so these settings ask only which encoding the bytes are valid in.
    match = from_bytes(data, 1, 1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False)[0]
    repairs.update([] if match.encoding.startswith("utf") else [NOT_UTF8])
    return str(match)


def decode(data: bytes, source: object, repairs: Repairs) -> str:
    """Decode without touching line ends, since offsets count them."""
    text = _text(data, repairs)
    # Fixed-width exports pad text with NULs, so those at its end are no fault.
    if "\0" in text.rstrip("\0 \t\r\n") or (text and not text.strip("\0")):
        raise InputError(source, _BINARY)
    if len(text) == len(data) and _ends_inside_a_character(data):
        raise InputError(source, "its last character is incomplete; is the file cut short?")
    return text


def _ends_inside_a_character(data: bytes) -> bool:
    """Whether it is UTF-8 beyond ASCII up to a last character that is not whole."""
    with suppress(UnicodeDecodeError):
        text, used = codecs.utf_8_decode(data, "strict", False)
        return used < len(data) and not text.isascii()
    return False


def marked_encoding(head: bytes) -> str | None:
    """The codec for a stream that opens with a byte order mark."""
    return {"utf_8": "utf-8-sig", "utf_16": "utf-16", "utf_32": "utf-32"}.get(identify_sig_or_bom(head)[0] or "")


def text_lines(
    stream: io.BufferedReader, source: object, repairs: Repairs, longest: int = LONGEST_LINE
) -> Iterator[str]:
    """`decode` for a file of any size: one line at a time, with its line end.

    A line of over `longest` characters loses its middle, and is still over `longest`.
    """
    encoding = marked_encoding(stream.peek(4)) or "utf-8"
    # Bytes that are no UTF-8 are kept until their line is whole, since a table's rows may differ in encoding.
    errors = "surrogateescape" if (is_narrow := encoding.startswith("utf-8")) else "surrogatepass"
    text = io.TextIOWrapper(stream, encoding, errors, newline="")
    try:
        for number in count(1):
            if not (line := _bounded_line(text, longest)):
                return
            if number == 1 and is_narrow and "\0" in line[:_HEAD]:
                raise InputError(source, _BINARY)
            yield _text(line.encode(errors=errors), repairs) if is_narrow and not line.isascii() else line
    except UnicodeDecodeError:
        raise InputError(source, f"not valid {encoding}; is the file cut short?", number) from None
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


def parse_json(text: str, source: object, line: int | None = None, to_object: _ToObject | None = None) -> Any:
    """`line` is where `text` stands, if it is one line of a file. Strings may hold bare tabs."""
    try:
        return json.loads(text, strict=False, object_pairs_hook=to_object)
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
