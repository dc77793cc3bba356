import pytest
from hypothesis import given
from hypothesis import strategies as st

import clintime

HEADER = "Admission Date: 12/28/2019\nDischarge Date: 01/09/2020\n\n"


def values(result):
    return {timex.text: timex.value for timex in result.timexes}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("HISTORY: Cough began two days prior to admission.", {"two days": "2019-12-26"}),
        ("HISTORY: Fever began three days ago.", {"three days ago": "2019-12-25"}),
        ("HISTORY: Cough since Tuesday.", {"Tuesday": "2019-12-24"}),
        ("HOSPITAL COURSE: CT on 12/30 and MRI on 1/2.", {"12/30": "2019-12-30", "1/2": "2020-01-02"}),
        ("HOSPITAL COURSE: On hospital day 3 she walked.", {"hospital day 3": "2019-12-30"}),
        ("HOSPITAL COURSE: She bled on New Year's Eve.", {"New Year's Eve": "2019-12-31"}),
        ("HOSPITAL COURSE: She underwent colectomy on 12/29. On POD # 2 , she ate .", {"POD # 2": "2019-12-31"}),
        (
            "HOSPITAL COURSE: She underwent colectomy on 12/29. On POD 3 she returned to the OR for washout. "
            "On POD 1 she was extubated.",
            {"POD 3": "2020-01-01", "POD 1": "2020-01-02"},
        ),
        (
            "HOSPITAL COURSE: She underwent appendectomy. She ate on POD 1. She was discharged on POD 4.",
            {"POD 1": "2020-01-06", "POD 4": "2020-01-09"},
        ),
        (
            "HOSPITAL COURSE: On 12/30 she fell. The next day she walked. Two days after that she ran.",
            {"The next day": "2019-12-31", "Two days after that": "2020-01-02"},
        ),
        (
            "HOSPITAL COURSE: On 12/30 she fell. At 5 a.m. the next morning she woke. Six hours later she ate.",
            {"5 a.m.": "2019-12-31T05:00", "the next morning": "2019-12-31"},
        ),
        ("HOSPITAL COURSE: She ate on the day before discharge.", {"the day before discharge": "2020-01-08"}),
        (
            "HOSPITAL COURSE: She underwent colectomy on 12/29. On POD 3 she returned to the OR for washout. "
            "On POD 5 she was extubated.",
            {"POD 3": "2020-01-01", "POD 5": "2020-01-03"},
        ),
        ("FOLLOW-UP: Clinic a week on Tuesday.", {"a week on Tuesday": "2020-01-21"}),
        ("FOLLOW-UP: Clinic on Tuesday week.", {"Tuesday week": "2020-01-21"}),
        ("FOLLOW-UP: Clinic in two weeks, and labs on Monday.", {"two weeks": "2020-01-23", "Monday": "2020-01-13"}),
    ],
)
def test_expressions_in_a_stay_across_new_year(pipeline, body, expected):
    assert values(pipeline.dates(HEADER + body)).items() >= expected.items()


@pytest.mark.parametrize(
    "opening",
    [
        "Admission Date :\n03/14/2001\nDischarge Date :\n03/19/2001\n",
        "ADMITTED 03/14/01     DISCHARGED 03/19/01\n",
        "Dates of stay: March 14 to March 19, 2001\n",
        "Start of care: 14-Mar-2001\nEnd of care: 19-Mar-2001\n",
        "Discharge summary\n3/14/2001 - 3/19/2001\n",
        "She was admitted on 14 March 2001 and went home on 19 March.\n",
        "DOB: 04/17/46\nDischarge Date: 3/19/01\nAdmission Date: 3/14\n",
    ],
)
def test_the_stay_is_read_from_headers_or_prose(pipeline, opening):
    result = pipeline.dates(opening + "\nShe had pneumonia, and follow-up is arranged.")
    assert (result.admitted, result.discharged, result.origin) == ("2001-03-14", "2001-03-19", "2001-03-14T00:00")


