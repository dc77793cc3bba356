"""Find the HTML, backslash escapes and emphasis in a note's text, and say what each stands for.

>>> [tuple(edit) for edit in html_edits("<b>38</b>&deg;C, BP <90")]
[(0, 3, ''), (5, 9, ''), (9, 14, '°')]
"""

import codecs
import html
import re
from collections.abc import Iterator
from html.entities import html5
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple


class Edit(NamedTuple):
    start: int
    end: int
    replacement: str


# An attribute must have a value, or "a<b and c>d" would hold a tag.
_ATTRIBUTE = r"""\s++(?:[\w:-]++\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)|nowrap|noshade|checked|disabled)"""
_TAG = re.compile(rf"<(/?)([a-z][\w:]*+)((?:{_ATTRIBUTE})*+\s*+/?)>", re.IGNORECASE)
_DECLARATION = re.compile(r"<(?:!doctype|\?xml)[^<>]*+>", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|nbsp;?|([A-Za-z][A-Za-z0-9]{1,31};))")
_OFTEN_UNCLOSED = frozenset("br hr p li tr td th dt dd div html body table tbody ul ol wbr".split())
_INLINE = frozenset("a abbr b big code content em font i ins mark o:p small span strong sub sup tt u wbr".split())
_CELLS = ("td", "th")
_HIDDEN = ("script", "style")

# A file's path is matched first, so that "C:\new" is left alone. In "S:\nfever" the S is a SOAP note's heading.
_ESCAPE = re.compile(
    r"(?P<path>(?<![^\s(\"'])(?:[B-NQRT-Zc-h]:\\(?![nrt][^a-z])\S*|\\\\(?![nrt][^a-z])\w++\\\S*"
    r"|[\w:.]++(?:\\[\w-]++)++\.(?:txt|docx?|pdf|xlsx?|csv|rtf|jpe?g|png|dcm)\b))"
    r"|(?P<line_end>(?:\\{1,2}r)?\\{1,2}n|\\r(?![a-z])|\\\.br\\|_x000D_\r?\n?)"
    r"|(?P<tab>\\t)|\\u(?![dD][89a-fA-F])[0-9a-fA-F]{4}|\\xa0"
)
# A terminal's colour, or Markdown's "**two days**". MIMIC's "[**2150-3-14**]" and a row of stars are neither.
_EMPHASIS = re.compile(r"\x1b\[[\d;]*m|(?<![\w*\[])\*\*(?=\w)[^*\n]{1,200}(?<!\s)(\*\*)(?![\w*\]])")


def html_edits(text: str) -> Iterator[Edit]:
    """Tags, comments and entities, in text order. "BP <90", "a<b", "<NAME>" and "H&P;" are none."""
    if not _may_have_markup(text) or not _may_have_markup(masked := _masked(text)):
        return
    parser = _Parser()
    parser.feed(masked)
    parser.close()
    last, after_a_break = "\n", False
    for (start, kind, tag), (end, _, _) in pairwise([*parser.pieces, (len(text), "", "")]):
        piece = text[start:end]
        if kind == "text":
            # The line end after "<br>" only lays out the source.
            if after_a_break and (space := len(piece) - len(piece.lstrip())):
                yield Edit(start, start + space, "")
            shown = piece.lstrip() if after_a_break else piece
        else:
            shown = html.unescape(piece) if kind == "entity" else _tag(tag, last) if kind == "tag" else ""
            yield Edit(start, end, shown)
        if shown:
            last, after_a_break = "\n" if shown.rstrip(" \t").endswith("\n") else shown[-1], False
        after_a_break |= kind == "tag" and tag not in _INLINE


def _may_have_markup(text: str) -> bool:
    return "<" in text or "&" in text


def _tag(name: str, last: str) -> str:
    """What a tag shows after the character `last`. Tags that meet, as in "</p><p>", make one line end."""
    if name == "br":
        return "\n"
    gap = "" if name in _INLINE else " " if name in _CELLS else "\n"
    return "" if last in ("\n", gap) else gap


def _masked(text: str) -> str:
    """The text on one line, with each `<` and `&` that opens no markup hidden from the parser. No offset moves."""
    closed = {tag[2].lower() for tag in _TAG.finditer(text) if tag[1]}
    last_comment_end = text.rfind("-->")

    def is_markup(at: int) -> bool:
        if entity := _ENTITY.match(text, at):
            return not entity[1] or entity[1] in html5
        if tag := _TAG.match(text, at):
            return bool(tag[3].strip()) or tag[2].lower() in closed or tag[2].lower() in _OFTEN_UNCLOSED
        return bool(_DECLARATION.match(text, at)) or (text.startswith("<!--", at) and at + 4 <= last_comment_end)

    return re.sub("[<&]", lambda mark: mark[0] if is_markup(mark.start()) else "_", text).replace("\n", " ")


class _Parser(HTMLParser):
    """Notes where each piece starts, its kind and its tag. The input is one line, so a column is an offset."""

    def __init__(self) -> None:
        super().__init__(convert_charrefs=False)
        self.pieces: list[tuple[int, str, str]] = []
        self._is_hidden = False

    def _add(self, kind: str, tag: str = "") -> None:
        self.pieces.append((self.getpos()[1], "hidden" if self._is_hidden else kind, tag))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._add("tag", tag)
        self._is_hidden = tag in _HIDDEN

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self._add("tag", tag)

    def handle_endtag(self, tag: str) -> None:
        self._is_hidden = False
        self._add("tag", tag)

    def handle_data(self, data: str) -> None:
        self._add("text")

    def handle_entityref(self, name: str) -> None:
        self._add("entity")

    def handle_comment(self, data: str) -> None:
        self._add("hidden")

    handle_charref, handle_decl, handle_pi = handle_entityref, handle_comment, handle_comment  # type: ignore[assignment]


def escape_edits(text: str) -> Iterator[Edit]:
    r"""A literal `\n` and the like, as exports write to keep a note on one line.

    In a note that has real line ends, a backslash before a word is a slash that was mistyped: "abnormal\normal".
    """
    if "\\" not in text and "_x000D_" not in text:
        return
    is_one_line = "\n" not in text.strip()
    has_escaped_lines = is_one_line and "\\n" in text
    for match in _ESCAPE.finditer(text):
        following = text[match.end() : match.end() + 1]
        if match["line_end"]:
            if is_one_line or not (following.islower() and match[0] == "\\n"):
                yield Edit(*match.span(), "\n")
        # "d\t pain" is "due to pain".
        elif not match["path"] and (
            not match["tab"] or has_escaped_lines or following.isupper() or following.isdigit()
        ):
            yield Edit(*match.span(), codecs.decode(match[0], "unicode_escape"))


def emphasis_edits(text: str) -> Iterator[Edit]:
    for match in _EMPHASIS.finditer(text) if "**" in text or "\x1b" in text else ():
        start, end = match.span()
        yield from (Edit(start, start + 2, ""), Edit(end - 2, end, "")) if match[1] else (Edit(start, end, ""),)
