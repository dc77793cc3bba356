"""Read a file or folder of records, i2b2 XML or timeline labels."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import combinations_with_replacement
from pathlib import Path
from typing import NamedTuple

from clintime.corpora.annotated import is_annotated
from clintime.corpora.splits import in_split
from clintime.corpora.timeline_labels import TEST_GOLD, TEST_RAW, TRAIN
from clintime.document.note import Note
from clintime.evaluation.systems.entries import Entry, note_of_labels, of_record, with_mentions
from clintime.evaluation.systems.loose_records import loose_record
from clintime.formats.annotation_file import read_sheet
from clintime.formats.label_folder import ANNOTATIONS
from clintime.formats.saved_records import RECORD_SUFFIXES, read_saved, visible_files
from clintime.formats.timeline_tsv import Labels, read_timeline_tsv
from clintime.formats.tool_xml import read_tool_xml
from clintime.problems import InputError, Repairs
from clintime.time.coarsening import TEST_GOLD_UNITS

_SUFFIXES = (*RECORD_SUFFIXES, ".tsv", ".xml")
_OF_AN_ANNOTATOR = re.compile(r"A(\d+)_(.+)", re.IGNORECASE)
_SPLITS = {TRAIN: "train", TEST_RAW: "test", TEST_GOLD: "test"}
_FEWEST_TO_TELL = 10
_AUTHORS_SKEWS = {
    sum(units) // annotators + rounding
    for annotators in (1, 2, 3)
    for units in combinations_with_replacement(TEST_GOLD_UNITS, annotators)
    for rounding in range(-2, 3)
}
"""Their coarsening makes a point's right deviation one unit longer than its left, and then they average."""


class LabelFile(NamedTuple):
    path: Path
    note_id: str
    annotator: int | None
    labels: Labels
    note: Note | None = None


@dataclass
class Source:
    """All that one argument of the command holds."""

    entries: list[Entry] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    repairs: Repairs = field(default_factory=Repairs)


def read_source(path: Path) -> Source:
    source = Source()
    by_note: dict[str, list[LabelFile]] = defaultdict(list)
    for file in _files(path):
        try:
            for found in _read(file, source.repairs):
                if isinstance(found, LabelFile):
                    by_note[found.note_id].append(found)
                elif isinstance(found, InputError):
                    source.errors.append(found)
                else:
                    source.entries.append(found)
        except InputError as error:
            source.errors.append(error)
    # Labels may lie beside the XML or the records that have their spans.
    source.entries = joined([_of_label_files(files) for files in by_note.values()], source.entries, keeps_rest=True)
    _check_ids(source.entries)
    return source


def joined(entries: list[Entry], notes: list[Entry], keeps_rest: bool = False) -> list[Entry]:
    """Give each entry that has labels and no text the note of its id."""
    by_id = {entry.note.id: entry.note for entry in notes}
    wanting = {entry.note.id for entry in entries if entry.has_label_files and not entry.note.text} & by_id.keys()
    rest = [entry for entry in notes if keeps_rest and entry.note.id not in wanting]
    return [with_mentions(e, by_id[e.note.id]) if e.note.id in wanting else e for e in entries] + rest


def _files(path: Path) -> list[Path]:
    if str(path) == "-" or (path.exists() and not path.is_dir()):
        return [path]
    if not path.is_dir():
        raise InputError(path, "no such file or folder")
    folder = path / ANNOTATIONS if is_annotated(path) else path
    files = [file for file in visible_files(folder) if file.suffix.lower() in _SUFFIXES]
    sheets = {file for file in files if _is_a_sheet(file)}
    if not files:
        raise InputError(path, f"holds no file that ends in {', '.join(_SUFFIXES)}")
    if path.resolve().name == TEST_RAW:
        merged = (path.resolve().parent / TEST_GOLD / f"{_name(file)[0]}.tsv" for file in files)
        files += sorted({file for file in merged if file.is_file()})
    return [file for file in files if file in sheets or file.with_suffix(".json") not in sheets]


def _is_a_sheet(path: Path) -> bool:
    return path.suffix == ".json" and _name(path)[1] is not None


def _name(path: Path) -> tuple[str, int | None]:
    """The note's id, and its annotator if the file is named `A<k>_<note>`."""
    match = _OF_AN_ANNOTATOR.fullmatch(path.stem)
    return (match[2], int(match[1])) if match else (path.stem, None)


def _read(path: Path, repairs: Repairs) -> Iterator[Entry | LabelFile | InputError]:
    note_id, annotator = _name(path)
    if path.suffix.lower() == ".tsv":
        yield LabelFile(path, note_id, annotator, read_timeline_tsv(path, repairs))
    elif path.suffix.lower() == ".xml":
        own = Repairs()
        note, labels = read_tool_xml(path, own)
        has_times = any(label.start or label.duration or label.end for label in labels.values())
        repairs.update({kind: count for kind, count in own.items() if has_times or not kind.startswith("row with")})
        if has_times:
            yield LabelFile(path, note_id, annotator, labels, replace(note, id=note_id))
        else:
            yield Entry(note, path)
    elif _is_a_sheet(path):
        sheet = read_sheet(path)
        yield LabelFile(path, sheet.note.id, sheet.annotator, sheet.confirmed, sheet.note)
    else:
        for found in read_saved(path, loose_record):
            yield found if isinstance(found, InputError) else of_record(found, path)


def _of_label_files(files: list[LabelFile]) -> Entry:
    merged = [file for file in files if _is_the_authors_gold(file)]
    own = sorted((file for file in files if file not in merged[:1]), key=lambda file: file.annotator or 0)
    first = (own or merged)[0]
    labels = {file.annotator or 0: file.labels for file in own}
    if len(labels) < len(own) or (len(own) > 1 and first.annotator is None):
        raise InputError(own[-1].path, f"note {first.note_id} is also in {first.path}")
    entry = Entry(
        note_of_labels(first.note_id, [file.labels for file in files]),
        first.path,
        "coarse" if not own else "two components" if first.annotator is None else "raw",
        labels,
        merged[0].labels if merged else None,
    )
    if note := next((file.note for file in own if file.note), None):
        entry = with_mentions(entry, note)
    split = _SPLITS.get(first.path.resolve().parent.name)
    return replace(entry, note=in_split(entry.note, split)) if split else entry


def _is_the_authors_gold(file: LabelFile) -> bool:
    """By its folder, or by the mark that their coarsening leaves on most rows."""
    if file.annotator is not None:
        return False
    if file.path.resolve().parent.name == TEST_GOLD:
        return True
    rows = [label for label in file.labels.values() if label.is_complete]
    skews = [row.start.right - row.start.left for row in rows if row.start and not row.duration]
    is_marked = 2 * sum(skew in _AUTHORS_SKEWS for skew in skews) > len(rows)
    return len(skews) == len(rows) >= _FEWEST_TO_TELL and is_marked


def _check_ids(entries: list[Entry]) -> None:
    """A corpus may hold a note once for each of its annotators, as `mtsamples` does."""
    seen: dict[tuple[str, str | None], Entry] = {}
    for entry in entries:
        first = seen.setdefault((entry.note.id, entry.note.meta.get("annotator")), entry)
        if first is not entry:
            where = "there twice" if first.source == entry.source else f"also in {first.source}"
            raise InputError(entry.source, f"note {entry.note.id} is {where}")
