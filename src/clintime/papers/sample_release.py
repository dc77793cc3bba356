"""Render `sample` into the layout of the i2b2 release, so that it takes the path that i2b2 takes."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from clintime.corpora import i2b2, timeline_labels
from clintime.corpora.sample import LOSSLESS, SECOND_LABELS
from clintime.corpora.splits import name_hash, of_split
from clintime.document.gold import has_given_dates
from clintime.document.link_types import LINK_TYPES
from clintime.document.note import Note
from clintime.evaluation.anchors.classes import ANCHOR_CLASSES, anchor_classes, relative_mentions
from clintime.evaluation.anchors.mention_anchors import with_mention_anchors
from clintime.formats.atomic import write_text
from clintime.formats.i2b2_xml import format_i2b2
from clintime.formats.mae import format_mae
from clintime.formats.records import write_records
from clintime.formats.ri2015 import AnchorRow, format_ri2015
from clintime.formats.tagged_xml import tag_line
from clintime.formats.timeline_tsv import Labels, format_timeline_tsv
from clintime.papers.dupuis.absolute_filter import guessed_absolute
from clintime.time.merging import merge
from clintime.time.timing import TimeLabel

TIMELINES = "timelines"


def render(notes: list[Note], second: list[Note], root: Path) -> Counter[str]:
    """Returns counts of what the layout cannot hold, which only the lossless file keeps."""
    lost: Counter[str] = Counter()
    write_records(root / LOSSLESS, notes)
    write_records(root / SECOND_LABELS, second)
    # The layout knows a note's dates only from its text.
    lost["notes whose dates are metadata"] = sum(map(has_given_dates, notes))
    notes = [note for note in notes if not has_given_dates(note)]
    write_text(root / i2b2.DEVELOPMENT, "".join(f"{note.id}\n" for note in of_split(notes, "dev")))
    linked = {note.id: with_mention_anchors(note, lost) for note in notes}
    for note in notes:
        _write_xml(note, root)
        _write_mae(linked[note.id], root / i2b2.RI_TIMEX)
    for note in second:
        _write_mae(linked[note.id], root / i2b2.RI_AGREEMENT / "B1" / "first")
        _write_mae(with_mention_anchors(note, Counter()), root / i2b2.RI_AGREEMENT / "B1" / "second")
    write_text(
        root / i2b2.RI_2015,
        format_ri2015(row for note in of_split(linked.values(), "test") for row in _rows_2015(note)),
    )
    _write_timelines(notes, {note.id: note for note in second}, root / TIMELINES, lost)
    return lost


def _write_xml(note: Note, root: Path) -> None:
    if note.meta["split"] != "test":
        write_text(root / i2b2.TRAIN / f"{note.id}.xml", _with_release_faults(format_i2b2(note), note))
        return
    merged = replace(note, links=tuple(replace(link, type=LINK_TYPES[link.type].merged) for link in note.links))
    for folder, version in zip(i2b2.TEST_FOLDERS, (note, merged), strict=True):
        write_text(root / folder / f"{note.id}.xml", _with_release_faults(format_i2b2(version), note))


def _with_release_faults(xml: str, note: Note) -> str:
    """Add the kinds of fault that the i2b2 release has, each of which the reader can repair."""
    text, _, tags = xml.rpartition("<TAGS>")
    tags = tags.replace("&amp;", "&")
    link = {"id": "TL9999", "fromID": "E0", "fromText": "", "toID": "E1", "toText": "", "type": "BEFORE"}
    extra = {
        0: tag_line("TLINK", link | {"toID": "E9999"}),
        1: tag_line("TLINK", link | {"type": ""}),
        2: next((line for line in tags.splitlines() if line.startswith("<EVENT")), ""),
    }
    draw = name_hash(note.id) % 20
    if draw in extra:
        tags = tags.replace("</TAGS>", f"{extra[draw]}\n</TAGS>")
    elif draw == len(extra):
        tags = tags.replace('polarity="POS"', 'polarity="pos"', 1)
    return f"{text}<TAGS>{tags}"


def _write_mae(note: Note, folder: Path) -> None:
    write_text(folder / f"{note.id}.xml", format_mae(note, guessed_absolute(note, "standard")))


def _rows_2015(note: Note) -> list[AnchorRow]:
    rows = []
    for timex in relative_mentions(note):
        classes = anchor_classes(note, timex, "standard")
        rows.append(
            AnchorRow(
                note.id, timex.id, next((name for name in ANCHOR_CLASSES if name in classes), "other"), timex.relation
            )
        )
    return rows


def _write_timelines(notes: list[Note], second: dict[str, Note], root: Path, lost: Counter[str]) -> None:
    for folder in (timeline_labels.TRAIN, timeline_labels.TEST_RAW):
        (root / folder).mkdir(parents=True, exist_ok=True)
    for note in notes:
        if not note.origin:
            lost["timelines of undated notes"] += 1
            continue
        is_test = note.meta["split"] == "test"
        versions = [_labels(version) for version in (note, second.get(note.id)) if version and version.origin]
        for number, labels in enumerate(versions, 1):
            folder = timeline_labels.TEST_RAW if is_test else timeline_labels.TRAIN
            write_text(root / folder / f"A{number}_{note.id}.tsv", format_timeline_tsv(labels))
        if is_test:
            merged = {name: merge([labels[name] for labels in versions], "published") for name in versions[0]}
            gold = {
                name: TimeLabel(start=timing.start, end=timing.end) if timing else TimeLabel()
                for name, timing in merged.items()
            }
            write_text(root / timeline_labels.TEST_GOLD / f"{note.id}.tsv", format_timeline_tsv(gold))


def _labels(note: Note) -> Labels:
    return {event.id: event.label(note.zero) for event in note.events}
