"""E3C's UIMA XMI files: events, time expressions and TLINKs."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from lxml import etree

from clintime.document.link_types import LINK_TYPES
from clintime.document.note import Event, Link, Note, Span, Timex
from clintime.formats.files import read_bytes
from clintime.formats.tagged_xml import parse_xml
from clintime.problems import InputError, Repairs

_ID = "{http://www.omg.org/XMI}id"
_TIMEX_TYPES = {"SET": "FREQUENCY"}
_MODALITIES = {"ACTUAL": "FACTUAL", "HEDGED": "POSSIBLE", "HYPOTHETICAL-IF": "CONDITIONAL"}


def read_xmi(path: Path, repairs: Repairs) -> Note:
    """Values are left out: E3C counted many of them back from the publication date."""
    root = parse_xml(read_bytes(path), path)
    sofa = root.find("{*}Sofa")
    if sofa is None:
        raise InputError(path, "has no Sofa element, so this is not UIMA XMI")
    text = sofa.get("sofaString", "")
    ids, events, timexes = {}, [], []
    for number, (element, span) in enumerate(_mentions(root, "EVENT", text, repairs)):
        ids[element.get(_ID)] = f"E{number}"
        modality = _MODALITIES.get(element.get("contextualModality", ""), "HYPOTHETICAL")
        events.append(Event(f"E{number}", span, text[slice(*span)], None, element.get("polarity"), modality))
    for number, (element, span) in enumerate(_mentions(root, "TIMEX3", text, repairs)):
        ids[element.get(_ID)] = f"T{number}"
        kind = element.get("timex3Class", "")
        timexes.append(Timex(f"T{number}", span, text[slice(*span)], _TIMEX_TYPES.get(kind, kind) or None))
    return Note(path.stem, text, timexes=tuple(timexes), events=tuple(events), links=tuple(_links(root, ids, repairs)))


def _mentions(root: etree._Element, name: str, text: str, repairs: Repairs) -> list[tuple[etree._Element, Span]]:
    # UIMA counts UTF-16 units.
    units = accumulate((1 + (ord(character) > 0xFFFF) for character in text), initial=0)
    code_points = {str(unit): index for index, unit in enumerate(units)}
    found = []
    for element in root.iterfind(f"{{*}}{name}"):
        start, end = code_points.get(element.get("begin", "")), code_points.get(element.get("end", ""))
        if start is None or end is None or start >= end:
            repairs["mention with an impossible span, dropped"] += 1
        else:
            found.append((element, (start, end)))
    return sorted(found, key=lambda mention: mention[1])


def _links(root: etree._Element, ids: dict[str | None, str], repairs: Repairs) -> Iterator[Link]:
    by_id = {element.get(_ID): element for element in root}
    for xmi_id, source in ids.items():
        for link_id in (by_id[xmi_id].get("TLINK") or by_id[xmi_id].get("timexLink") or "").split():
            link = by_id.get(link_id)
            if link is None or link.get("target", "") not in by_id or link.get("role") not in LINK_TYPES:
                repairs["link with a missing end or an unknown type, dropped"] += 1
            elif link.get("target") not in ids:
                # E3C links some events to a BODYPART, which has no place on a timeline.
                repairs["link to something that is no event or time, dropped"] += 1
            else:
                yield Link(source, ids[link.get("target")], link.get("role", ""))
