import zipfile
from collections import Counter

import pytest

from clintime.corpora.mtsamples import read_mtsamples, split_of
from clintime.corpora.splits import SPLITS, of_split
from clintime.problems import InputError

FOLDERS = ("discharge-summaries", "emergency", "pediatrics", "psychiatry-psychology")


def row(value="DCT", name="knee ", words="Today", span=(6, 11)):
    """Marked by the first annotator only."""
    return "\t".join(map(str, [name, "FP", words, "NULL", "Date", "NULL", value, "NULL", *span, "NULL", "NULL", "s"]))


def read(root, *rows, copies=1):
    for number, name in enumerate(FOLDERS):
        folder = root / "MTSamples-annotations" / name
        folder.mkdir(parents=True)
        (folder / "all_annotations.txt").write_text("\n".join(rows) if number == 0 else "")
        with zipfile.ZipFile(folder / "corpus.zip", "w") as archive:
            if number < copies:
                archive.writestr("corpus/knee.txt", "Seen.\r\nToday it aches.")
    repairs = Counter()
    return read_mtsamples(root, repairs), repairs


def test_each_annotator_gets_a_note_and_offsets_count_a_line_end_once(tmp_path):
    (first, second), repairs = read(tmp_path, row())
    assert [(timex.text, timex.type) for timex in first.timexes] == [("Today", "DATE")]
    assert first.meta == {"split": split_of("knee"), "kind": "discharge", "annotator": "1"}
    assert (second.text, second.timexes, repairs) == (first.text, (), {})


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("DCT", ("WRITTEN", "EQUAL", "P0D")),
        ("DISTMO", ("DISCHARGE", "EQUAL", "P0D")),
        ("OP + 3D", ("OPERATION", "AFTER", "P3D")),
        ("PO+P0D", ("OPERATION", "EQUAL", "P0D")),
        ("adm-pt4h", ("ADMISSION", "BEFORE", "PT4H")),
        ("DCT-PXW", ("WRITTEN", "BEFORE", None)),
        ("(DCT-P2Y)-05", ("WRITTEN", "BEFORE", None)),
        ("(DCT-P0Y)-05", ("WRITTEN", None, None)),
        ("SIN(ADM-P4D)", ("ADMISSION", "BEFORE", None)),
        ("DIS+7", ("DISCHARGE", "AFTER", None)),
    ],
)
def test_relative_values(tmp_path, value, expected):
    (timex,) = read(tmp_path, row(value))[0][0].timexes
    assert (timex.anchor, timex.relation, timex.offset) == expected
    assert (timex.relative, timex.value) == (True, None)


@pytest.mark.parametrize(("value", "relative"), [("2011-05-06", False), ("PAST_REF", None), ("POST_REF", None)])
def test_only_a_calendar_value_says_absolute(tmp_path, value, relative):
    (timex,) = read(tmp_path, row(value))[0][0].timexes
    assert (timex.anchor, timex.value, timex.relative) == (None, value, relative)


def test_dirt_is_counted(tmp_path):
    rows = [row(), row(), row(span=(6, 99)), row(span=(0, 4)), row(name="hip"), "knee\tshort"]
    notes, repairs = read(tmp_path, *rows, copies=2)
    assert [[timex.span for timex in note.timexes] for note in notes] == [[(0, 4), (6, 11)], []]
    assert repairs == {
        "mention listed twice, kept once": 1,
        "mention with an impossible span, dropped": 1,
        "text differs from its span, offsets kept": 1,
        "row for a missing report, dropped": 1,
        "row without 13 columns, dropped": 1,
        "report in a second folder, later copy dropped": 1,
    }


def test_a_broken_archive_is_named(tmp_path):
    read(tmp_path)
    (tmp_path / "MTSamples-annotations/emergency/corpus.zip").write_bytes(b"PK")
    with pytest.raises(InputError, match=r"corpus\.zip: cannot be read as a zip file"):
        read_mtsamples(tmp_path, Counter())


@pytest.fixture(scope="module")
def notes(mirror):
    return read_mtsamples(mirror / "mtsamples-timex", Counter())


def test_real_splits_are_pinned_and_disjoint(notes):
    names = [{note.id for note in of_split(notes, split)} for split in SPLITS]
    assert list(map(len, names)) == [165, 40, 81]
    assert len(set().union(*names)) == len(notes) / 2 == 286
    assert sum(note.meta["kind"] == "discharge" for note in notes) == 2 * 108


@pytest.mark.parametrize(("annotator", "marked", "anchored"), [("1", 3372, 553), ("2", 2913, 430)])
def test_real_counts(notes, annotator, marked, anchored):
    anchors = [timex.anchor for note in notes if note.meta["annotator"] == annotator for timex in note.timexes]
    assert (len(anchors), sum(map(bool, anchors))) == (marked, anchored)
