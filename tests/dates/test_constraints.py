"""Dates that the wording and the given dates settle, and that must come out right with any weights.

In each text, square brackets mark the words asked about.
"""

import pytest

from clintime.dates.counting import FirstDays
from clintime.dates.find import find_dates
from clintime.document.document import Document
from clintime.document.note import Note

STAY = {"admitted": "2024-03-04", "discharged": "2024-03-12"}
"""From a Monday to the Tuesday of the next week."""
WEDNESDAY = {"written": "2024-03-06"}
HEADER = "Admission date: 12/28/2019\nDischarge date: 1/8/2020\n"
"""From a Saturday to a Wednesday."""
SUMMARY = "Discharge summary\nHPI: {}\nHOSPITAL COURSE: {}\nFOLLOW-UP: {}"


def run(anchorer, text, **given):
    for name in ("admitted", "discharged", "written"):
        if " " in given.get(name, ""):
            given[name], given[f"{name}_time"] = given[name].split()
    note = Note("n", text.replace("[", "").replace("]", ""), **given)
    return find_dates(Document(note), FirstDays(), None, anchorer)


def value(model, text, **given):
    start, end = text.index("["), text.index("]") - 1
    (timex,) = (found for found in run(model, text, **given).timexes if found.span[0] < end and start < found.span[1])
    return timex.value


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Vancomycin was started [today].", "2024-03-06"),
        ("Subjective: Slept badly [last night].\nPlan: diurese.", "2024-03-05"),
        ("Progress note\nInterval history: fever [yesterday].", "2024-03-05"),
        ("ICU progress note\nBrief hospital course: septic on arrival. Extubated [this morning].", "2024-03-06"),
        ("Hospital course: septic on arrival. Pressors were stopped [yesterday].", "2024-03-05"),
        ("Cardiology consult\nHPI: Palpitations began [two days ago].", "2024-03-04"),
        ("Transfer note\nHPI: Admitted with sepsis. [Yesterday] he was extubated.", "2024-03-05"),
        ("Progress note\nNo events [overnight].", "2024-03-05"),
        ("Progress note\nA CT on [the afternoon of admission] was clear.", "2024-03-04"),
        ("Plan: Leg dopplers [Tuesday] showed no clot.", "2024-03-05"),
        ("The scan is on [the 15th of next month].", "2024-04-15"),
        ("Nursing note\nPt going home [tomorrow] if afebrile.", "2024-03-07"),
        ("Admission Date: 3/4/2024\nDischarge Date: 3/12/2024\nProgress note\nWalked [today].", "2024-03-06"),
        ("CHEST X-RAY\nThe effusion is smaller than [yesterday].", "2024-03-05"),
        ("Plan: repeat the echo in [two days].", "2024-03-08"),
        ("She had a fall [last week].", "2024-02-28"),
        ("He was last dialysed [last Friday].", "2024-03-01"),
        ("A 58-year-old man with cellulitis. The rash spread [yesterday].", "2024-03-05"),
        ("[POD#1] s/p colectomy. Tolerating sips.", "2024-03-06"),
        ("Surgery progress note\n[POD 2]\nNo events. Home when walking.", "2024-03-06"),
        ("S/p CABG, [postoperative day 1]. Doing well.", "2024-03-06"),
        ("He underwent a Whipple procedure. He is now [POD#1].", "2024-03-06"),
        ("Progress note\nNo events.\nAssessment: 60M [POD#1] s/p colectomy on 3/5.", "2024-03-06"),
        ("Progress note\n[POD#2] s/p colectomy, discharge home when eating.", "2024-03-06"),
        ("Progress note\nHD 3, [POD 1] from lap chole.", "2024-03-06"),
        ("Progress note\nPSH: appendectomy in 2010.\nAssessment: [POD 1] after hernia repair.", "2024-03-06"),
        ("Progress note\n[HD 3]. Stable.", "2024-03-06"),
    ],
)
def test_the_notes_own_day_is_today_whatever_the_discharge(any_model, text, expected):
    assert value(any_model, text, **STAY, **WEDNESDAY) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Progress note\nPOD#2 s/p colectomy. He was extubated on [POD#1].", "2024-03-05"),
        ("Progress note\nHe had a colectomy on 3/4. Extubated [POD 1].", "2024-03-05"),
        ("Cultures were drawn at [14:30].", "2024-03-06T14:30"),
        ("Plan: she will need a scan [two weeks] after discharge.", "2024-03-26"),
    ],
)
def test_other_days_in_a_progress_note(anchorer, text, expected):
    assert value(anchorer, text, **STAY, **WEDNESDAY) == expected


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (("Pain began [three days ago].", "Treated.", "None."), "2024-03-01"),
        (("She presents [today] with pain.", "Treated.", "None."), "2024-03-04"),
        (("Pain.", "She feels well [today].", "None."), "2024-03-11"),
        (("Pain.", "The drain came out [yesterday].", "None."), "2024-03-10"),
        (("Pain.", "She will go home [tomorrow].", "None."), "2024-03-12"),
        (("Pain.", "Treated.", "She will be seen in [two weeks]."), "2024-03-26"),
    ],
)
def test_a_summarys_history_still_counts_from_the_admission(any_model, parts, expected):
    assert value(any_model, SUMMARY.format(*parts), **STAY, written="2024-03-11") == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Date of service: 3/6/2024\nVancomycin was started [today].", "2024-03-06"),
        ("Progress note 3/6/2024\nFever [yesterday].", "2024-03-05"),
        ("Progress note\nHD 3. Vancomycin was started [today].", "2024-03-06"),
        ("Progress note\nVancomycin was started [today].", None),
        ("Admission H&P\nPlan: CABG [tomorrow].", "2024-03-05"),
    ],
)
def test_a_given_discharge_is_not_the_day_of_a_note_of_one_day(any_model, text, expected):
    assert value(any_model, text, **STAY) == expected


