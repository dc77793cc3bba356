"""i2b2 XML as the timeline paper's annotation tool saves it, with times in EVENT attributes."""

from pathlib import Path

from clintime.document.note import Note
from clintime.formats.files import read_text
from clintime.formats.i2b2_xml import to_note
from clintime.formats.tagged_xml import parse_tagged
from clintime.formats.timeline_tsv import Labels, parse_label
from clintime.problems import InputError, Repairs

_ATTRIBUTES = [
    f"{value}-{component}"
    for component in ("start", "duration", "end")
    for value in ("most-likely", "lowerbound", "upperbound")
]


def read_tool_xml(path: Path, repairs: Repairs) -> tuple[Note, Labels]:
    tagged = parse_tagged(read_text(path, repairs), path, repairs)
    labels: Labels = {}
    for tag in tagged.tags:
        if tag.name == "EVENT":
            try:
                labels.setdefault(tag.get("id"), parse_label([tag.get(name) for name in _ATTRIBUTES], repairs))
            except ValueError as error:
                raise InputError(path, f"{tag.get('id')}: {error}", tag.line) from None
    return to_note(tagged, path.stem, repairs), labels
