"""A folder of annotators' timeline labels, named `A<k>_<note>.tsv` or `.xml`."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from clintime.document.note import Span
from clintime.formats.annotation_file import read_sheet
from clintime.formats.timeline_tsv import Labels, read_timeline_tsv
from clintime.formats.tool_xml import read_tool_xml
from clintime.problems import InputError, Repairs

Annotations = dict[str, dict[int, Labels]]
"""Labels by note id, then by annotator number."""

Spans = dict[tuple[str, int], dict[str, Span]]
"""Where events lie: by note id and annotator number, then by event id."""

ANNOTATIONS = "annotations"
"""Where `clintime annotate` keeps its files, inside the folder of notes."""

_NAME = re.compile(r"A(\d+)_(.+)\.(tsv|xml)", re.IGNORECASE)
_ID_OF_A_SPAN = re.compile(r"E(\d+)_(\d+)")


def read_label_folder(folder: Path, repairs: Repairs) -> Annotations:
    annotations: Annotations = {}
    for path, note_id, annotator in _label_files(folder, repairs):
        by_annotator = annotations.setdefault(note_id, {})
        if annotator in by_annotator:
            raise InputError(path, f"annotator {annotator} has two files for this note")
        is_tsv = path.suffix.lower() == ".tsv"
        by_annotator[annotator] = read_timeline_tsv(path, repairs) if is_tsv else read_tool_xml(path, repairs)[1]
    return annotations


def read_spans(folder: Path, repairs: Repairs) -> Spans:
    """A TSV has no spans, so they come from the annotation tool's file beside it, or from ids such as `E120_125`."""
    spans: Spans = {}
    for path, note_id, annotator in _label_files(folder, Repairs()):
        if path.suffix.lower() == ".xml":
            spans[note_id, annotator] = {event.id: event.span for event in read_tool_xml(path, Repairs())[0].events}
            continue
        ids = filter(None, map(_ID_OF_A_SPAN.fullmatch, read_timeline_tsv(path, Repairs())))
        spans[note_id, annotator] = {found[0]: (int(found[1]), int(found[2])) for found in ids}
        if (sheet := path.with_suffix(".json")).exists():
            try:
                spans[note_id, annotator] |= {event.id: event.span for event in read_sheet(sheet).note.events}
            except InputError as error:
                repairs[f"{error}; spans taken from the ids in its TSV"] += 1
    return spans


def matched_events(first: Mapping[str, Span | None], second: Mapping[str, Span | None]) -> dict[str, str]:
    """Pair two annotators' events one to one, giving the second's id for each of the first's that has a partner.

    The spans that overlap most go first, so "chest pain" takes "severe chest pain" before it takes "pain".
    Events whose spans are not known are paired by id.
    """
    pairs = {name: name for name, span in first.items() if name in second and second[name] in (span, None)}
    pairs |= {name: name for name, span in first.items() if name in second and span is None}
    overlaps = [
        (shared / (max(span[1], theirs[1]) - min(span[0], theirs[0])), name, other)
        for name, span in first.items()
        if span and name not in pairs
        for other, theirs in second.items()
        if theirs and (shared := min(span[1], theirs[1]) - max(span[0], theirs[0])) > 0
    ]
    taken = set(pairs.values())
    for _, name, other in sorted(overlaps, key=lambda overlap: -overlap[0]):
        if name not in pairs and other not in taken:
            pairs[name] = other
            taken.add(other)
    return pairs


def _label_files(folder: Path, repairs: Repairs) -> Iterator[tuple[Path, str, int]]:
    """Each file with its note's id and its annotator's number."""
    if not folder.is_dir():
        raise InputError(folder, "no such folder")
    if (folder / ANNOTATIONS).is_dir() and not any(_NAME.fullmatch(path.name) for path in folder.iterdir()):
        folder /= ANNOTATIONS
    for path in sorted(folder.iterdir()):
        is_a_sheet = path.suffix == ".json" and path.with_suffix(".tsv").is_file()
        if name := _NAME.fullmatch(path.name):
            yield path, name[2], int(name[1])
        elif path.is_file() and not path.name.startswith(".") and not is_a_sheet:
            repairs["file not named A<k>_<note>, skipped"] += 1
