"""E3C's English case reports (Magnini et al. 2020). CC BY-NC, so never part of a shipped model."""

import re
from pathlib import Path

from clintime.corpora.splits import held_out, in_split
from clintime.document.note import Note
from clintime.formats.files import read_text
from clintime.formats.uima_xmi import read_xmi
from clintime.problems import InputError, Repairs

_DEVELOPMENT_SHARE = 0.25


def read_e3c(root: Path, repairs: Repairs) -> list[Note]:
    """E3C's own test set; development notes come out of its training notes."""
    listed = set(re.findall(r"EN\d+", read_text(root / "documentation/train_test_split.txt", repairs)))
    development = held_out(listed, round(len(listed) * _DEVELOPMENT_SHARE))
    folder = root / "data_annotation/English/layer1"
    if not (paths := sorted(folder.glob("*.xml"))):
        raise InputError(folder, "has no reports")
    return [
        in_split(
            read_xmi(path, repairs), "dev" if path.stem in development else "train" if path.stem in listed else "test"
        )
        for path in paths
    ]
