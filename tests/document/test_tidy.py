import textwrap
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.document.note import Event, Note, Timex
from clintime.document.tidy import TidyText

CLEAN = (
    "Hospital Course:\n"
    "She was taken to the operating room and then to the ward, where she stayed until January 19. She had a fever "
    "on POD # 2 and was given a course of antibiotics, with this result: she recovered in 2-3 days. The wound "
    "stayed clean and dry, and by the day that she left she was walking in the corridor and eating a normal diet.\n"
    "1. Follow up with the surgeon in the clinic in two weeks\n"
    "2. Return if the fever comes back"
)
PIECES = [
    *"ab \t\r\n\u00ad\u200b\u00a0\u2013",
    "<p>",
    "</p>",
    "<i>",
    "</i>",
    "&#160;",
    "&lt;",
    "\\n",
    "<!-- x -->",
    "< ",
]
UNTIDY = st.lists(st.sampled_from(PIECES), min_size=1, max_size=30).map("".join)


def plain(text):
    return TidyText(Note("a", text)).note.text


@pytest.mark.parametrize("line_end", ["\n", "\r\n", " \r\n", "\r"])
def test_wrapping_at_any_margin_is_undone(line_end):
    for width in range(40, 91):
        lines = [part for line in CLEAN.split("\n") for part in textwrap.wrap(line, width, break_on_hyphens=False)]
        assert plain(line_end.join(lines)) == CLEAN, width


def test_short_lines_that_are_not_wrapped_stay():
    text = "admitted with fever and a cough on Monday\nlabs normal\nseen by the surgeon, who advised rest.\nhome"
    assert plain(text) == text


def test_spaces_hyphens_and_quotes_become_plain():
    assert plain("2\u20133\u00a0days\u2019 \u201cfe\u00adver\u201d") == '2-3 days\' "fever"'


@pytest.mark.parametrize(
    ("saved", "typed"),
    [
        ("two&nbsp;days, two&#160;days, two&amp;nbsp;days, two&nbspdays.", "two days, two days, two days, two days."),
        ("BP &lt;90 &amp; 38&deg;C, 3&#x2F;14, 2&ndash;3", "BP <90 & 38°C, 3/14, 2-3"),
        ('<P class="a">two <b>days</b></P>\r\n<p>later<br/>\nnext<BR>last', "two days\nlater\nnext\nlast"),
        ("<table><tr><td>Admitted:</td><td>3/14/2020</td></tr><tr><td>Na</td></tr>", "Admitted: 3/14/2020\nNa"),
        ("<!DOCTYPE html><style>p {margin: 1/2}</style><!-- 3/4/2020 -->Seen<o:p></o:p>", "Seen"),
        ('<span style="a:1; b:\'x\'"\n title="2 > 1">BP <90</span>, a<b', "BP <90, a<b"),
        ("**Admitted:** \x1b[1;32m3/14/2020\x1b[0m, **two days** later", "Admitted: 3/14/2020, two days later"),
        ("Seen&lt;br&gt;today", "Seen\ntoday"),
        (r"Fever\ntwo days later.\r\nS:\nwell\tP:\nhome\u00a0now", "Fever\ntwo days later.\nS:\nwell\tP:\nhome now"),
        (r"Date:\\n03/14/2020\.br\Plan", "Date:\n03/14/2020\nPlan"),
        ("Fever_x000D_\ntoday\nPlan:\\nRest", "Fever\ntoday\nPlan:\nRest"),
    ],
)
def test_markup_is_read(saved, typed):
    assert plain(saved).rstrip() == typed


@pytest.mark.parametrize(
    "text",
    [
        "BP <90 and HR >100",
        "a<b",
        "a<b and c>d",
        "<NAME> was seen at <TIME> by <a@b.org>",
        "[**2150-3-14**] and [**Name 12**], **NAME[A] on **DATE[B], ***NOTE***",
        "H&P; A&E; I&O",
        "<!-- never closed",
        r"C:\new",
        r"Saved in C:\new\table and \\nas\notes and scans\new\r1.pdf",
        r"Pain d\t fall, N\V",
        "Labs\nabnormal\\normal",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain(text) == text


def test_a_span_takes_the_entities_in_it_and_not_the_tags_around_it():
    tidy = TidyText(Note("a", "<p><b>&gt;two&nbsp;days</b></p>"))
    (timex,) = tidy.restored(replace(tidy.note, timexes=(Timex("T0", (0, 9), "", None),))).timexes
    assert timex.text == "&gt;two&nbsp;days"


@given(UNTIDY)
def test_a_found_span_covers_the_same_letters_in_the_saved_text(text):
    prepared = TidyText(Note("a", text))
    letters = [at for at, character in enumerate(prepared.note.text) if character in "ab"]
    found = tuple(Timex(f"T{at}", (at, at + 1), "", None) for at in letters)
    result = prepared.restored(replace(prepared.note, timexes=found))
    assert result.text == text
    assert [timex.span for timex in result.timexes] == [(at, at + 1) for at, each in enumerate(text) if each in "ab"]


@given(UNTIDY, st.data())
def test_a_given_span_comes_back_unchanged(text, data):
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    place = (start, end), text[start:end]
    saved = Note("a", text, timexes=(Timex("T0", *place, "DATE"),), events=(Event("E0", *place),))
    prepared = TidyText(saved)
    for mention in prepared.note.mentions:
        assert mention.text == prepared.note.text[slice(*mention.span)]
        assert mention.text.count("a") == text[start:end].count("a")
    assert prepared.restored(prepared.note) == saved
