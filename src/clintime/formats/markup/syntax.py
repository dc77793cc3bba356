"""Split a marked-up note into its header, its plain text and its `{text|label}` marks."""

import re
from dataclasses import dataclass

from clintime.document.note import Span
from clintime.problems import InputError

FORMAT_VERSION = "1"

_PIECE = re.compile(r"\\([\\{}|])|\{((?:\\.|[^\\{}|])+)\|([^{}|\n]*)\}|([{}])")
_ESCAPE = re.compile(r"\\([\\{}|])")
_HEAD = re.compile(r"([A-Z]+)(?::([a-z][a-z0-9_]*))?")


class LabelError(ValueError):
    """A label that is wrong in itself; the reader adds the file and line."""


@dataclass(frozen=True, slots=True)
class Mark:
    """`{text|TAG:name word word ...}`"""

    span: Span
    text: str
    tag: str
    name: str | None
    words: tuple[str, ...]
    line: int


@dataclass(frozen=True)
class MarkedText:
    header: dict[str, str]
    text: str
    marks: list[Mark]


def split_markup(source: str, name: str) -> MarkedText:
    head, rule, body = source.partition("\n---\n")
    if not rule:
        raise InputError(name, "the header must end with a line of three dashes")
    header = _read_header(head, name)
    first_line = head.count("\n") + 3
    text, marks, position = "", [], 0
    for piece in _PIECE.finditer(body):
        text += body[position : piece.start()]
        position = piece.end()
        line = first_line + body.count("\n", 0, piece.start())
        if piece[1]:
            text += piece[1]
            continue
        if piece[4]:
            near = body[piece.start() : piece.start() + 40].splitlines()[0]
            raise InputError(name, f"expected {{text|label}}, not nested, at {near!r}", line)
        mention = _ESCAPE.sub(r"\1", piece[2])
        first, *words = piece[3].split() or [""]
        tag = _HEAD.fullmatch(first)
        if not tag:
            raise InputError(name, f"the label of {mention!r} must start with TAG or TAG:name", line)
        if mention != mention.strip():
            raise InputError(name, f"{mention!r} starts or ends with white space", line)
        marks.append(Mark((len(text), len(text) + len(mention)), mention, tag[1], tag[2], tuple(words), line))
        text += mention
    return MarkedText(header, text + body[position:], marks)


def _read_header(head: str, name: str) -> dict[str, str]:
    header: dict[str, str] = {}
    for number, line in enumerate(head.splitlines(), 1):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if not colon or not value or key in header:
            raise InputError(name, "a header line is `key: value`, each key once", number)
        header[key] = value
    if header.pop("format", None) != FORMAT_VERSION:
        raise InputError(name, f"the header needs `format: {FORMAT_VERSION}`, the version that this release reads")
    return header
