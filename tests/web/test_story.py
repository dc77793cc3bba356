"""What the page is told of a note: its groups, its stops, which times are stated, and its warnings."""

from dataclasses import replace

import pytest

import clintime
from clintime.document.note import DISCHARGE, Note
from clintime.exports.no_text import with_ids_as_text, without_text
from clintime.formats.markup.reader import read_markup
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.web.page_view import page_view

HEAD = "Admission date: 3/1/2020\nDischarge date: 3/9/2020\n\nHospital course: "


def story(note):
    view = page_view(note)
    shown = {event["id"]: event["text"] for event in view["events"] if not event["secondary"]}
    groups = {group["title"]: [shown[name] for name in group["ids"] if name in shown] for group in view["groups"]}
    return {title: texts for title, texts in groups.items() if texts}


def warnings_of(note):
    lines = page_view(note)["warnings"]
    return ["".join(part if isinstance(part, str) else part["text"] for part in line) for line in lines]


def test_an_undated_summary_has_history_days_discharge_and_plans(placed):
    note = placed(
        "History: He has gout and a cough.\n\nHospital course: He got heparin. Heparin helped. On hospital day 3 he "
        "had a CT. He had an MRI. On the day of discharge his pulse was 70.\n\n"
        "Discharge medications: Aspirin.\n\nFollow-up: See the clinic.",
        ("gout", "PROBLEM", -900, {"early": 900}),
        ("a cough", "PROBLEM", -3, {"early": 9}),
        ("heparin", "TREATMENT", 0),
        ("Heparin", "TREATMENT", 0),
        ("a CT", "TEST", 2, {"by": "hospital day 3"}),
        ("an MRI", "TEST", 0, {"late": 9}),
        ("his pulse", "TEST", 0, {"late": 9}),
        ("Aspirin", "TREATMENT", -900, {"early": 900, "late": 909}),
        ("the clinic", "CLINICAL_DEPT", 19, {"by": DISCHARGE, "late": 20}),
    )
    assert list(story(note).items()) == [
        *(("History", ["gout"]), ("Recent history", ["a cough"]), ("Day 0", ["heparin"])),
        *(("Day 0 or later", ["an MRI"]), ("Day +2", ["a CT"])),
        *(("At discharge", ["his pulse", "Aspirin"]), ("Plans", ["the clinic"])),
    ]


def test_what_a_case_report_tells_after_the_discharge_is_no_plan(placed):
    note = placed(
        "A 54-year-old man presented to our hospital with fever. He was discharged on day 8. "
        "Six months later, MRI was normal.",
        ("MRI", "TEST", 189, {"by": "Six months later", "early": 15, "late": 15}),
    )
    assert story(note) == {"+6 months": ["MRI"]}


@pytest.mark.parametrize(
    ("sentence", "wanted"),
    [
        ("Heparin was stopped on 3/4.", ("stopped", "4 Mar 2020", True)),
        ("On 3/4 the Heparin drip was then discontinued.", ("stopped", "4 Mar 2020", True)),
        ("Heparin and aspirin were held on 3/4.", ("held", "4 Mar 2020", True)),
        ("We stopped Heparin on 3/4.", ("stopped", "4 Mar 2020", True)),
        ("Heparin was started on 3/2 and stopped on 3/4.", ("stopped", "4 Mar 2020", True)),
        ("She had Heparin until 3/6.", ("ended", "6 Mar 2020", True)),
        ("Heparin was stopped by 3/4.", ("stopped", "4 Mar 2020", False)),
        ("Heparin was started on 3/2 and later stopped.", ("stopped", "6 Mar 2020", False)),
        ("Heparin was eventually removed.", ("removed", "6 Mar 2020", False)),
        ("Heparin was not stopped on 3/4.", None),
        ("Heparin will be stopped on 3/4.", None),
        ("We have not stopped Heparin.", None),
        ("If Heparin was stopped, she would clot.", None),
        ("She got Heparin and aspirin was stopped.", None),
    ],
)
def test_a_stop_has_its_own_day(placed, sentence, wanted):
    events = page_view(placed(HEAD + sentence, ("Heparin", "TREATMENT", 1, {"until": 5})))["events"]
    stops = [(event["stop"], event["when"], event["stated"]) for event in events if event["stop"]]
    assert stops == ([wanted] if wanted else [])


