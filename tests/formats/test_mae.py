from collections import Counter

import pytest

from clintime.formats.mae import format_mae, read_mae

MENTIONS = """
<ATIMEX3 id="T0" start="0" end="6" text="1/2/03" type="DATE" val="2003-01-02" absolute="TRUE" mod="NA" />
<RTIMEX3 id="T1" start="7" end="13" text="1/9/03" type="DATE" relative="FALSE" val="2003-01-09" mod="NA" />
<RTIMEX3 id="T2" spans="14~19" text="day 2" type="DATE" relative="TRUE" val="2003-01-03" mod="NA" />
<ATIMEX3 id="T3" start="20" end="23" text="1/5" type="DATE" val="2003-01-05" absolute="FALSE" mod="EXT" />
<SECTIME id="S0" start="0" end="6" text="1/2/03" type="ADMISSION" dvalue="2003-01-02" />
<SECTIME id="S1" start="7" end="13" text="1/9/03" type="DISCHARGE" dvalue="2003-01-09" />
"""
LINKS = [("T2", "S0", "AFTER"), ("T3", "T1", "BEFORE")]


def source(links):
    lines = "\n".join(f'<ANCHORLINK id="AN0" fromID="{a}" toID="{b}" relation="{how}" />' for a, b, how in links)
    return f"<r><TEXT><![CDATA[1/2/03 1/9/03 day 2 1/5]]></TEXT><TAGS>{MENTIONS}{lines}</TAGS></r>"


def read(folder, text):
    (folder / "7.xml").write_text(text)
    repairs = Counter()
    return read_mae(folder / "7.xml", repairs), repairs


def test_the_attribute_and_not_the_tag_says_what_is_relative(tmp_path):
    note, repairs = read(tmp_path, source(LINKS))
    assert [(timex.text, timex.relative, timex.anchor, timex.relation) for timex in note.timexes] == [
        ("1/2/03", False, None, None),
        ("1/9/03", False, None, None),
        ("day 2", True, "ADMISSION", "AFTER"),
        ("1/5", True, "T1", "BEFORE"),
    ]
    assert (note.admitted, note.discharged, note.timexes[3].mod, repairs) == ("2003-01-02", "2003-01-09", "EXT", {})


def test_an_older_file_without_the_absolute_attribute_trusts_the_tag(tmp_path):
    note, _ = read(tmp_path, source(LINKS).replace(' absolute="FALSE"', ""))
    assert note.timexes[3].relative is False


@pytest.mark.parametrize(
    ("link", "repair"),
    [
        (("T2", "S1", "BEFORE"), "second anchor link of a mention, dropped"),
        (("T9", "S1", "BEFORE"), "anchor link to a missing id, dropped"),
        (("T2", "T9", "BEFORE"), "anchor link to a missing id, dropped"),
        (("T1", "S0", "AFTER"), "anchor link from an absolute mention, dropped"),
    ],
)
def test_a_dropped_link_is_counted(tmp_path, link, repair):
    assert read(tmp_path, source([*LINKS, link])) == (read(tmp_path, source(LINKS))[0], {repair: 1})


def test_missing_relations_and_anchors_are_counted(tmp_path):
    note, repairs = read(tmp_path, source([("T2", "T3", "")]))
    assert [(timex.anchor, timex.relation) for timex in note.timexes[2:]] == [("T3", None), (None, None)]
    assert repairs == {"anchor link with no relation, kept": 1, "relative mention with no anchor, kept": 1}


@pytest.mark.parametrize("guessed", [frozenset(), frozenset({"T0", "T3"})])
def test_round_trip_whatever_the_filter_guessed(tmp_path, guessed):
    note, _ = read(tmp_path, source(LINKS))
    written = format_mae(note, guessed)
    assert written.count("<ATIMEX3") == len(guessed)
    assert read(tmp_path, written) == (note, {})
