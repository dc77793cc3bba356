import re
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from clintime.document.note import ADMISSION, WRITTEN, Event, Link, Note, Timex
from clintime.formats.i2b2_xml import format_i2b2, read_i2b2, to_note
from clintime.formats.tagged_xml import parse_tagged
from clintime.problems import InputError

TEXT = (
    "\nAdmission Date :\n05/06/2003\nDischarge Date :\n05/09/2003\n"
    "Wheeze after a D&C .\nBell&apos;s palsy ; pH < 7 ; K = 4 .\n"
)


def mention(kind, name, words, rest, shown=None):
    start = TEXT.index(words)
    return f'<{kind} id="{name}" start="{start}" end="{start + len(words)}" text="{shown or words}" {rest} />'


def event(name, words, rest='modality="FACTUAL" polarity="POS" type="PROBLEM"', shown=None):
    return mention("EVENT", name, words, rest, shown)


def link(source="E0", target="T0", kind="BEFORE"):
    return f'<TLINK id="TL0" fromID="{source}" fromText="x" toID="{target}" toText="y" type="{kind}" />'


TAGS = [
    event("E0", "Wheeze"),
    mention("TIMEX3", "T0", "05/06/2003", 'type="DATE" val="2003-05-06" mod="NA"'),
    mention("SECTIME", "S1", "05/06/2003", 'type="ADMISSION" dvalue="2003-05-06"'),
    mention("SECTIME", "S0", "05/09/2003", 'type="DISCHARGE" dvalue="2003-05-09"'),
]
FIRST_EXTRA_LINE = 17


def document(*extra, tags=TAGS):
    root = "ClinicalNarrativeTemporalAnnotation"
    lines = ['<?xml version="1.0" encoding="UTF-8" ?>', f"<{root}>", f"<TEXT><![CDATA[{TEXT}]]></TEXT>", "<TAGS>"]
    return "\n".join([*lines, *tags, "", *extra, "</TAGS>", f"</{root}>\n"])


def parse(source):
    repairs = Counter()
    return to_note(parse_tagged(source, "7.xml", repairs), "7", repairs), repairs


def read(folder, data):
    (folder / "7.xml").write_bytes(data)
    repairs = Counter()
    return read_i2b2(folder / "7.xml", repairs), repairs


def test_a_clean_file_needs_no_repairs():
    note, repairs = parse(document(link()))
    assert (note.text, repairs) == (TEXT, {})
    assert (note.admitted, note.discharged, note.origin) == ("2003-05-06", "2003-05-09", "2003-05-06T00:00")
    assert note.events == (Event("E0", (57, 63), "Wheeze", "PROBLEM", "POS", "FACTUAL"),)
    assert [(timex.id, timex.span, timex.role) for timex in note.timexes] == [
        ("T0", (18, 28), "ADMISSION"),
        ("S0", (46, 56), "DISCHARGE"),
    ]
    assert note.links == (Link("E0", "T0", "BEFORE"),)


def test_an_entity_in_the_text_is_literal_and_keeps_its_offsets():
    note, repairs = parse(document(event("E1", "Bell&apos;s palsy")))
    assert (note.events[1].text, repairs) == ("Bell&apos;s palsy", {})


def test_mentions_are_sorted_and_may_cross_lines_or_have_unknown_attributes():
    note, repairs = parse(document(event("E9", ":\n05/06", 'sec_time_rel="X" type="TEST"', ": 05/06"), "<!-- x -->"))
    assert ([one.id for one in note.events], repairs) == (["E9", "E0"], {})


@pytest.mark.parametrize(
    ("written", "read_as"), [("ACTUAL", "FACTUAL"), ("HEDGED", "POSSIBLE"), ("PROPOSED", "PROPOSED")]
)
def test_the_modalities_of_the_dtd_are_accepted(written, read_as):
    assert (
        parse(document(event("E1", "palsy", f'modality="{written}" type="PROBLEM"')))[0].events[1].modality == read_as
    )


@pytest.mark.parametrize("words", ["a D&C", "pH < 7"])
def test_bare_markup_in_attributes_is_escaped_and_offsets_stay(words):
    note, repairs = parse(document(event("E1", words), event("E2", "K =")))
    assert [one.text for one in note.events] == ["Wheeze", words, "K ="]
    assert (note.text, repairs) == (TEXT, {"bare &, < or quote in attributes, escaped": 1})