@pytest.mark.parametrize(
    ("sentence", "options", "is_stated"),
    [
        ("On 3/4 she had fever.", {"by": "3/4"}, True),
        ("She had fever on hospital day 4.", {}, True),
        ("On 3/4 she walked. She had fever.", {"by": "3/4"}, False),
        ("On 3/4 she walked, and later had fever.", {"by": "3/4"}, False),
        ("By 3/4 she had fever.", {"by": "3/4"}, False),
        ("On 3/4 she was treated for fever.", {"by": "3/4"}, False),
        ("On 3/4 she had fever.", {"by": "3/4", "early": 5}, False),
        ("On 3/3 she had fever.", {"by": "3/3"}, False),
        ("On 3/4 she walked, but had fever.", {"by": "3/4"}, False),
        ("On 3/4 she walked. In the evening she had fever.", {"by": "the evening"}, False),
        ("She fell on 3/4 and developed fever.", {"by": "3/4"}, False),
        ("She presented on 3/4 with fever.", {"by": "3/4"}, False),
        ("She has had fever since 3/4.", {"by": "3/4"}, True),
        ("A few days later she had fever.", {}, False),
        ("She had fever.", {}, False),
        ("She had fever.", {"stated": True}, True),
        ("On 3/4 she came in, and later had fever.", {"by": "3/4", "stated": True}, True),
        ("A few days later she had fever.", {"by": "A few days later", "stated": True}, False),
        ("On 3/4 she had fever.", {"by": "3/4", "stated": False}, False),
    ],
)
def test_a_start_is_stated_only_where_the_text_gives_it(placed, sentence, options, is_stated):
    [event] = page_view(placed(HEAD + sentence, ("fever", "PROBLEM", 3, options)))["events"]
    assert event["stated"] is is_stated


def test_a_count_from_an_estimated_operation_is_an_estimate(placed):
    note = placed(
        HEAD + "She underwent CABG. On POD#2 she had fever.", ("CABG", "TREATMENT", 0), ("fever", "PROBLEM", 2)
    )
    assert story(note)["≈ Tue 3 Mar 2020"] == ["fever"]
    assert [event["stated"] for event in page_view(note)["events"]] == [False, False]


def test_a_record_with_no_text_keeps_its_days_and_states_no_event(summary):
    for note in (without_text(summary), with_ids_as_text(without_text(summary))):
        view = page_view(note)
        assert "Wed 1 Jan 2020" in [group["title"].removeprefix("≈ ") for group in view["groups"]]
        assert not any(event["stated"] or event["sentence"] for event in view["events"])


def test_a_length_is_bounded_by_the_start_and_the_end(placed):
    note = placed(HEAD + "Fever.", ("Fever", "PROBLEM", 0))
    event = replace(note.events[0], end=Bounded(5 * DAY, 4 * DAY, 6 * DAY), duration=Bounded(DAY, 60, 90 * DAY))
    [view] = page_view(replace(note, events=(event,)))["events"]
    assert view["words"]["duration"] == ("4 days", "3 days", "6 days")


def test_every_event_of_the_development_notes_is_in_one_group(repository):
    for path in (repository / "data/sample/dev").glob("*.note"):
        view = page_view(read_markup(path))
        grouped = [name for group in view["groups"] for name in group["ids"]]
        assert sorted(grouped) == sorted(event["id"] for event in view["events"]), path
        assert len({group["title"] for group in view["groups"]}) == len(view["groups"]), path


@pytest.mark.parametrize(
    ("text", "given", "wanted"),
    [
        ("Fever began yesterday.", {}, "The stay or visit is undated, so there is no calendar date for “yesterday”."),
        ("Admitted 1/14/2020. Seen 02/30/2020.", {}, "“02/30/2020” is an impossible date."),
        (
            "Admission date: 1/14/2020. Well.",
            {"admitted": "2020-01-15"},
            "The admission date supplied with the note (15 Jan 2020) is not the admission in the text (14 Jan 2020); "
            "the supplied date was used.",
        ),
    ],
)
def test_warnings_name_the_notes_words_and_no_option(text, given, wanted):
    assert wanted in warnings_of(clintime.load("rules").dates(text, **given))


def test_the_releases_warnings_and_unknown_ones_are_reworded_too(summary):
    stored = ("T3 'POD#2' counts from the admission, since the note names no operation", "odd (see --anything)")
    assert warnings_of(replace(summary, warnings=stored)) == [
        "“POD#2” counts from the admission, since the note names no operation.",
        "Odd.",
    ]
    assert warnings_of(Note("a", "", warnings=("T9 is lost",))) == ["T9 is lost."]


def test_a_finding_is_under_the_day_that_tells_of_it_though_it_began_earlier(placed):
    note = placed(HEAD + "On 3/4 a CT showed an abscess.", ("an abscess", "PROBLEM", 1, {"early": 9, "late": 2}))
    assert story(note) == {"Wed 4 Mar 2020": ["an abscess"]}
    assert page_view(note)["events"][0]["stated"] is False
