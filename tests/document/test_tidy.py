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
UNTIDY = st.text("ab \t\r\n\u00ad\u200b\u00a0\u2013", min_size=1, max_size=30)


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
