"""MTSamples reports, each labelled for time expressions by two people (Viani et al. 2019)."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path, PurePosixPath

from clintime.corpora.splits import name_hash
from clintime.document.note import ADMISSION, DISCHARGE, OPERATION, WRITTEN, Note, Timex, relation_of
from clintime.formats.files import decode, read_text
from clintime.problems import InputError, Repairs
from clintime.time.amount import SAME_DAY, Amount
from clintime.time.moment import Moment

_FOLDERS = ("discharge-summaries", "emergency", "pediatrics", "psychiatry-psychology")
_COLUMNS = 13
_ANCHORS = {"DCT": WRITTEN, "ADM": ADMISSION, "DIS": DISCHARGE, "OP": OPERATION, "PO": OPERATION}
# Values were typed by hand: "OP + 2D", "PO+P6D", "(DCT+P1Y)", "DISTMO".
_RELATIVE = re.compile(r"\(?(DCT|ADM|DIS|OP|PO)(?:([-+_])P?(T?)([\d.]+|X)([YMWDH]))?\)?(?:T[A-Z]{2}|T\d\d:\d\d)?")
# More than one step, or a slip: "(DCT-P1Y)-11" is last November and "SIN(DCT-P3Y)" is since then.
_COMPOUND = re.compile(r"(?:SIN|UNT)?\(?(DCT|ADM|DIS|OP|PO)(?![A-Z])(?:([-+_])(?!P?T?0[YMWDH]))?")


def split_of(name: str) -> str:
    percent = name_hash(name) % 100
    return "train" if percent < 60 else "dev" if percent < 75 else "test"


def read_mtsamples(root: Path, repairs: Repairs) -> list[Note]:
    """Each report twice, once per annotator, since their labels were never adjudicated."""
    notes: dict[str, list[Note]] = {}
    for folder in _FOLDERS:
        path = root / "MTSamples-annotations" / folder
        rows = _rows(path / "all_annotations.txt", repairs)
        for name, text in _texts(path / "corpus.zip", repairs):
            own_rows = rows.pop(name, [])
            if name in notes:
                repairs["report in a second folder, later copy dropped"] += 1
                continue
            meta = {"split": split_of(name), "kind": "discharge" if folder == _FOLDERS[0] else folder}
            notes[name] = [
                Note(
                    name,
                    text,
                    timexes=_timexes(own_rows, side, text, repairs),
                    meta=meta | {"annotator": str(side + 1)},
                )
                for side in (0, 1)
            ]
        repairs.update({"row for a missing report, dropped": sum(map(len, rows.values()))} if rows else {})
    return [note for name in sorted(notes) for note in notes[name]]


def _texts(archive: Path, repairs: Repairs) -> Iterator[tuple[str, str]]:
    try:
        with zipfile.ZipFile(archive) as members:
            for member in sorted(members.namelist()):
                if member.endswith(".txt"):
                    text = decode(members.read(member), f"{archive}:{member}", repairs)
                    # The annotators' offsets count a line end as one character.
                    yield PurePosixPath(member).stem, text.replace("\r\n", "\n")
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(archive, f"cannot be read as a zip file: {error}") from None


def _rows(path: Path, repairs: Repairs) -> dict[str, list[list[str]]]:
    rows = defaultdict(list)
    for line in filter(str.strip, read_text(path, repairs).split("\n")):
        cells = [cell.strip() for cell in line.split("\t")]
        if len(cells) == _COLUMNS:
            rows[cells[0]].append(cells)
        else:
            repairs["row without 13 columns, dropped"] += 1
    return rows


def _timexes(rows: list[list[str]], side: int, text: str, repairs: Repairs) -> tuple[Timex, ...]:
    found: dict[tuple[int, int], Timex] = {}
    for cells in rows:
        words, kind, value, start, end = (
            cells[2 + side],
            cells[4 + side],
            cells[6 + side],
            *cells[8 + 2 * side : 10 + 2 * side],
        )
        if kind == "NULL":
            continue
        if not (start.isdecimal() and end.isdecimal() and int(start) < int(end) <= len(text)):
            repairs["mention with an impossible span, dropped"] += 1
            continue
        span = int(start), int(end)
        if span in found:
            repairs["mention listed twice, kept once"] += 1
            continue
        if text[slice(*span)].lower().split() != words.lower().split():
            repairs["text differs from its span, offsets kept"] += 1
        found[span] = _valued(Timex("", span, text[slice(*span)], kind.upper()), value, repairs)
    return tuple(replace(found[span], id=f"T{number}") for number, span in enumerate(sorted(found)))


def _valued(timex: Timex, value: str, repairs: Repairs) -> Timex:
    value = value.upper().replace(" ", "")
    if not (match := _RELATIVE.fullmatch(value)):
        if compound := _COMPOUND.match(value):
            repairs["compound relative value, anchor kept without an offset"] += 1
            relation = relation_of(1 if compound[2] == "+" else -1) if compound[2] else None
            return replace(timex, anchor=_ANCHORS[compound[1]], relation=relation, relative=True)
        if value.startswith(tuple(_ANCHORS)):
            repairs["unreadable relative value, kept unanchored"] += 1
        # A missing anchor is not a negative, so only a calendar value says "absolute".
        return replace(timex, value=value or None, relative=False if Moment.parse(value) else None)
    anchor, sign, clock, number, unit = match.groups()
    offset = Amount.parse(f"P{clock}{number}{unit}") if sign else SAME_DAY
    direction = 0 if offset and not offset.number else 1 if sign == "+" else -1
    size = offset.iso if offset else None
    return replace(timex, anchor=_ANCHORS[anchor], relation=relation_of(direction), offset=size, relative=True)
