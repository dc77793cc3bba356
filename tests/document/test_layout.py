from hypothesis import given
from hypothesis import strategies as st

from clintime.document.folding import fold
from clintime.document.layout import Layout, Phase


@given(st.text())
def test_folding_keeps_every_offset_and_sentences_cover_the_text(text):
    assert len(fold(text)) == len(text)
    assert "".join(text[slice(*span)] for span in Layout(text).sentences) == text


def test_sentences_survive_abbreviations_and_hard_wraps():
    text = "Dr. Lee gave 5 mg p.o. daily on Feb. 3, and the patient was then moved to\nthe ward. He slept."
    assert [text[slice(*span)].split()[0] for span in Layout(text).sentences] == ["Dr.", "He"]


def test_a_line_end_inside_a_date_ends_no_sentence():
    text = "Stent on 23\nNovember\n2021.\nBed 12\nMay eat."
    assert [text[slice(*span)].split()[0] for span in Layout(text).sentences] == ["Stent", "Bed", "May"]


def test_sections_are_found_in_any_case_and_spacing():
    text = (
        "Family Birth Center\n\nHISTORY OF PRESENT ILLNESS :\nPain .\nPast medical history: gout\nHospital "
        "Course\nBetter."
    )
    layout = Layout(text)
    phases = [layout.section(text.index(word)).phase for word in ("Center", "Pain", "gout", "Better")]
    assert phases == [Phase.OPENING, Phase.HISTORY, Phase.BACKGROUND, Phase.COURSE]


def test_text_without_full_stops_is_still_cut():
    assert max(end - start for start, end in Layout("word " * 5000).sentences) <= 1200
