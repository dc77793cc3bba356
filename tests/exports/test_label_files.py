import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.document.note import Link, Note
from clintime.exports.i2b2 import format_xml
from clintime.formats.i2b2_xml import read_i2b2
from clintime.formats.tagged_xml import parse_tagged
from clintime.formats.timeline_tsv import read_timeline_tsv
from clintime.problems import Repairs
from clintime.time.bounded import Bounded
from clintime.time.minutes import YEAR


def mentions(note):
    return [(each.id, each.span, each.text, each.type) for each in note.mentions]


def test_xml_is_read_back_with_no_repair(export, stay):
    repairs = Repairs()
    back = read_i2b2(export([stay], "17.xml")[0], repairs)
    assert (back.text, mentions(back), back.origin, back.discharged) == (
        stay.text,
        mentions(stay),
        stay.origin,
        "2020-01-03",
    )
    assert [(each.polarity, each.modality) for each in back.events] == [(e.polarity, e.modality) for e in stay.events]
    assert not repairs


def test_xml_has_the_lines_that_the_official_scorer_reads(export, stay):
    content = export([stay], "17.xml")[0].read_text()
    assert f"<TEXT><![CDATA[{stay.text}]]></TEXT>" in content
    lines = content.partition("<TAGS>\n")[2].splitlines()[:-2]
    assert all(re.fullmatch(r'<\w+( \w+="[^"]*")+ />', line) for line in lines)
    assert {(line.split()[0], *re.findall(r'(\w+)="', line)) for line in lines} == {
        ("<EVENT", "id", "start", "end", "text", "modality", "polarity", "type"),
        ("<TIMEX3", "id", "start", "end", "text", "type", "val", "mod"),
        ("<TLINK", "id", "fromID", "fromText", "toID", "toText", "type"),
        ("<SECTIME", "id", "start", "end", "text", "type", "dvalue"),
    }


def test_times_become_links_unless_the_note_has_its_own(export, stay):
    links = read_i2b2(export([stay], "17.xml")[0], Repairs()).links
    assert [(link.source, link.type, link.target) for link in links if link.source in ("E0", "E1", "E4", "E9")] == [
        ("E0", "BEFORE", "T0"),
        ("E1", "BEFORE", "T1"),
        ("E1", "OVERLAP", "T2"),
        ("E4", "OVERLAP", "T0"),
        ("E9", "AFTER", "T1"),
    ]
    own = (Link("E1", "E4", "AFTER"), Link("E1", "E99", "AFTER"))
    assert read_i2b2(export([replace(stay, links=own)], "17.xml")[0], Repairs()).links == own[:1]


def test_xml_says_what_it_cannot_hold(export, stay, undated, hostile):
    assert "relative times" in export([undated], "out.xml")[1]
    assert "does not state the admission date" in export([replace(stay, timexes=stay.timexes[1:])], "out.xml")[1]
    path, said = export([hostile], "out.xml")
    root = ElementTree.parse(path).getroot()
    assert "control characters" in said
    assert root.findtext("TEXT") == re.sub("[\0\x0c\x1b\ud800\uffff]", " ", hostile.text)
    assert [tag.get("text") for tag in root.iter("EVENT")][7:10] == ["]]>", "<EVENT id=&", "😀"]


def test_a_label_file_has_only_the_patients_own_events(export, whose):
    (xml, said), (tsv, said_too) = export([whose], "out.xml"), export([whose], "out.tsv")
    back = read_i2b2(xml, Repairs())
    assert [event.text for event in back.events] == ["own", "not ruled out"]
    assert {link.source for link in back.links} == {*read_timeline_tsv(tsv, Repairs())} == {"E0", "E11"}
    assert "10 left out" in said and "10 left out" in said_too


def test_a_date_that_is_stated_twice_has_one_section_time(export, stay):
    twice = replace(stay, timexes=(*stay.timexes[:2], replace(stay.timexes[2], role="ADMISSION")))
    root = ElementTree.parse(export([twice], "out.xml")[0])
    assert [tag.get("text") for tag in root.iter("SECTIME")] == ["12/28/2019", "01/03/2020"]


PIECES = ["]]>", "]", ">", "<![CDATA[", "<TEXT>", "</TEXT>", "\r\n", "\r", "\n", "&amp;", "<!ENTITY", "\x85", "é", " "]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_two_parsers_find_any_text_unchanged(text):
    content = format_xml(Note("a", text), pytest.fail)
    assert ElementTree.fromstring(content.encode()).findtext("TEXT") == text
    assert parse_tagged(content, "a", Repairs()).text == text


def test_tsv_is_read_back_as_the_same_times(export, stay, gold):
    for note in (stay, *(note for note in gold if note.origin)):
        path, said = export([note], "out.tsv")
        labels = read_timeline_tsv(path, Repairs())
        own = [event for event in note.events if event.subject in (None, "PATIENT") and not event.allergy]
        timed = [event for event in own if event.timing]
        assert ("left out" in said, len(timed) > 5) == (len(own) < len(note.events), True)
        assert [labels[e.id].timing() for e in timed] == [e.label(note.zero).timing() for e in timed]


def test_tsv_gives_an_undated_note_no_dates(export, undated):
    path, said = export([undated], "out.tsv")
    assert path.read_text().splitlines()[1] == "E1\t\t\t\t0Y0M0D12H0m\t0Y0M0D6H0m\t0Y0M1D0H0m\t\t\t\t"
    assert said.count("cannot hold relative times") == 1


def test_tsv_of_missing_and_extreme_times_can_be_read(export, partial):
    centuries = replace(partial.events[1], id="E4", duration=Bounded(YEAR, 1, 300 * YEAR + 1))
    path, said = export([replace(partial, events=(*partial.events, centuries))], "out.tsv")
    labels = read_timeline_tsv(path, Repairs())
    assert [label.is_complete for label in labels.values()] == [False, True, False, False, True]
    assert labels["E4"].duration.length == centuries.duration
    assert ("no bounds" in said, "off the calendar" in said) == (True, True)


def test_tsv_ids_are_neither_formulas_nor_delimiters(export, stay):
    events = tuple(replace(stay.events[1], id=name) for name in ("E1", "=A1", "-a\tb", "E1"))
    path, said = export([replace(stay, events=events)], "out.tsv")
    assert (list(read_timeline_tsv(path, Repairs())), "underscores" in said) == (["E1", "_A1", "_a_b", "E1_"], True)