def test_bare_quotes_in_attributes_are_escaped():
    note, repairs = parse(document(link().replace('fromText="x"', 'fromText="a "bad" > b"')))
    assert (len(note.links), repairs) == (1, {"bare &, < or quote in attributes, escaped": 1})


@pytest.mark.parametrize(
    ("line", "repair"),
    [
        (event("E0", "palsy"), "duplicate id, later one dropped"),
        (event("", "palsy"), "mention with no id or an impossible span, dropped"),
        ('<EVENT id="E1" start="5" end="5" />', "mention with no id or an impossible span, dropped"),
        ('<EVENT id="E1" start="-1" end="5" />', "mention with no id or an impossible span, dropped"),
        ('<TIMEX3 id="T1" start="5" end="999" />', "mention with no id or an impossible span, dropped"),
        (link(kind=""), "link with an empty type or end, dropped"),
        (link(source=""), "link with an empty type or end, dropped"),
        (link(target=""), "link with an empty type or end, dropped"),
        (link(kind="NEAR"), "link of an unknown type, dropped"),
        (link(target="T9"), "link to a missing id, dropped"),
        (mention("SECTIME", "S2", "palsy", 'type="ADMISSION"'), "SECTIME of an unknown or repeated type, dropped"),
    ],
)
def test_what_is_dropped_is_counted_and_harms_nothing_else(line, repair):
    assert parse(document(line)) == (parse(document())[0], {repair: 1})


@pytest.mark.parametrize(
    ("line", "field", "value", "repair"),
    [
        (event("X", "palsy", 'type=""'), "type", None, "mention with no type, kept untyped"),
        (event("X", "palsy", 'type="test"'), "type", "TEST", "lower-case value, upper-cased"),
        (event("X", "palsy", shown="gout"), "text", "palsy", "text attribute differs from its span, offsets kept"),
        (mention("TIMEX3", "X", "7", 'type="" val="P7D"'), "type", None, "mention with no type, kept untyped"),
        (mention("TIMEX3", "X", "7", 'type="DATE" val=""'), "value", None, "time expression with no value, kept"),
        (mention("TIMEX3", "X", "7", 'type="DATE" val="7-7"'), "value", "7-7", "malformed value, kept unparsed"),
        (mention("TIMEX3", "X", "7", 'type="DURATION" val="P7"'), "value", "P7", "malformed value, kept unparsed"),
    ],
)
def test_what_is_kept_despite_a_flaw_is_counted(line, field, value, repair):
    note, repairs = parse(document(line))
    kept = next(one for one in (*note.events, *note.timexes) if one.id == "X")
    assert (getattr(kept, field), repairs) == (value, {repair: 1})


def test_both_section_times_are_optional():
    note, repairs = parse(document(tags=TAGS[:2]))
    assert (note.admitted, note.discharged, note.origin) == (None, None, "2003-05-06T00:00")
    assert repairs == {"note with no admission date, kept": 1, "note with no discharge date, kept": 1}


def test_links_may_name_a_section_and_keep_their_order_even_when_they_conflict():
    lines = [link(target="Discharge"), link(target="S1"), link(), link(), link(kind="AFTER")]
    note, repairs = parse(document(*lines))
    assert ([one.target for one in note.links], repairs) == (["DISCHARGE", "ADMISSION", "T0", "T0", "T0"], {})


RICH = document(
    event("E1", "a D&C"),
    event("E2", "Bell&apos;s palsy"),
    event("E3", ".\nBell", shown=". Bell"),
    link("E1", "E0", "BEFORE_OVERLAP"),
    link(),
    link(target="Discharge"),
)


def test_round_trip():
    note, _ = parse(RICH)
    again, repairs = parse(format_i2b2(note))
    assert (again.events, again.links, again.text, repairs) == (note.events, note.links, note.text, {})
    assert [replace(timex, id="") for timex in again.timexes] == [replace(timex, id="") for timex in note.timexes]


@given(st.lists(st.sampled_from(["]]>", "]", "</TEXT>", "<![CDATA[", "&amp;", '"', "\r\n", "\f", "é𝄞", "<!ENTITY"])))
@example(["]]>", "</TEXT>"])
def test_any_text_survives_writing(pieces):
    text = "a" + "".join(pieces)
    note = Note("7", text, events=(Event("E0", (0, len(text)), text, "TEST"),))
    again, _ = parse(format_i2b2(note))
    assert (again.text, again.events) == (text, note.events)


