from collections import Counter

import pytest

from clintime.corpora.e3c import read_e3c
from clintime.corpora.splits import SPLITS, of_split
from clintime.problems import InputError


@pytest.fixture
def root(tmp_path):
    (tmp_path / "documentation").mkdir()
    (tmp_path / "documentation/train_test_split.txt").write_text("train: EN1.xml, EN2.xml\nEN3.xml EN4.xml\n")
    return tmp_path


def test_a_quarter_of_the_listed_notes_are_for_development_and_the_unlisted_for_testing(root):
    folder = root / "data_annotation/English/layer1"
    folder.mkdir(parents=True)
    for number in range(1, 7):
        (folder / f"EN{number}.xml").write_text('<XMI><Sofa sofaString="A case."/></XMI>')
    notes = read_e3c(root, Counter())
    assert [len(of_split(notes, split)) for split in SPLITS] == [3, 1, 2]
    assert [note.id for note in of_split(notes, "test")] == ["EN5", "EN6"]


def test_a_folder_with_no_reports_is_an_error(root):
    with pytest.raises(InputError, match="layer1: has no reports"):
        read_e3c(root, Counter())


@pytest.fixture(scope="module")
def corpus(mirror):
    repairs = Counter()
    return read_e3c(mirror / "e3c", repairs), repairs


def test_real_splits_are_pinned_and_disjoint(corpus):
    names = [{note.id for note in of_split(corpus[0], split)} for split in SPLITS]
    assert list(map(len, names)) == [27, 9, 48]
    assert len(set().union(*names)) == 84


def test_real_counts(corpus):
    notes, repairs = corpus
    totals = [sum(len(getattr(note, part)) for note in notes) for part in ("events", "timexes", "links")]
    assert totals == [4885, 380, 4776]
    # Of E3C's 4,852 links, these end at a BODYPART that no event or time expression overlaps.
    assert repairs == {"link to something that is no event or time, dropped": 76}
