import pytest

from clintime.dates.counting import FirstDays
from clintime.dates.find import find_dates
from clintime.document.document import Document
from clintime.document.note import Note
from clintime.problems import InputError

HEADER = "Admission Date: 03/14/2020\nDischarge Date: 03/21/2020\nHospital course: Syphilis was treated."


def dates(text, **given):
    return find_dates(Document(Note("n1", text, **given)), FirstDays())


@pytest.mark.parametrize(
    ("text", "given", "message"),
    [
        ("Well.", {"admitted": "2020-03-14", "discharged": "2020-03-13"}, "`discharged` .2020-03-13. lies before `adm"),
        (
            "Well.",
            {
                "admitted": "2020-03-14",
                "discharged": "2020-03-14",
                "admitted_time": "15:00",
                "discharged_time": "09:00",
            },
            "2020-03-14T09:00. lies before",
        ),
        ("Well.", {"admitted": "2020-03-14", "born": "2020-03-15"}, "`admitted` .* lies before `born`"),
        ("Well.", {"written": "2020-03-14", "born": "2021-01-01"}, "`written` .* lies before `born`"),
        (HEADER, {"admitted": "2018-03-14"}, "`admitted` .2018-03-14. is not the admission in the text .2020-03-14."),
        (HEADER, {"discharged": "2022-03-21"}, "730 days apart"),
        ("Admitted 03/14/2020. Syphilis was treated.", {"admitted": "2022-03-14"}, "730 days apart"),
        ("Date of admission: 14 March 20\nWell.", {"admitted": "2022-03-14"}, "730 days apart"),
        ("Admitted    Discharged\n3/14/2020    3/21/2020\nWell.", {"admitted": "2019-03-14"}, "366 days apart"),
        ("Discharge Date: 03/21/2020\nWell.", {"admitted": "2022-03-14"}, "discharge in the text .* before `admitted`"),
        (HEADER, {"born": "2021-01-01"}, "lies before `born`"),
    ],
)
def test_dates_that_cannot_be_right_fail_the_note(text, given, message):
    with pytest.raises(InputError, match=message) as raised:
        dates(text, **given)
    assert "yphilis" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "given", "message"),
    [
        (HEADER, {"admitted": "2020-03-13"}, "`admitted` (2020-03-13) is not the admission in the text (2020-03-14)"),
        (HEADER, {"discharged": "2020-03-23"}, "`discharged` (2020-03-23) is not"),
        ("Well.", {"admitted": "2020-03-14", "written": "2020-01-14"}, "60 days before `admitted`"),
        ("Date of service: 3/14/2020\nWell.", {"written": "2022-03-14"}, "`written` (2022-03-14) is not"),
        ("DOB: 4/17/1946\nWell.", {"born": "1964-04-17"}, "`born` (1964-04-17) is not"),
        ("Admission Date: 03/21/2020\nDischarge Date: 03/14/2020\nWell.", {}, "lies before the admission"),
        (HEADER + "\nAdmission Date: 03/16/2020", {}, "more than one admission date (2020-03-14, 2020-03-16)"),
        ("Clinic letter\nDischarge date: 1/19/2020\nWell.", {"discharged": "2020-03-14"}, "is not the discharge"),
    ],
)
def test_odd_dates_are_warned_of(text, given, message):
    assert any(message in warning for warning in dates(text, **given).warnings)


@pytest.mark.parametrize(
    ("text", "given"),
    [
        (HEADER, {"admitted": "2020-03-14", "discharged": "2020-03-21", "written": "2020-03-25"}),
        ("Well.", {"admitted": "2020-03-14", "discharged": "2020-03-14", "admitted_time": "15:00"}),
        (
            "Well.",
            {
                "admitted": "2020-03-14",
                "discharged": "2020-03-14",
                "admitted_time": "15:00",
                "discharged_time": "00:00",
            },
        ),
        ("Well.", {"admitted": "2020-03-14", "written": "2020-03-13", "born": "2020-03-13"}),
        ("Admission Date: 03/04/2020\nWell.", {"admitted": "2020-04-03"}),
        ("Previous admission date: 3/14/2018\nWell.", {"admitted": "2020-03-14"}),
    ],
)
def test_dates_that_agree_pass_in_silence(text, given):
    assert dates(text, **given).warnings == ()


@pytest.mark.parametrize(
    "text",
    [
        "She was admitted on 3/14/2018 with a stroke, and has been well since.",
        "HPI: He was discharged on 1/19/2018 and now has a cough.",
        "Past history:\nAdmitted: 3/14/2018 for a stroke.",
        "3/14/2018 - 3/21/2018\nSummary of care.",
    ],
)
def test_a_date_in_prose_never_fails_a_note_or_ends_a_later_stay(text):
    result = dates(text, admitted="2020-03-14")
    assert (result.admitted, result.discharged) == ("2020-03-14", None)


def test_no_warning_quotes_the_note_and_earlier_ones_are_kept():
    result = dates("Seen on Feb 30, 2023 and 03/04/2020. Admitted. Ate on POD 2.", warnings=("earlier",))
    assert result.warnings[0] == "earlier"
    assert len(result.warnings) > 2
    assert not [timex.text for timex in result.timexes if timex.text in " ".join(result.warnings)]
