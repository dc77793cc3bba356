"""A marked-up note without its text: a checksum, and each label with its offsets. See docs/markup.md."""

import hashlib
import re
from itertools import pairwise

from clintime.formats.markup.syntax import (
    FORMAT_VERSIONS,
    Mark,
    MarkedText,
    format_header,
    split_header,
    version_of,
)
from clintime.problems import InputError

SUFFIX = ".labels"
_VERSIONS = FORMAT_VERSIONS[1:]
"""Those of the markup, whose labels it holds."""
_LINE = re.compile(r"(\d+) (\d+) (.+)")


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def format_standoff(marked: MarkedText, source: str) -> str:
    header = {"source": source, "sha256": checksum(marked.text), **marked.header}
    lines = (f"{mark.span[0]} {mark.span[1]} {mark.label}\n" for mark in marked.marks)
    return format_header(marked.version, header) + "".join(lines)


def join_standoff(standoff: str, text: str, name: str) -> MarkedText:
    """Put the labels back on the text that they were made on. `name` is their file's."""
    header, body, first_line = split_header(standoff, name)
    version, source = version_of(header, _VERSIONS, name), header.pop("source", "its source")
    if header.pop("sha256", None) != checksum(text):
        raise InputError(name, f"the text from {source} has another checksum than the text that was labelled")
    marks = []
    for number, line in enumerate(body.splitlines(), first_line):
        match = _LINE.fullmatch(line)
        if not match or not int(match[1]) < int(match[2]) <= len(text):
            raise InputError(name, "a line is `START END LABEL`, with offsets inside the text", number)
        span = int(match[1]), int(match[2])
        marks.append(Mark.of(span, text[slice(*span)], match[3], name, number))
    for before, mark in pairwise(marks):
        if mark.span[0] < before.span[1]:
            raise InputError(name, "labels stand in the order of the text, and do not overlap", mark.line)
    return MarkedText(header, text, marks, version)