def test_written_lines_fit_the_official_scorers_pattern():
    orders = {
        "EVENT": "id start end text modality polarity type",
        "TIMEX3": "id start end text type val mod",
        "TLINK": "id fromID fromText toID toText type",
        "SECTIME": "id start end text type dvalue",
    }
    lines = format_i2b2(parse(RICH)[0]).partition("<TAGS>\n")[2].partition("\n</TAGS>")[0].split("\n")
    kinds = [line.split()[0][1:] for line in lines]
    assert Counter(kinds) == {"EVENT": 4, "TIMEX3": 1, "TLINK": 3, "SECTIME": 2}
    for kind, line in zip(kinds, lines, strict=True):
        assert re.fullmatch(f"<{kind} " + "".join(f'{key}="[^"<>]*" ' for key in orders[kind].split()) + "/>", line)
    assert re.findall(r'<TLINK id="(\w+)"', "".join(lines)) == ["TL0", "SECTIME0", "SECTIME1"]


def test_a_link_to_the_day_of_writing_is_written_only_if_the_text_states_that_day():
    links = (Link("E0", WRITTEN, "BEFORE"), Link("E0", ADMISSION, "AFTER"))
    note = Note("7", "ache 2003", events=(Event("E0", (0, 4), "ache"),), links=links)
    assert parse(format_i2b2(note))[0].links == links[1:]
    dated = replace(note, timexes=(Timex("T0", (5, 9), "2003", "DATE", "2003", role=WRITTEN),))
    assert parse(format_i2b2(dated))[0].links == (Link("E0", "T0", "BEFORE"), links[1])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_unicode_encodings_read_alike(tmp_path, encoding):
    assert read(tmp_path, document().encode(encoding)) == parse(document())


def test_crlf_added_after_labelling_is_removed(tmp_path):
    note, repairs = read(tmp_path, document().replace("\n", "\r\n").encode())
    assert (note, repairs) == (parse(document())[0], {"CRLF added after labelling, removed": 1})


def test_crlf_that_the_offsets_count_is_kept(tmp_path):
    note = Note("7", "a\r\nb\r\nache", events=(Event("E0", (6, 10), "ache"),))
    assert read(tmp_path, format_i2b2(note).encode())[0] == note


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "7.xml, line 1: not well-formed XML"),
        (b"Just a note.", "7.xml, line 1: not well-formed XML"),
        (b"<html><body/></html>", "7.xml: <html> has no <TEXT>"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "7.xml: this is binary data"),
        (document().encode("utf-16-le"), "7.xml: this is binary data, UTF-16 with no byte order mark"),
        (document().encode("utf-16")[:-1], "a file cut short"),
        (document("<CUT").partition("UT\n")[0].encode(), f"7.xml, line {FIRST_EXTRA_LINE}: not well-formed XML"),
        (b"\n\n" + document("<EVENT id=E1 />").encode(), f"7.xml, line {FIRST_EXTRA_LINE + 2}: not well-formed"),
        (document("<EVENT id=E1 />").replace("\n", "\r\n").encode(), f"7.xml, line {FIRST_EXTRA_LINE}: not well"),
    ],
    ids=["empty", "prose", "html", "binary", "no-mark", "cut-utf-16", "cut", "blank-lines", "crlf"],
)
def test_an_unusable_file_is_named_with_its_line(tmp_path, data, message):
    with pytest.raises(InputError, match=re.escape(message)):
        read(tmp_path, data)


def test_an_error_inside_the_text_does_not_quote_the_note():
    with pytest.raises(InputError, match=r"7\.xml, line 8: not well-formed XML") as caught:
        parse(document().partition(" after")[0])
    assert "Admission" not in str(caught.value)


@pytest.mark.parametrize("value", ['"expanded"', 'SYSTEM "other.txt"'])
def test_declared_entities_are_refused(value):
    with pytest.raises(InputError, match=r"7\.xml: XML that declares entities is not read"):
        parse(f"<!DOCTYPE r [<!ENTITY e {value}>]><r><TEXT>&e;</TEXT></r>")