LATE = {"admitted": "2024-03-04 23:30"}
EARLY = {"written": "2024-03-06 01:00"}


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("Fever began [3 hours ago].", EARLY, "2024-03-05T22:00"),
        ("Morphine was given [90 minutes ago].", EARLY | STAY, "2024-03-05T23:30"),
        ("She fell at [23:45].", EARLY, "2024-03-05T23:45"),
        ("She fell at [00:20].", EARLY, "2024-03-06T00:20"),
        ("Fever at 00:30. She had eaten at [9 pm].", EARLY, "2024-03-05T21:00"),
        ("We will recheck at [06:00].", EARLY, "2024-03-06T06:00"),
        ("We will recheck at [06:00].", {"written": "2024-03-06 22:00"}, "2024-03-07T06:00"),
        ("She fell [tonight].", EARLY, "2024-03-05"),
        ("She fell [last night].", EARLY, "2024-03-05"),
        ("She fell last night at [11 pm].", EARLY, "2024-03-05T23:00"),
        ("She was febrile [overnight].", {"written": "2024-03-06 07:00"}, "2024-03-05"),
        ("She will have a scan [tonight].", {"written": "2024-03-06 07:00"}, "2024-03-06"),
        ("Fever began [3 hours ago].", {"written": "2024-03-06 00:00"}, "2024-03-06"),
        ("Heparin was given at [23:45].", LATE, "2024-03-04T23:45"),
        ("Heparin was given at [01:00].", LATE, "2024-03-05T01:00"),
        ("Heparin was given at [01:00].", LATE | {"discharged": "2024-03-12"}, "2024-03-05T01:00"),
        ("In the ED a CT was done at [21:00].", LATE, "2024-03-04T21:00"),
        ("Hospital course: Heparin at 23:45, a CT at 02:00 and lysis at [18:30].", LATE, "2024-03-05T18:30"),
        ("He arrested [2 hours] after admission.", LATE, "2024-03-05T01:30"),
        ("Pain began [3 hours] prior to admission.", {"admitted": "2024-03-04 01:00"}, "2024-03-03T22:00"),
        ("HPI: Pain began at [10 pm].", {"admitted": "2024-03-04 02:00"}, "2024-03-03T22:00"),
        ("HPI: Pain began at [9 am].", {"admitted": "2024-03-04 14:00"}, "2024-03-04T09:00"),
        ("Admitted: 3/4/2024 23:30\nHeparin was given at [01:00].", {}, "2024-03-05T01:00"),
        ("Admitted: 3/4/2024 23:30\nHe bled [2 hours] after admission.", STAY, "2024-03-05T01:30"),
        ("He was admitted at 23:30. He bled [2 hours] after admission.", STAY, "2024-03-05T01:30"),
        ("Date of service: 3/6/2024 01:00\nFever began [3 hours ago].", {}, "2024-03-05T22:00"),
        ("ED note 3/6/2024 14:00\nMorphine was given at [17:30].", {}, "2024-03-06T17:30"),
    ],
)
def test_clock_times_cross_midnight(any_model, text, given, expected):
    assert value(any_model, text, **given) == expected


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("Well.", LATE | EARLY | {"discharged": "2024-03-12 10:05"}, ("23:30", "10:05", "01:00")),
        ("Admitted: 3/4/2024 23:30\nDischarged: 3/12/2024 2:15 PM\nWell.", {}, ("23:30", "14:15", None)),
        ("Admission date: 3/4/2024   Time: 23:30\nWell.", {}, ("23:30", None, None)),
        ("Admission date: 3/4/2024\nAdmission time: 2330 hrs\nWell.", {}, ("23:30", None, None)),
        ("She was admitted on 3/4/2024 to the ward at 11:30 pm. She went home.", {}, ("23:30", None, None)),
        ("Admitted at 23:30. Discharged home at 10:00.", STAY, ("23:30", "10:00", None)),
        ("Admitted: 3/4/2024 22:00\nWell.", LATE, ("23:30", None, None)),
        ("Admitted: 3/3/2024 22:00\nWell.", STAY, (None, None, None)),
        ("She was admitted and given heparin at 23:45.", STAY, (None, None, None)),
        ("She was admitted to another hospital at 09:00.", STAY, (None, None, None)),
    ],
)
def test_the_result_has_the_clock_times_of_its_dates(anchorer, text, given, expected):
    result = run(anchorer, text, **given)
    assert (result.admitted_time, result.discharged_time, result.written_time) == expected
    assert result.admitted == "2024-03-04"


