from collections import Counter

import pytest

from clintime.corpora.t2s2 import read_t2s2
from clintime.problems import InputError
from clintime.time.bounded import Bounded


def read(root, table):
    for name, text in (
        ("body/R1_body.txt", "İt began: Fever, rash, pain, more pain."),
        ("sepsis-40_manual/R1_body.csv", table),
    ):
        path = root / "annotations/sepsis-40" / name
        path.parent.mkdir(parents=True)
        path.write_text(text, encoding="utf-8")
    repairs = Counter()
    return read_t2s2(root, repairs)[0], repairs


def test_phrases_that_occur_once_are_placed_in_text_order(tmp_path):
    note, repairs = read(tmp_path, "\ufeffevent,time\r\nrash,1.5\r\n fever ,-48\r\n\r\n")
    assert (note.id, note.meta, repairs) == ("R1", {"split": "dev"}, {})
    assert [(event.id, event.text, event.start) for event in note.events] == [
        ("E0", "Fever", Bounded(-2880, -2880, -2880)),
        ("E1", "rash", Bounded(90, 90, 90)),
    ]


def test_other_rows_are_counted(tmp_path):
    note, repairs = read(tmp_path, "event,time\npain,0\ncough,0\n,0\nrash,NA\nrash,nan\nrash\n")
    assert note.events == ()
    assert repairs == {"phrase not found exactly once, dropped": 3, "row with no time, dropped": 3}


@pytest.mark.parametrize(
    ("table", "message"),
    [("", "line 1: the header"), ("what,when\n", "line 1: the header"), ('event,time\n"rash,0\n', "line 2: not CSV")],
)
def test_a_bad_table_is_named(tmp_path, table, message):
    with pytest.raises(InputError, match=rf"R1_body\.csv, {message}"):
        read(tmp_path, table)


def test_a_folder_with_no_reports_is_an_error(tmp_path):
    with pytest.raises(InputError, match="body: has no reports"):
        read_t2s2(tmp_path, Counter())


def test_real_counts(mirror):
    notes = read_t2s2(mirror / "t2s2", Counter())
    assert Counter(note.meta["split"] for note in notes) == {"dev": 20}
    assert sum(len(note.events) for note in notes) == len({(n.id, e.span) for n in notes for e in n.events}) == 902
