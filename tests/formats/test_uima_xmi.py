from collections import Counter

import pytest

from clintime.document.note import Event, Link, Timex
from clintime.formats.uima_xmi import read_xmi
from clintime.problems import InputError

SOURCE = """<xmi:XMI xmlns:xmi="http://www.omg.org/XMI" xmlns:c="urn:custom" xmlns:cas="urn:cas">
<c:EVENT xmi:id="2" begin="12" end="16" polarity="NEG" contextualModality="HEDGED" />
<c:EVENT xmi:id="1" begin="3" end="7" polarity="POS" contextualModality="ACTUAL" TLINK="10" />
<c:TIMEX3 xmi:id="3" begin="17" end="22" timex3Class="SET" value="P1D" timexLink="11" />
<c:BODYPART xmi:id="4" begin="8" end="11" />
<c:EVENTTLINKLink xmi:id="10" role="BEFORE" target="2" />
<c:TIMEX3TimexLinkLink xmi:id="11" role="CONTAINS" target="1" />
<cas:Sofa xmi:id="5" sofaString="𝄞 ache&#10;arm rash daily" />
</xmi:XMI>"""
BROKEN_LINK = "link with a missing end or an unknown type, dropped"


def read(folder, text):
    (folder / "EN1.xml").write_text(text, encoding="utf-8")
    repairs = Counter()
    return read_xmi(folder / "EN1.xml", repairs), repairs


def test_mentions_are_numbered_in_text_order_with_offsets_in_code_points(tmp_path):
    note, repairs = read(tmp_path, SOURCE)
    assert (note.id, note.text, repairs) == ("EN1", "𝄞 ache\narm rash daily", {})
    assert note.events == (
        Event("E0", (2, 6), "ache", None, "POS", "FACTUAL"),
        Event("E1", (11, 15), "rash", None, "NEG", "POSSIBLE"),
    )
    assert note.timexes == (Timex("T0", (16, 21), "daily", "FREQUENCY"),)
    assert note.links == (Link("E0", "E1", "BEFORE"), Link("T0", "E0", "CONTAINS"))


@pytest.mark.parametrize(
    ("old", "new", "repair"),
    [
        ('target="2"', 'target="4"', "link to something that is no event or time, dropped"),
        ('target="2"', 'target="99"', BROKEN_LINK),
        ('TLINK="10"', 'TLINK="99"', BROKEN_LINK),
        ('role="BEFORE"', 'role="NEAR"', BROKEN_LINK),
        ('begin="17"', 'begin="1"', "mention with an impossible span, dropped"),
        ('end="22"', 'end="99"', "mention with an impossible span, dropped"),
    ],
)
def test_what_is_dropped_is_counted(tmp_path, old, new, repair):
    note, repairs = read(tmp_path, SOURCE.replace(old, new))
    assert (len(note.links), repairs) == (1, {repair: 1})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("<r/>", ": has no Sofa element"),
        (SOURCE.partition("timex3Class")[0], ", line 4: not well-formed XML"),
        ('<!DOCTYPE r [<!ENTITY e "expanded">]><r><Sofa sofaString="&e;"/></r>', ": XML that declares entities"),
    ],
)
def test_an_unusable_file_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"EN1\.xml{message}"):
        read(tmp_path, text)