@pytest.mark.parametrize(
    ("text", "given", "expected"),
    [
        ("Phototherapy began on [DOL 3].", {"born": "2024-03-01"} | STAY, "2024-03-03"),
        ("Phototherapy began on [day of life 3].", {"born": "2024-03-01"}, "2024-03-03"),
        ("NICU progress note\n[DOL 6]. Feeding.", {"born": "2024-03-01"} | WEDNESDAY, "2024-03-06"),
        ("DOB: 3/1/2024 22:00\nJaundice at [36 hours of life].", {"born": "2024-03-01"} | STAY, "2024-03-03T10:00"),
        ("DOB: [4/17/21]. Cough.", {"born": "1921-04-17"} | WEDNESDAY, "1921-04-17"),
        ("Wounded on [6/15/44].", {"born": "1921-04-17"}, "1944-06-15"),
        ("Seen on [6/15/19].", {"born": "1921-04-17"}, "2019-06-15"),
        ("Seen on [6/15/55].", {"born": "2101-04-17"}, "2155-06-15"),
    ],
)
def test_a_given_birth(any_model, text, given, expected):
    assert value(any_model, text, **given) == expected
    result = run(any_model, text, **given, patient="p1", encounter="e1")
    assert (result.patient, result.encounter, result.born) == ("p1", "e1", given["born"])
    assert "BIRTH" not in {mention.anchor for mention in result.mentions}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("HPI: cough since [Tuesday].", "2019-12-24"),
        ("HPI: 60M admitted with cough since [Monday].", "2019-12-23"),
        ("HPI: Fever began on [Thursday].\nHospital course: Treated.", "2019-12-26"),
        ("HISTORY: On [Friday] she saw her doctor.", "2019-12-27"),
        ("HISTORY: Unwell for 3 weeks. She saw her doctor 10 days ago. Worse since [Sunday].", "2019-12-22"),
        ("HPI: Vomiting since [Saturday].", "2019-12-21"),
        ("HPI: She presented on [Saturday] with pain.", "2019-12-28"),
        ("She came in with a cough that began on [Wednesday].", "2019-12-25"),
        ("HPI: She fell on [December 20].", "2019-12-20"),
        ("HPI: She had a stent on [January 15].", "2019-01-15"),
        ("PAST MEDICAL HISTORY: MI on [January 3].", "2019-01-03"),
        ("PMH: stroke in [February].", "2019-02"),
        ("HPI: She was admitted with pain. On [1/2] she had a CT.", "2020-01-02"),
        ("HPI: She is scheduled for a hip replacement on [March 3].", "2020-03-03"),
        ("HOSPITAL COURSE: A CT on [1/3] was clear.", "2020-01-03"),
        ("HOSPITAL COURSE: Surgery was planned for [1/3].", "2020-01-03"),
        ("HOSPITAL COURSE: She did well and will follow up on [Tuesday].", "2020-01-14"),
        ("FOLLOW-UP: Dr Lee on [Wednesday].", "2020-01-15"),
        ("FOLLOW-UP: Mammogram on [December 20].", "2020-12-20"),
    ],
)
def test_a_summarys_history_lies_behind_and_its_plans_ahead(any_model, body, expected):
    assert value(any_model, HEADER + body) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Return to clinic [Tuesday].", "2024-03-12"),
        ("We will repeat the EEG in [the morning].", "2024-03-07"),
        ("HPI: She can walk, and a cortisone shot from her own doctor on [Saturday] helped.", "2024-03-02"),
        ("Her surgery is on [January 20].", "2025-01-20"),
        ("Repeat CT in [January].", "2025-01"),
        ("EDD is [February 2].", "2025-02-02"),
        ("LMP [March 20].", "2023-03-20"),
        ("Plan: Cultures from [Monday] negative.", "2024-03-04"),
        ("RTC [Monday].", "2024-03-11"),
        ("Follow up with cardiology on [Friday].", "2024-03-08"),
        ("We will see her again on [Wednesday].", "2024-03-13"),
        ("On [Monday] she will have a biopsy.", "2024-03-11"),
        ("Plan: MRI [Tuesday].", "2024-03-12"),
        ("Sutures are to be removed on [Monday].", "2024-03-11"),
        ("She was advised to return on [Tuesday].", "2024-03-12"),
        ("Colonoscopy is scheduled for [February 20].", "2025-02-20"),
        ("Surgery has been booked for [Jan 9].", "2025-01-09"),
        ("Her next appointment is on [12/1].", "2024-12-01"),
        ("The mammogram is due in [January].", "2025-01"),
        ("She has an appointment with Dr Lee on [November 4].", "2024-11-04"),
        ("She fell on Monday and will have an MRI on [Friday].", "2024-03-08"),
        ("Cough since [Thursday].", "2024-02-29"),
        ("She fell on [Friday].", "2024-03-01"),
        ("She had a stent on [March 20].", "2023-03-20"),
        ("She was last seen in clinic on [April 2].", "2023-04-02"),
        ("She returned to the ED on [Sunday].", "2024-03-03"),
        ("HPI: Pain since [May].", "2023-05"),
    ],
)
def test_a_visits_history_lies_behind_and_its_plans_ahead(any_model, text, expected):
    assert value(any_model, text, **WEDNESDAY) == expected


