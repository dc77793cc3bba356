"""The model that users get, through the public API."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clintime
from clintime.time.minutes import DAY, YEAR
from clintime.timelines.joint import model
from clintime.weights import SHIPPED

NOTE = """Admission date: 12/28/2019
Discharge date: 01/03/2020

HISTORY: A 61-year-old man with a three-day history of abdominal pain. He denied fever. He had an appendectomy in 1998.

HOSPITAL COURSE: Sigmoid colectomy was performed on 12/29. On POD#2 he vomited. An abdominal film was obtained.

FOLLOW-UP: He will take cefalexin for five days, and return to the clinic in two weeks.
"""


@pytest.fixture(scope="module")
def pipeline():
    return clintime.load()


def event(result, words):
    return next(event for event in result.events if words in event.text)


def check_consistent(result):
    anchors = {mention.id for mention in result.mentions} | {"ADMISSION", "DISCHARGE", "WRITTEN", None}
    for event in result.events:
        assert event.text == result.text[slice(*event.span)]
        assert event.type and event.polarity and event.modality
        assert event.anchor in anchors - {event.id}
        assert event.start.is_ordered and event.duration.is_ordered and event.end.is_ordered
        assert event.end.mode == event.start.mode + event.duration.mode


def test_it_is_the_default_and_small(pipeline):
    assert pipeline.timeline(NOTE).model.startswith("joint ")
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*") if path.is_file()) < 25_000_000


def test_it_reads_a_plain_note(pipeline):
    result = pipeline.timeline(NOTE)
    check_consistent(result)
    days = {
        words: event(result, words).start.mode // DAY for words in ("pain", "colectomy", "vomited", "film", "return")
    }
    assert days == {"pain": -3, "colectomy": 1, "vomited": 3, "film": 3, "return": 20}
    assert -22 * YEAR < event(result, "appendectomy").start.mode < -21 * YEAR + 2 * DAY
    assert event(result, "cefalexin").duration.mode == 5 * DAY
    assert (event(result, "fever").polarity, event(result, "fever").type) == ("NEG", "PROBLEM")


def test_postoperative_days_count_from_the_placed_operation(pipeline):
    result = pipeline.timeline(NOTE)
    pod = next(timex for timex in result.timexes if timex.text == "POD#2")
    assert (pod.anchor, pod.value) == (event(result, "colectomy").id, "2019-12-31")


def test_given_spans_come_back_unchanged_with_the_times_of_the_phrases_found(pipeline):
    phrases = ["An abdominal film was obtained", "vomited", " ", "he vomited. An", "vomited"]
    spans = [(NOTE.index(phrase), NOTE.index(phrase) + len(phrase)) for phrase in phrases]
    result, found = pipeline.timeline(NOTE, events=spans), pipeline.timeline(NOTE)
    check_consistent(result)
    assert [event.span for event in result.events] == spans
    assert result.events[0].start.mode // DAY == event(found, "film").start.mode // DAY
    assert pipeline.timeline(NOTE, events=[]).events == ()


def test_an_undated_note_counts_from_its_presentation(pipeline):
    result = pipeline.timeline("A woman was admitted with sepsis. Three days later she underwent a laparotomy.")
    assert result.origin is None
    assert [round(event(result, words).start.mode / DAY) for words in ("admitted", "laparotomy")] == [0, 3]


def test_a_long_note_is_read_in_parts_and_loses_nothing(pipeline, monkeypatch):
    monkeypatch.setattr(model, "WORDS_AT_ONCE", 200)
    monkeypatch.setattr(model, "EVENTS_AT_ONCE", 25)
    days = "".join(f"On 3/{day}/2021 a chest film was obtained.\n" for day in list(range(1, 31)) * 2)
    result = pipeline.timeline(f"Admitted 3/1/2021.\n{days}")
    check_consistent(result)
    assert [event.start.mode // DAY for event in result.events if "film" in event.text] == list(range(30)) * 2


PIECES = [
    *("fever ", "was given heparin ", "underwent CABG ", "no rash ", "died ", ". ", "\n", "\n\nPLAN: ", "\ud800", "é "),
    *("Admitted 1/2/0001 ", "Discharged 12/31/9999 ", "on 3/4/2020 at 23:59 ", "POD 400 ", "in 1850 ", "tomorrow "),
    *("Admitted 3/4/2020 00:10 ", "Discharged 3/4/2020 at 23:50 ", "a 3-hour history of pain ", "today "),
    *("for 0 days ", "for 900 years ", "for 1 second ", "90 years ago ", "two weeks after discharge ", "x 3 days "),
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=14).map("".join).filter(str.strip))
def test_any_text_gets_a_consistent_timeline(pipeline, text):
    result = pipeline.timeline(text)
    check_consistent(result)
    assert len(result.to_frame()) == len(result.mentions)


def test_a_case_report_runs_forward_and_keeps_its_history_behind(pipeline):
    report = (
        "Case presentation\n\nA 58-year-old man with a history of hypertension and diabetes presented with fever. "
        "Blood cultures were drawn. On day 5 he developed hypotension. Norepinephrine was started.\n\n"
        "An echocardiogram was performed. Gentamicin was added.\n\nDiscussion\n\nEndocarditis is often missed."
    )
    result = pipeline.timeline(report)
    starts = [
        event(result, words).start.mode for words in ("cultures", "Norepinephrine", "echocardiogram", "Gentamicin")
    ]
    assert starts == sorted(set(starts))
    assert starts[0] < DAY < 3 * DAY < starts[1]
    assert event(result, "hypertension").start.mode < -YEAR
