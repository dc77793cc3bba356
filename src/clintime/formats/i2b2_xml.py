"""i2b2 2012 XML: events, time expressions, section times and TLINKs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from clintime.document.link_types import LINK_TYPES
from clintime.document.note import ADMISSION, DISCHARGE, WRITTEN, Event, Link, Note, Span, Timex
from clintime.formats.files import read_text
from clintime.formats.tagged_xml import Tag, TaggedText, format_tagged, parse_tagged, tag_line
from clintime.problems import Repairs
from clintime.time.amount import Amount
from clintime.time.moment import Moment

ROOT = "ClinicalNarrativeTemporalAnnotation"
SECTION_IDS = {ADMISSION: "S0", DISCHARGE: "S1"}
_DTD_MODALITIES = {"ACTUAL": "FACTUAL", "HEDGED": "POSSIBLE"}


def read_i2b2(path: Path, repairs: Repairs) -> Note:
    return to_note(parse_tagged(read_text(path, repairs), path, repairs), path.stem, repairs)


def to_note(tagged: TaggedText, note_id: str, repairs: Repairs) -> Note:
    events = tuple(_event(tag, span, tagged.text, repairs) for tag, span in tagged.mentions(["EVENT"], repairs))
    timexes = [read_timex(tag, span, tagged.text, repairs) for tag, span in tagged.mentions(["TIMEX3"], repairs)]
    note, sections = with_section_times(Note(note_id, tagged.text, events=events), timexes, tagged, repairs)
    mentions: list[Event | Timex] = [*note.events, *note.timexes]
    nodes = {mention.id: mention.id for mention in mentions} | sections
    nodes |= {"ADMISSION": ADMISSION, "DISCHARGE": DISCHARGE}
    return replace(note, links=tuple(_links(tagged, nodes, repairs)))


def choice(tag: Tag, key: str, repairs: Repairs) -> str | None:
    """An attribute with fixed values, in upper case."""
    value = tag.get(key)
    if value != value.upper():
        repairs["lower-case value, upper-cased"] += 1
    return value.upper() or None


def _event(tag: Tag, span: Span, text: str, repairs: Repairs) -> Event:
    kind, polarity, modality = (choice(tag, key, repairs) for key in ("type", "polarity", "modality"))
    if not kind:
        repairs["mention with no type, kept untyped"] += 1
    return Event(tag.get("id"), span, text[slice(*span)], kind, polarity, _DTD_MODALITIES.get(modality or "", modality))


def read_timex(tag: Tag, span: Span, text: str, repairs: Repairs) -> Timex:
    kind, value, mod = (choice(tag, key, repairs) for key in ("type", "val", "mod"))
    timex = Timex(tag.get("id"), span, text[slice(*span)], kind, value, mod or "NA")
    if not kind:
        repairs["mention with no type, kept untyped"] += 1
    if not value:
        repairs["time expression with no value, kept"] += 1
    elif (timex.is_point and not timex.moment) or (kind == "DURATION" and not Amount.parse(value)):
        repairs["malformed value, kept unparsed"] += 1
    return timex


def with_section_times(
    note: Note, timexes: list[Timex], tagged: TaggedText, repairs: Repairs
) -> tuple[Note, dict[str, str]]:
    """Give each SECTIME's role to the mention at its span. Also returns the role of each SECTIME's id."""
    roles: dict[str, str] = {}
    dates: dict[str, str] = {}
    for tag, span in tagged.mentions(["SECTIME"], repairs):
        role, value = choice(tag, "type", repairs), tag.get("dvalue").upper()
        if role not in SECTION_IDS or role in roles.values():
            repairs["SECTIME of an unknown or repeated type, dropped"] += 1
            continue
        roles[tag.get("id")] = role
        if moment := Moment.parse(value):
            dates[role] = moment.day.value
        same_span = next((at for at, timex in enumerate(timexes) if timex.span[0] == span[0] and not timex.role), None)
        if same_span is None:
            timexes.append(Timex(tag.get("id"), span, note.text[slice(*span)], "DATE", value or None, role=role))
        else:
            timexes[same_span] = replace(timexes[same_span], role=role)
    for role in SECTION_IDS:
        if role not in dates:
            repairs[f"note with no {role.lower()} date, kept"] += 1
    in_order = tuple(sorted(timexes, key=lambda timex: timex.span))
    note = replace(note, timexes=in_order, admitted=dates.get(ADMISSION), discharged=dates.get(DISCHARGE))
    return note.with_origin(), roles


def _links(tagged: TaggedText, nodes: dict[str, str], repairs: Repairs) -> Iterator[Link]:
    """In file order, on which the official score depends."""
    for tag in tagged.tags:
        if tag.name != "TLINK":
            continue
        kind, ends = choice(tag, "type", repairs), [tag.get("fromID"), tag.get("toID")]
        source, target = (nodes.get(end) or nodes.get(end.upper()) for end in ends)
        if not kind or not all(ends):
            repairs["link with an empty type or end, dropped"] += 1
        elif kind not in LINK_TYPES:
            repairs["link of an unknown type, dropped"] += 1
        elif not source or not target:
            repairs["link to a missing id, dropped"] += 1
        else:
            yield Link(source, target, kind)


def located(mention: Event | Timex) -> dict[str, object]:
    return {"id": mention.id, "start": mention.span[0], "end": mention.span[1], "text": mention.text}


def is_bare_section_time(timex: Timex) -> bool:
    """Whether it came from a SECTIME that had no TIMEX3 at its span."""
    return timex.role is not None and timex.id.startswith("S")


def section_time_lines(note: Note) -> Iterator[str]:
    for timex in note.timexes:
        if timex.role in SECTION_IDS:
            date = note.admitted if timex.role == ADMISSION else note.discharged
            yield tag_line(
                "SECTIME", located(timex) | {"id": SECTION_IDS[timex.role], "type": timex.role, "dvalue": date}
            )


def format_i2b2(note: Note) -> str:
    """The note as the official scorer reads it. Anchors and event times have no place here."""
    lines = [
        tag_line("EVENT", located(event) | {"modality": event.modality, "polarity": event.polarity, "type": event.type})
        for event in note.events
    ]
    timexes = [timex for timex in note.timexes if not is_bare_section_time(timex)]
    lines += [
        tag_line("TIMEX3", located(timex) | {"type": timex.type, "val": _value(timex), "mod": timex.mod})
        for timex in timexes
    ]
    ends = {role: (role.title(), role.title()) for role in SECTION_IDS}
    ends |= {timex.id: ends[timex.role] for timex in note.timexes if timex.role in SECTION_IDS}
    ends |= {timex.role: (timex.id, timex.text) for timex in timexes if timex.role == WRITTEN}
    mentions: list[Event | Timex] = [*note.events, *timexes]
    ends |= {mention.id: (mention.id, mention.text) for mention in mentions}
    sections = {*SECTION_IDS, *(timex.id for timex in note.timexes if timex.role in SECTION_IDS)}
    numbers = {"SECTIME": count(), "TL": count()}
    for link in note.links:
        if WRITTEN in (link.source, link.target) and WRITTEN not in ends:
            continue  # i2b2 has no word for the day of writing.
        prefix = "SECTIME" if link.target in sections else "TL"
        (source, source_text), (target, target_text) = ends[link.source], ends[link.target]
        attributes = {
            "fromID": source,
            "fromText": source_text,
            "toID": target,
            "toText": target_text,
            "type": link.type,
        }
        lines.append(tag_line("TLINK", {"id": f"{prefix}{next(numbers[prefix])}"} | attributes))
    return format_tagged(ROOT, note.text, [*lines, *section_time_lines(note)])


def _value(timex: Timex) -> str | None:
    """The official scorer reads a duration in one unit only, so PT1H45M is written as PT105M."""
    has_two_units = timex.type == "DURATION" and len(re.findall(r"\d[A-Z]", timex.value or "")) > 1
    return amount.iso if has_two_units and (amount := Amount.parse(timex.value)) else timex.value
