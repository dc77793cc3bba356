"""The pair dataset: each relative mention with each of its candidate anchors (anchoring paper, section 2.3.2)."""

import csv
import io
import random
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from clintime.corpora.splits import of_split
from clintime.document.note import Note, Timex
from clintime.evaluation.anchors.classes import RELATIONS, anchor_mention, relative_mentions
from clintime.formats.atomic import write_text
from clintime.formats.files import parse_csv, read_text
from clintime.formats.i2b2_xml import is_bare_section_time
from clintime.formats.metrics import Metrics
from clintime.papers.dupuis.choices import NO_LABELS, RELATION_NAMES, SECTION_TIMES, anchor_name
from clintime.papers.dupuis.pairs.params import PairsParams
from clintime.problems import InputError, Repairs
from clintime.time.conventions import Convention

PAIR_LABELS = ("anchor", *RELATIONS)
PAIR_SPLITS = ("train", "validation", "test", "oversampled_test")
_COLUMNS = ["note", "mention", "candidate", *PAIR_LABELS]


@dataclass(frozen=True, slots=True)
class Pair:
    note: str
    mention: str
    candidate: str
    """A timex's id, ADMISSION or DISCHARGE."""
    labels: tuple[bool, ...]
    """In the order of PAIR_LABELS."""

    @property
    def is_anchor(self) -> bool:
        return self.labels[0]


Dataset = Mapping[str, Sequence[Pair]]


def candidates(note: Note, mention: Timex, convention: Convention) -> dict[str, Timex]:
    """Every other date and time, earlier or later. `published` lists a SECTIME apart from its twin timex."""
    points = [timex for timex in note.timexes if timex.is_point or timex.role in SECTION_TIMES]
    if convention == "standard":
        return {anchor_name(timex): timex for timex in points if timex.id != mention.id}
    twins = {timex.id: timex for timex in points if timex.id != mention.id and not is_bare_section_time(timex)}
    return {anchor_name(timex): timex for timex in points if timex.role in SECTION_TIMES} | twins


def all_pairs(notes: Iterable[Note], convention: Convention, oversample: bool = False) -> list[Pair]:
    """Oversampling adds no rows: it relabels the absolute candidates that have the gold anchor's value."""
    pairs = []
    for note in notes:
        for mention in relative_mentions(note):
            target = anchor_mention(note, mention)
            linked = anchor_name(target) if target and convention == "standard" else mention.anchor
            value = target.value if target and oversample else None
            for name, timex in candidates(note, mention, convention).items():
                is_absolute = name in SECTION_TIMES or not timex.relative
                holds = name == linked or (value is not None and is_absolute and timex.value == value)
                relations = (holds and mention.relation == relation for relation in RELATION_NAMES)
                pairs.append(Pair(note.id, mention.id, name, (holds, *relations)))
    return pairs


def build_pairs(notes: Sequence[Note], convention: Convention, params: PairsParams) -> Dataset:
    chance = random.Random(params.seed)

    def sampled(*splits: str) -> list[Pair]:
        pairs = all_pairs(of_split(notes, *splits), convention, params.oversample)
        return [pair for pair in pairs if pair.is_anchor or chance.random() < params.keep_negatives]

    if convention == "standard":
        train, validation = sampled("train"), all_pairs(of_split(notes, "dev"), convention)
    else:
        # The authors split by pair, after sampling, so one note, mention or even input can be on both sides.
        train, validation = [], []
        for pair in sampled("train", "dev"):
            (validation if chance.random() < params.validation_share else train).append(pair)
    test = [all_pairs(of_split(notes, "test"), convention, oversample) for oversample in (False, True)]
    return dict(zip(PAIR_SPLITS, (train, validation, *test), strict=True))


def pair_counts(dataset: Dataset) -> Metrics:
    """Tables 3 and 11."""
    if not any(dataset.values()):
        return {"missing": NO_LABELS}
    return {
        split: {label: sum(pair.labels[place] for pair in pairs) for place, label in enumerate(PAIR_LABELS)}
        | {"total": len(pairs)}
        for split, pairs in dataset.items()
    }


def write_pairs(folder: Path, dataset: Dataset) -> None:
    for split, pairs in dataset.items():
        stream = io.StringIO()
        rows = ((pair.note, pair.mention, pair.candidate, *map(int, pair.labels)) for pair in pairs)
        csv.writer(stream, lineterminator="\n").writerows((_COLUMNS, *rows))
        write_text(folder / f"{split}.csv", stream.getvalue())


def read_pairs(folder: Path) -> Dataset:
    return {split: _read_split(folder / f"{split}.csv") for split in PAIR_SPLITS}


def _read_split(path: Path) -> list[Pair]:
    rows = parse_csv(read_text(path, Repairs()), path)
    if rows[:1] != [_COLUMNS]:
        raise InputError(path, f"the header is not {','.join(_COLUMNS)}", 1)
    for line, row in enumerate(rows[1:], 2):
        if len(row) != len(_COLUMNS) or not set(row[3:]) <= {"0", "1"}:
            raise InputError(path, "expected three ids and four labels, each 0 or 1", line)
    return [Pair(note, mention, name, tuple(cell == "1" for cell in cells)) for note, mention, name, *cells in rows[1:]]
