"""Split a marked-up note into its header, its plain text and its `{text|label}` marks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from clintime.document.note import Span
from clintime.problems import InputError

FORMAT_VERSIONS = (1, 2)
"""Version 2 says of every event whose it is, whether it is an allergen, and whether its start is stated."""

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

    @classmethod
    def of(cls, span: Span, text: str, label: str, name: str, line: int) -> "Mark":
        """`name` is the file's, for the message."""
        first, *words = label.split() or [""]
        tag = _HEAD.fullmatch(first)
        if not tag:
            raise InputError(name, f"the label of {text!r} must start with TAG or TAG:name", line)
        if text != text.strip():
            raise InputError(name, f"{text!r} starts or ends with white space", line)
        return cls(span, text, tag[1], tag[2], tuple(words), line)

    @property
    def label(self) -> str:
        return " ".join([f"{self.tag}:{self.name}" if self.name else self.tag, *self.words])


@dataclass(frozen=True)
class MarkedText:
    header: dict[str, str]
    text: str
    marks: list[Mark]
    version: int


def split_markup(source: str, name: str) -> MarkedText:
    header, body, first_line = split_header(source, name)
    version = version_of(header, FORMAT_VERSIONS, name)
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
        marks.append(Mark.of((len(text), len(text) + len(mention)), mention, piece[3], name, line))
        text += mention
    return MarkedText(header, text + body[position:], marks, version)


def format_markup(marked: MarkedText) -> str:
    """The reverse of `split_markup`."""
    pieces, position = [format_header(marked.version, marked.header)], 0
    for mark in marked.marks:
        pieces += [_escaped(marked.text[position : mark.span[0]]), f"{{{_escaped(mark.text)}|{mark.label}}}"]
        position = mark.span[1]
    return "".join([*pieces, _escaped(marked.text[position:])])


def _escaped(text: str) -> str:
    return re.sub(r"[\\{}|]", r"\\\g<0>", text)


def split_header(source: str, name: str) -> tuple[dict[str, str], str, int]:
    """The header, the body, and the number of the body's first line."""
    head, rule, body = source.partition("\n---\n")
    if not rule:
        raise InputError(name, "the header must end with a line of three dashes")
    header: dict[str, str] = {}
    for number, line in enumerate(head.splitlines(), 1):
        key, colon, value = (part.strip() for part in line.partition(":"))
        if not colon or not value or key in header:
            raise InputError(name, "a header line is `key: value`, each key once", number)
        header[key] = value
    return header, body, head.count("\n") + 3


def version_of(header: dict[str, str], known: Sequence[int], name: str) -> int:
    """Takes `format` out of the header."""
    version = header.pop("format", "")
    if version not in map(str, known):
        versions = " or ".join(f"`format: {number}`" for number in known)
        raise InputError(name, f"the header needs {versions}, which this release reads")
    return int(version)


def format_header(version: int, header: Mapping[str, str]) -> str:
    return "".join(f"{key}: {value}\n" for key, value in {"format": version, **header}.items()) + "---\n"
