"""A folder of annotators' timeline labels, named `A<k>_<note>.tsv` or `.xml`."""

import re
from pathlib import Path

from clintime.formats.timeline_tsv import Labels, read_timeline_tsv
from clintime.formats.tool_xml import read_tool_xml
from clintime.problems import InputError, Repairs

Annotations = dict[str, dict[int, Labels]]
"""Labels by note id, then by annotator number."""

ANNOTATIONS = "annotations"
"""Where `clintime annotate` keeps its files, inside the folder of notes."""

_NAME = re.compile(r"A(\d+)_(.+)\.(tsv|xml)", re.IGNORECASE)


def read_label_folder(folder: Path, repairs: Repairs) -> Annotations:
    if not folder.is_dir():
        raise InputError(folder, "no such folder")
    if (folder / ANNOTATIONS).is_dir() and not any(_NAME.fullmatch(path.name) for path in folder.iterdir()):
        folder /= ANNOTATIONS
    annotations: Annotations = {}
    for path in sorted(folder.iterdir()):
        name = _NAME.fullmatch(path.name)
        if not name:
            is_a_sheet = path.suffix == ".json" and path.with_suffix(".tsv").is_file()
            if path.is_file() and not path.name.startswith(".") and not is_a_sheet:
                repairs["file not named A<k>_<note>, skipped"] += 1
            continue
        by_annotator = annotations.setdefault(name[2], {})
        if int(name[1]) in by_annotator:
            raise InputError(path, f"annotator {int(name[1])} has two files for this note")
        is_tsv = name[3].lower() == "tsv"
        by_annotator[int(name[1])] = read_timeline_tsv(path, repairs) if is_tsv else read_tool_xml(path, repairs)[1]
    return annotations
