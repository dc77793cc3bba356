"""The 2020 RI-timex files (Dupuis et al.): dates and times, each relative one linked to its anchor."""

from dataclasses import replace
from pathlib import Path

from clintime.document.note import Note, Relation, Timex
from clintime.formats.files import read_text
from clintime.formats.i2b2_xml import (
    SECTION_IDS,
    choice,
    is_bare_section_time,
    located,
    read_timex,
    section_time_lines,
    with_section_times,
)
from clintime.formats.tagged_xml import Tag, TaggedText, format_tagged, parse_tagged, tag_line
from clintime.problems import Repairs

ROOT = "RelativeTemporalAnnotation"
_RELATIONS: dict[str | None, Relation] = {"BEFORE": "BEFORE", "EQUAL": "EQUAL", "AFTER": "AFTER"}


def read_mae(path: Path, repairs: Repairs) -> Note:
    tagged = parse_tagged(read_text(path, repairs), path, repairs)
    timexes = [
        replace(read_timex(tag, span, tagged.text, repairs), relative=_is_relative(tag))
        for tag, span in tagged.mentions(["RTIMEX3", "ATIMEX3"], repairs)
    ]
    note, sections = with_section_times(Note(path.stem, tagged.text), timexes, tagged, repairs)
    return replace(note, timexes=_anchored(note.timexes, tagged, sections, repairs))


def _is_relative(tag: Tag) -> bool:
    """The tag's name is what the paper's rule-based filter guessed, and its attribute what the annotator decided."""
    if tag.name == "RTIMEX3":
        return tag.get("relative").upper() != "FALSE"
    return tag.get("absolute").upper() == "FALSE"


def _anchored(
    timexes: tuple[Timex, ...], tagged: TaggedText, sections: dict[str, str], repairs: Repairs
) -> tuple[Timex, ...]:
    by_id = {timex.id: timex for timex in timexes}
    for tag in tagged.tags:
        if tag.name != "ANCHORLINK":
            continue
        source, target = by_id.get(tag.get("fromID")), tag.get("toID")
        relation = _RELATIONS.get(choice(tag, "relation", repairs))
        if not source or (target not in by_id and target not in sections):
            repairs["anchor link to a missing id, dropped"] += 1
        elif source.anchor:
            repairs["second anchor link of a mention, dropped"] += 1
        elif not source.relative:
            repairs["anchor link from an absolute mention, dropped"] += 1
        else:
            if not relation:
                repairs["anchor link with no relation, kept"] += 1
            by_id[source.id] = replace(source, anchor=sections.get(target, target), relation=relation)
    if unanchored := sum(bool(timex.relative and not timex.anchor) for timex in by_id.values()):
        repairs["relative mention with no anchor, kept"] += unanchored
    return tuple(by_id.values())


def format_mae(note: Note, guessed_absolute: frozenset[str] = frozenset()) -> str:
    """Anchors must be dates or times of the note. `guessed_absolute` has the ids that the filter called absolute."""
    points = [timex for timex in note.timexes if timex.is_point]
    lines = [_mention_line(timex, timex.id in guessed_absolute) for timex in points if not is_bare_section_time(timex)]
    lines += section_time_lines(note)
    targets = {timex.id: (timex.id, timex.text) for timex in points}
    targets |= {timex.role: (SECTION_IDS[timex.role], timex.text) for timex in points if timex.role in SECTION_IDS}
    links = [(timex, *targets[timex.anchor]) for timex in points if timex.anchor]
    for number, (timex, target, text) in enumerate(links):
        ends = {"fromID": timex.id, "fromText": timex.text, "toID": target, "toText": text}
        lines.append(tag_line("ANCHORLINK", {"id": f"AN{number}", **ends, "relation": timex.relation}))
    return format_tagged(ROOT, note.text, lines)


def _mention_line(timex: Timex, guessed_absolute: bool) -> str:
    head = located(timex) | {"type": timex.type}
    if guessed_absolute:
        verdict = "FALSE" if timex.relative else "TRUE"
        return tag_line("ATIMEX3", head | {"val": timex.value, "absolute": verdict, "mod": timex.mod})
    verdict = "TRUE" if timex.relative else "FALSE"
    return tag_line("RTIMEX3", head | {"relative": verdict, "val": timex.value, "mod": timex.mod})