@pytest.mark.parametrize(
    "plan",
    [
        "He will follow up with the surgeon on June 24, 2022.",
        "Follow-up appointment: 6/24/2022",
        "Return to clinic on 24 June 2022.",
        "He is to see Dr Lee on July 1, 2022.",
        "Discharge instructions: See Dr Lee on June 24, 2022.",
        "A CT is scheduled for 9/14/2022.",
        "FOLLOW-UP: Surgery clinic, 6/24/2022.",
    ],
)
def test_a_follow_up_date_gives_the_year_and_is_not_the_stay(any_model, plan):
    result = run(any_model, f"Hospital course: He was admitted on June 3 with pneumonia.\n{plan}")
    assert (result.admitted, result.discharged, result.written) == ("2022-06-03", None, None)
    undated = run(any_model, f"Hospital course: He was treated for pneumonia and went home.\n{plan}")
    assert (undated.origin, undated.admitted, undated.discharged, undated.written) == (None,) * 4


def test_the_year_of_a_follow_up_may_be_the_next(any_model):
    text = "He was admitted on [December 20] and discharged on December 27. He will be seen on January 14, 2022."
    assert value(any_model, text) == "2021-12-20"


@pytest.mark.parametrize(
    ("history", "course"),
    [
        ("HISTORY: Gastric bypass on 6/10/2022.", "She did well after her knee was replaced, and left on [POD#3]."),
        ("PAST SURGICAL HISTORY: CABG 2015.", "She did well and walked on [POD 3]."),
        ("PSH: appendectomy.", "The drain came out on [postoperative day 3]."),
        ("HPI: She underwent colectomy on 1/15/2023 and now has a hernia.", "She walked on [POD 3]."),
        ("HPI: She had a mastectomy in March 2021.", "She underwent hernia repair. She walked on [POD 3]."),
        ("HISTORY: She underwent hysterectomy two years ago.", "Her gallbladder was removed. She ate on [POD 3]."),
        ("HPI: She underwent colectomy on 3/20/2023.", "She underwent washout on 5/2. She ate on [POD 3]."),
        ("HPI: She underwent colectomy on 4/25/2023.", "An abscess was found on [POD 10]."),
    ],
)
def test_days_are_not_counted_from_an_old_operation(anchorer, history, course):
    assert value(anchorer, f"Admission date: 5/2/2023\n{history}\nHOSPITAL COURSE: {course}") == "2023-05-05"