def test_an_earlier_stay_is_not_a_clinic_letters_own(pipeline):
    result = pipeline.dates(
        "Clinic date: 6/20/2019\n\nHe was admitted on 1/3/2019 and discharged on 1/9/2019. Well today."
    )
    assert (result.admitted, result.discharged, values(result)["today"]) == (None, None, "2019-06-20")


def test_a_progress_notes_hospital_day_gives_the_admission(pipeline):
    assert pipeline.dates("ICU progress note 2022-10-07\n\nHD 5. Stable.").admitted == "2022-10-03"


def test_given_dates_override_the_text(pipeline):
    result = pipeline.dates(HEADER + "On hospital day 2 she ate.", admitted="2019-12-20")
    assert (result.admitted, values(result)["hospital day 2"], values(result)["12/28/2019"]) == (
        "2019-12-20",
        "2019-12-21",
        "2019-12-28",
    )


@pytest.mark.parametrize(("first", "expected"), [(1, "2019-12-30"), (0, "2019-12-31")])
def test_where_days_count_from_is_a_setting(first, expected):
    text = HEADER + "COURSE: The newborn fed on day of life 3, which was hospital day 3. Apgars were good on DOL 0."
    found = values(clintime.load(first_hospital_day=first, first_day_of_life=first).dates(text))
    assert (found["day of life 3"], found["hospital day 3"], found["DOL 0"]) == (expected, expected, "2019-12-28")


def test_an_undated_note_keeps_anchor_and_offset_and_invents_no_date(pipeline):
    result = pipeline.dates("HOSPITAL COURSE: He underwent colectomy. On POD#2 he ate.")
    (timex,), (operation,) = result.timexes, result.events
    assert (timex.value, timex.anchor, timex.relation, timex.offset) == (None, operation.id, "AFTER", "P2D")
    assert (operation.text, result.origin) == ("colectomy", None)
    assert "T0 cannot be known" in result.warnings[0]


def test_a_date_of_birth_is_not_the_origin(pipeline):
    assert pipeline.dates("DOB: 04/17/1946. He has a cough.").origin is None


def test_an_impossible_date_is_named(pipeline):
    assert pipeline.dates("Seen on Feb 30, 2023.").warnings == ("T0 is an impossible date",)


def test_date_order(pipeline):
    guessed = pipeline.dates("Seen 03/04/2020.")
    assert (guessed.timexes[0].value, "--date-order" in guessed.warnings[0]) == ("2020-03-04", True)
    shown = pipeline.dates("Seen 03/04/2020 and 25/04/2020.")
    assert (shown.timexes[0].value, shown.warnings) == ("2020-04-03", ())
    assert pipeline.dates("Seen 03/04/2020.", date_order="dmy").timexes[0].value == "2020-04-03"


def test_an_order_that_scatters_the_stay_gives_way(pipeline):
    result = pipeline.dates("Admitted: 05/11/2018\nDischarged: 09/11/2018\nCT on 06/11/2018.")
    assert (result.admitted, result.discharged) == ("2018-11-05", "2018-11-09")


PHRASES = st.sampled_from(
    [
        *("Admitted", "Discharged", "on", "POD 2", "the next day", "two days before", "at 3 am", "underwent colectomy"),
        *(
            "12/30/2019",
            "2/29",
            "Friday",
            "999 years ago",
            "in 999 years",
            "yesterday",
            "Christmas",
            "the 31st",
            "DOB:",
        ),
        *("the day of discharge", "that evening", "born", "DOL 3", "Date:", "March", "hospital day 2", ".", "\n"),
    ]
)


@given(st.lists(PHRASES, min_size=1, max_size=25))
def test_anchors_exist_and_never_form_a_cycle(pipeline, phrases):
    result = pipeline.timeline("Note " + " ".join(phrases))
    anchors = {mention.id: mention.anchor for mention in result.mentions}
    for name in anchors:
        seen = set()
        while name in anchors:
            assert name not in seen
            seen.add(name)
            name = anchors[name]
        assert name in (None, "ADMISSION", "DISCHARGE", "WRITTEN")


def test_a_grade_near_the_stay_is_no_date(pipeline):
    assert not pipeline.dates("There is a 2/6 vibratory sound. The left leg is 3/5.", written="2024-03-01").timexes
