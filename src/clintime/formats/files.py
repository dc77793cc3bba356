"""Read text as people save it: UTF-8, UTF-16 or UTF-32 with a byte order mark, or else Windows-1252."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import IO, Any

from clintime.problems import InputError, Repairs

NOT_UTF8 = "not UTF-8, read as Windows-1252"
LONGEST_LINE = 2**25
"""Characters. The longest note fits, even with every character escaped."""
_UNICODE = ["utf_8", "utf_16", "utf_32"]
_BINARY = "this is binary data, or UTF-16 with no byte order mark; save it as UTF-8"
# Fixed-width exports pad text with NULs.
_PADDED_TEXT = re.compile(rb"[\t-\r -~][\t-\r -\xff]++[\0\s]+")
_NOT_ASCII = bytes(range(128, 256))
_HEAD, _TAIL = 16, 2**16
_ToObject = Callable[[list[tuple[str, Any]]], Any]


def marked_encoding(head: bytes) -> str | None:
    """The encoding that a byte order mark names."""
    if head[:4].isascii():
        return None
    from charset_normalizer.utils import identify_sig_or_bom

    return {"utf_8": "utf-8-sig", "utf_16": "utf-16", "utf_32": "utf-32"}.get(identify_sig_or_bom(head)[0] or "")


def _text(data: bytes, repairs: Repairs) -> str:
    if data.isascii():
        return data.decode()
    from charset_normalizer import from_bytes  # Most notes are ASCII, and a run on one note need not wait for it.

    # The library's statistics misjudge short texts, so it is asked only which encoding the bytes are valid in.
    match = from_bytes(data, 1, 1, threshold=float("inf"), cp_isolation=_UNICODE, preemptive_behaviour=False).best()
    repairs.update([] if match else [NOT_UTF8])
    return str(match) if match else data.decode("cp1252", errors="replace")


def decode(data: bytes, source: object, repairs: Repairs) -> str:
    """Decode without touching line ends, since offsets count them."""
    if b"\0" in data and not marked_encoding(data) and not _PADDED_TEXT.fullmatch(data):
        raise InputError(source, _BINARY)
    text = _text(data, found := Repairs())
    if found and (marked_encoding(data) or _is_cut_utf8(data)):
        raise InputError(source, "a character is incomplete; is the file cut short?")
    repairs.update(found)
    return text


def _is_cut_utf8(data: bytes) -> bool:
    """Whether it is UTF-8, and no plain ASCII, up to its last character."""
    body = data.rstrip(_NOT_ASCII)
    return len(_text(body, Repairs())) < len(body)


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
