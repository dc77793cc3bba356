"""The 2015 RI-timex table (Sun et al.), as `test_reltime_gs.csv`: one row per anchored mention."""

import csv
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from clintime.document.note import Note, Relation
from clintime.formats.csv_table import csv_rows
from clintime.formats.files import read_text
from clintime.problems import InputError, Repairs

_COLUMNS = ("docname", "TIMEX_id", "Anchor", "Relation_to_anchor")
# "A" is admission in one column and after in the other.
_ANCHORS = {"A": "admission", "D": "discharge", "P": "previous", "PA": "previous_absolute"}
_RELATIONS: dict[str, Relation] = {"B": "BEFORE", "E": "EQUAL", "A": "AFTER"}


@dataclass(frozen=True, slots=True)
class AnchorRow:
    note_id: str
    timex_id: str
    anchor: str
    """admission, discharge, previous, previous_absolute or other."""
    relation: Relation | None


def read_ri2015(path: Path, repairs: Repairs) -> list[AnchorRow]:
    lines = io.StringIO(read_text(path, repairs), newline="")
    rows: dict[tuple[str, str], AnchorRow] = {}
    for _, named in csv_rows(lines, path, _COLUMNS):
        if isinstance(named, InputError):
            raise named
        document, timex_id, anchor, relation = (named.get(name.lower(), "").strip() for name in _COLUMNS)
        key = document.removesuffix(".xml"), timex_id
        if not all(key) or key in rows:
            repairs["2015 row with a missing or repeated id, dropped"] += 1
            continue
        if anchor.upper() not in _ANCHORS:
            repairs["2015 row with another anchor, kept as other"] += 1
        if relation.upper()[:1] not in _RELATIONS:
            repairs["2015 row with no relation, kept"] += 1
        rows[key] = AnchorRow(*key, _ANCHORS.get(anchor.upper(), "other"), _RELATIONS.get(relation.upper()[:1]))
    return list(rows.values())


def joined(rows: Iterable[AnchorRow], notes: Mapping[str, Note], repairs: Repairs) -> list[AnchorRow]:
    """The rows whose mention exists: the table has no offsets of its own."""
    known = {(note.id, timex.id) for note in notes.values() for timex in note.timexes}
    kept = []
    for row in rows:
        if (row.note_id, row.timex_id) in known:
            kept.append(row)
        else:
            repairs["2015 row whose mention is missing, dropped"] += 1
    return kept


def format_ri2015(rows: Iterable[AnchorRow]) -> str:
    letters = {name: letter for letter, name in _ANCHORS.items()}
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(_COLUMNS)
    writer.writerows(
        (f"{row.note_id}.xml", row.timex_id, letters.get(row.anchor, "O"), (row.relation or "")[:1]) for row in rows
    )
    return stream.getvalue()
