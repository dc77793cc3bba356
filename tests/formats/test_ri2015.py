from collections import Counter

import pytest

from clintime.document.note import Note, Timex
from clintime.formats.ri2015 import AnchorRow, format_ri2015, joined, read_ri2015
from clintime.problems import InputError

HEADER = "docname,TIMEX_id,Anchor,Relation_to_anchor\n"
ROWS = [AnchorRow("7", "T1", "admission", "AFTER"), AnchorRow("7", "T2", "previous_absolute", "EQUAL")]


def read(folder, text):
    (folder / "a.csv").write_bytes(text.encode())
    repairs = Counter()
    return read_ri2015(folder / "a.csv", repairs), repairs


@pytest.mark.parametrize("delimiter", ",;\t")
def test_columns_go_by_name_and_a_is_admission_or_after(tmp_path, delimiter):
    text = "\ufefftimex_id,TIMEX_text,Docname,ANCHOR,Relation_to_anchor\r\nT1,x,7.xml,A,A\r\n\r\nT2,y,7.xml,pa,e\r\n"
    assert read(tmp_path, text.replace(",", delimiter)) == (ROWS, {})


def test_round_trip(tmp_path):
    rows = [*ROWS, AnchorRow("8", "T1", "other", None), AnchorRow("8", "T2", "discharge", "BEFORE")]
    assert read(tmp_path, format_ri2015(rows))[0] == rows


def test_dirt_is_counted(tmp_path):
    rows, repairs = read(tmp_path, HEADER + "7.xml,T1,N\n7.xml,T1,A,A\n,T2,A,A\n")
    assert rows == [AnchorRow("7", "T1", "other", None)]
    assert repairs == {
        "2015 row with a missing or repeated id, dropped": 2,
        "2015 row with another anchor, kept as other": 1,
        "2015 row with no relation, kept": 1,
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n", "line 1: the header lacks `docname`"),
        ("docname,TIMEX_id\n", "line 1: the header lacks `Anchor`, `Relation_to_anchor`"),
        (HEADER + '7.xml,"T1,A,A\n7.xml,T2,A,A\n', "line 2: broken quoting"),
    ],
)
def test_an_unusable_table_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"a\.csv, {message}"):
        read(tmp_path, text)


def test_joining_drops_rows_whose_mention_is_missing():
    repairs = Counter()
    note = Note("7", "x", timexes=(Timex("T2", (0, 1), "x", "DATE"),))
    assert joined(ROWS, {"7": note}, repairs) == ROWS[1:]
    assert repairs == {"2015 row whose mention is missing, dropped": 1}
