from collections import Counter

import pytest

from clintime.formats.label_folder import read_label_folder
from clintime.problems import InputError

XML = '<r><TEXT>ache</TEXT><TAGS><EVENT id="E5" start="0" end="4" /></TAGS></r>'


def test_files_are_grouped_by_note_and_annotator(tmp_path):
    files = {"A1_7.tsv": "E0\n", "a12_7.XML": XML, "A2_x_y.tsv": "E1\n", "notes.txt": "", ".hidden": ""}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "older").mkdir()
    repairs = Counter()
    found = read_label_folder(tmp_path, repairs)
    ids = {(note, number): list(labels) for note in found for number, labels in found[note].items()}
    assert ids == {("7", 1): ["E0"], ("7", 12): ["E5"], ("x_y", 2): ["E1"]}
    assert repairs["file not named A<k>_<note>, skipped"] == 1


def test_two_files_from_one_annotator_are_refused(tmp_path):
    (tmp_path / "A1_7.tsv").write_text("E0\n")
    (tmp_path / "A1_7.xml").write_text(XML)
    with pytest.raises(InputError, match=r"A1_7\.xml: annotator 1 has two files"):
        read_label_folder(tmp_path, Counter())


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: no such folder"):
        read_label_folder(tmp_path / "absent", Counter())
