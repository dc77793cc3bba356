"""The TEXT and TAGS layout that i2b2, MAE and the timeline annotation tool share."""

import html
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast
from xml.sax.saxutils import escape

from lxml import etree

from clintime.document.note import Span
from clintime.problems import InputError, Repairs

_CDATA_OPENING = re.compile(r"<TEXT>\s*<!\[CDATA\[")
_CDATA_TEXT = re.compile(_CDATA_OPENING.pattern + r"(.*?)\]\]>\s*</TEXT>", re.DOTALL)
_CDATA_END, _SPLIT_CDATA_END = "]]>", "]]]]><![CDATA[>"
_DECLARATION = re.compile(r"\A\s*<\?xml[^>]*\?>")
# A value that is never closed is taken whole, or the search would scan its line again from each `="` in it.
_ATTRIBUTE = re.compile(r'(?<=\w)="(?:([^\n]*?)"(?=\s++[\w-]++="|\s*+/>|\s*+>\s*+<)|[^\n]*)')
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_NOT_IN_ATTRIBUTES = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_MOST_DIGITS = 19
_DECLARES_ENTITIES = "XML that declares entities is not read"


@dataclass(frozen=True, slots=True)
class Tag:
    name: str
    attributes: Mapping[str, str]
    line: int | None

    def get(self, key: str) -> str:
        return self.attributes.get(key, "").strip()

    @property
    def span(self) -> Span | None:
        """From `start` and `end`, or from the `spans="3~9"` of later MAE versions."""
        ends = self.get("spans").split("~") if self.get("spans") else [self.get("start"), self.get("end")]
        is_readable = all(end.isdecimal() and len(end) < _MOST_DIGITS for end in (ends[0], ends[-1]))
        return (int(ends[0]), int(ends[-1])) if is_readable else None


@dataclass(frozen=True)
class TaggedText:
    text: str
    tags: list[Tag]

    def mentions(self, names: Iterable[str], repairs: Repairs) -> Iterator[tuple[Tag, Span]]:
        """Tags of these kinds that have a usable id and span, in text order."""
        seen, found, wanted = set(), [], set(names)
        for tag in self.tags:
            if tag.name not in wanted:
                continue
            span = tag.span
            if not tag.get("id") or not span or not span[0] < span[1] <= len(self.text):
                repairs["mention with no id or an impossible span, dropped"] += 1
            elif tag.get("id") in seen:
                repairs["duplicate id, later one dropped"] += 1
            else:
                seen.add(tag.get("id"))
                found.append((tag, span))
                if not _text_matches(tag, self.text):
                    repairs["text attribute differs from its span, offsets kept"] += 1
        yield from sorted(found, key=lambda mention: mention[1])


def parse_xml(source: str | bytes, name: object) -> etree._Element:
    """XML that declares entities is refused, and nothing is fetched."""
    # Text goes in as bytes, because lxml searches a string's declaration slowly, and fails on a damaged one.
    data, encoding = (source.encode(), "utf-8") if isinstance(source, str) else (source, None)
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, no_network=True, load_dtd=False)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        # After its first line, the parser's message quotes the note.
        cause = error.msg.partition("\n")[0].partition(", line ")[0]
        raise InputError(name, f"not well-formed XML: {cause}", error.lineno) from None
    # Whatever its settings, the parser expands a declared entity inside an attribute.
    declared: Any = root.getroottree().docinfo.internalDTD
    if declared is not None and declared.entities():
        raise InputError(name, _DECLARES_ENTITIES)
    return root


def parse_tagged(source: str, name: object, repairs: Repairs) -> TaggedText:
    # The text is cut out first: a parser would normalise it, and a repair would move its offsets.
    opening = _CDATA_OPENING.search(source)
    cdata = _CDATA_TEXT.match(source, opening.start()) if opening else None
    if cdata:
        source = source[: cdata.start()] + "<TEXT/>" + _line_ends(cdata) + source[cdata.end() :]
    if "<!ENTITY" in source:
        raise InputError(name, _DECLARES_ENTITIES)
    root = _parse_leniently(_DECLARATION.sub(_line_ends, source), name, repairs)
    text_element, tags_element = root.find("TEXT"), root.find("TAGS")
    if text_element is None:
        raise InputError(name, f"<{root.tag!s}> has no <TEXT>, so this is not i2b2 XML")
    if len(text_element):
        cause = "<TEXT> holds a tag, a comment or an unknown entity; put the note in <![CDATA[...]]>"
        raise InputError(name, cause, cast(int, text_element.sourceline))
    text = cdata[1].replace(_SPLIT_CDATA_END, _CDATA_END) if cdata else text_element.text or ""
    tags = [
        Tag(element.tag, {str(key): str(value) for key, value in element.items()}, cast(int, element.sourceline))
        for element in (() if tags_element is None else tags_element)
        if isinstance(element.tag, str)
    ]
    if "\r\n" in text:
        with_lf = text.replace("\r\n", "\n")
        if sum(_text_matches(tag, with_lf) for tag in tags) > sum(_text_matches(tag, text) for tag in tags):
            repairs["CRLF added after labelling, removed"] += 1
            text = with_lf
    return TaggedText(text, tags)


def _line_ends(cut: re.Match[str]) -> str:
    """The line ends of what is cut out of the source, which stay so that errors name the right line."""
    return "\n" * cut[0].count("\n")


def _parse_leniently(source: str, name: object, repairs: Repairs) -> etree._Element:
    try:
        return parse_xml(source, name)
    except InputError:
        root = parse_xml(_ATTRIBUTE.sub(_escaped_value, source), name)
        repairs["bare &, < or quote in attributes, escaped"] += 1
        return root


def _escaped_value(attribute: re.Match[str]) -> str:
    if attribute[1] is None:
        return attribute[0]
    value = _BARE_AMPERSAND.sub("&amp;", attribute[1]).replace("<", "&lt;").replace('"', "&quot;")
    return f'="{value}"'


def _text_matches(tag: Tag, text: str) -> bool:
    span = tag.span
    if not span or "text" not in tag.attributes:
        return True
    if span[1] - span[0] > 10 * len(tag.attributes["text"]) + 1000:
        return False  # It cannot match, and comparing many spans that cover a long note would be slow.
    return html.unescape(tag.get("text")).split() == html.unescape(text[span[0] : span[1]]).split()


def tag_line(name: str, attributes: Mapping[str, object]) -> str:
    """One tag a line, in the given order with a space before `/>`, as the official scorer needs."""
    values = {
        key: _NOT_IN_ATTRIBUTES.sub(" ", "" if value is None else str(value)) for key, value in attributes.items()
    }
    pairs = " ".join(f'{key}="{escape(value, {chr(34): "&quot;"})}"' for key, value in values.items())
    return f"<{name} {pairs} />"


def format_tagged(root: str, text: str, lines: Iterable[str]) -> str:
    head = f'<?xml version="1.0" encoding="UTF-8" ?>\n<{root}>\n'
    cdata = f"<TEXT><![CDATA[{text.replace(_CDATA_END, _SPLIT_CDATA_END)}]]></TEXT>\n"
    return head + cdata + "\n".join(["<TAGS>", *lines, "</TAGS>", f"</{root}>\n"])
