import re

import pytest

from clintime.corpora import i2b2
from clintime.corpora.splits import in_split
from clintime.corpora.timeline_labels import check_joined
from clintime.corpora.withholding import LISTED, check_withheld, timeline_test_notes, withhold
from clintime.document.note import Note
from clintime.problems import InputError

TRAINING, TEST = f"{i2b2.TRAIN}/1.xml", "ground_truth/merged_xml/2.xml"


def release(root, *files):
    for name in files:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ((), f"no notes in {i2b2.TRAIN}. Put the i2b2 2012 release there"),
        ((f"{i2b2.TRAIN}.tar.gz",), f"{i2b2.TRAIN}.tar.gz instead). Put"),
        ((f"downloads/{TRAINING}", TEST), f"downloads/{i2b2.TRAIN} instead)"),
        (("1.xml", TEST), "1.xml instead)"),
        ((TRAINING,), "no notes in ground_truth/merged_xml. Put"),
        ((TRAINING, "merged_xml/2.xml"), "merged_xml instead)"),
        ((TRAINING, TEST, "RI_timex/1.xml"), "RI_timex: is not read here; move it to"),
        ((TRAINING, TEST, f"ri-timex/{i2b2.RI_2015}"), f"{i2b2.RI_2015}: is not read here; move it to"),
        ((TRAINING, TEST, "ri-timex-agreement/B1/1.xml"), "ri-timex-agreement/<batch>/<annotator>/"),
    ],
)
def test_a_missing_or_misplaced_file_is_told_where_to_go(tmp_path, files, message):
    with pytest.raises(InputError, match=re.escape(message)):
        i2b2.check_layout(release(tmp_path, *files))


def test_the_documented_layout_passes_with_or_without_its_optional_files(tmp_path):
    i2b2.check_layout(release(tmp_path, TRAINING, TEST))
    i2b2.check_layout(release(tmp_path, "ri-timex/1.xml", "ri-timex-agreement/B1/a/1.xml", i2b2.RI_2015))


def test_labels_that_fit_no_note_are_refused(tmp_path):
    with pytest.raises(InputError, match="no train label fits a dated note"):
        check_joined([], tmp_path)


def test_the_withheld_notes_are_the_timeline_papers_37(mirror, tmp_path):
    labelled = {path.stem.partition("_")[2] for path in (mirror / "timeline-annotations/data/tsv/test_raw").iterdir()}
    assert (timeline_test_notes(tmp_path), len(labelled)) == (labelled, 37)


def test_another_timeline_test_note_must_be_listed(tmp_path):
    notes = [in_split(Note("mine", ""), "train")]
    with pytest.raises(InputError, match=f"timeline test notes: mine. List them in {LISTED}"):
        check_withheld(withhold(notes, timeline_test_notes(tmp_path)), {"mine"}, tmp_path)
    (tmp_path / LISTED).write_text("mine\n")
    check_withheld(withhold(notes, timeline_test_notes(tmp_path)), {"mine"}, tmp_path)