@pytest.mark.parametrize(
    "header",
    [
        "Admission Date: 03/14/2020   Discharge Date: 03/21/2020\n",
        "DOA 03/14/2020 DOD 03/21/2020 ",
        "Admitted: 03/14/2020  Discharged: 03/21/2020  ",
        "Name: Jo Doe   Unit number: 1234567   Date of admission: March 14, 2020\n",
    ],
)
@pytest.mark.parametrize(
    "operation",
    [
        "Colectomy on 3/16.",
        "CABG 3/16/2020.",
        "Appendectomy was performed on March 16.",
        "On 3/16 she had a colectomy.",
    ],
)
def test_an_operation_keeps_its_own_date(any_model, header, operation):
    assert value(any_model, f"{header}{operation} On [POD#2] fever.") == "2020-03-18"


@pytest.mark.parametrize(
    "text",
    [
        "Repeat CT on [February 20] negative.",
        "A follow-up CT on [February 20] was clear.",
        "Plan: will continue warfarin, started on [February 20].",
        "She is here for follow-up of a fracture on [February 20].",
        "Surgery was scheduled for [February 20] but was cancelled.",
    ],
)
def test_the_words_of_a_plan_do_not_move_what_has_happened(anchorer, text):
    assert value(anchorer, text, **WEDNESDAY) == "2024-02-20"


def test_an_untitled_course_does_not_count_from_the_past_history(anchorer):
    text = "Admission date: 5/2/2023\nPMH: s/p CABG 3/1/2019.\nHe underwent hemicolectomy. On [POD 2] he ate."
    assert value(anchorer, text) == "2023-05-04"
