"""A result as i2b2 XML in which every XML parser finds the same text at the same offsets."""

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.sax.saxutils import escape

from clintime.document.note import ADMISSION, DISCHARGE, NOTE_DATES, Link, Note, Timex
from clintime.exports.cells import storable
from clintime.exports.remarks import Warn
from clintime.exports.rows import patients_own_events
from clintime.formats.i2b2_xml import SECTION_IDS, format_i2b2
from clintime.problems import InputError

# In CDATA a parser would drop a CR, and a reader that goes by lines would take the rest for markup.
_NOT_IN_CDATA = re.compile(r"\r|\]\]>|</?(?:TEXT|TAGS|EVENT|TIMEX3|TLINK|SECTIME)")
_NO_TEXT = "<TEXT><![CDATA[]]></TEXT>"


def format_xml(note: Note, warn: Warn) -> str:
    if note.mentions and not note.text:
        raise InputError(note.id, "was saved with --no-text, and the i2b2 format marks up the note's text")
    own = patients_own_events(note)
    if left_out := len(note.events) - len(own):
        warn(f"{note.id}: i2b2 XML cannot mark an allergen or an event that is not the patient's; {left_out} left out")
    note = replace(note, events=own)
    text = storable(note.text)
    if text != note.text:
        warn(f"{note.id}: XML cannot hold control characters; each became a space, so no offset moved")
    note = _with_each_role_once(note)
    roles = {timex.role: timex for timex in note.timexes if timex.role}
    for role in SECTION_IDS:
        if note.date_of(role) and role not in roles:
            warn(f"{note.id}: a SECTIME needs a span, and the text does not state the {role.lower()} date; left out")
    if not note.origin and any(event.start for event in note.events):
        warn(f"{note.id}: undated, and i2b2 XML cannot hold relative times; CSV and JSONL can")
    ends = {*NOTE_DATES, *(mention.id for mention in note.mentions)}
    links = [link for link in note.links or _implied_links(note, roles) if {link.source, link.target} <= ends]
    content = escape(text, {"\r": "&#13;"}) if _NOT_IN_CDATA.search(text) else f"<![CDATA[{text}]]>"
    return format_i2b2(replace(note, text="", links=tuple(links))).replace(_NO_TEXT, f"<TEXT>{content}</TEXT>", 1)


def _with_each_role_once(note: Note) -> Note:
    """A note may state its admission date twice, but there is one SECTIME for it."""
    firsts = {timex.role: timex for timex in reversed(note.timexes)}
    timexes = (timex if firsts[timex.role] is timex else replace(timex, role=None) for timex in note.timexes)
    return replace(note, timexes=tuple(timexes))


def _implied_links(note: Note, roles: dict[str, Timex]) -> Iterator[Link]:
    """TLINKs are i2b2's only way to say when: each event's likeliest start, against its section date and its anchor."""
    if not note.origin:
        return
    # The dates of admission and discharge may have been given in place of the text's.
    sections = [
        (roles[role].id, day) for role in (ADMISSION, DISCHARGE) if role in roles and (day := note.date_of(role))
    ]
    anchors = {timex.id: timex for timex in note.timexes} | roles
    zero = note.zero
    for event in note.events:
        if not event.start:
            continue
        start = zero + event.start.mode
        dates = dict([section for section in sections if start <= section[1].interval[1]][:1] or sections[-1:])
        if (anchor := anchors.get(event.anchor or "")) and anchor.moment:
            dates.setdefault(anchor.id, anchor.moment)
        for timex_id, moment in dates.items():
            first, last = moment.interval
            yield Link(event.id, timex_id, "BEFORE" if start < first else "AFTER" if start > last else "OVERLAP")
