import pytest

COURSE = (
    "\n\nHISTORY: A man of 60 with cirrhosis and melena. "
    + "He was well in other respects and took his tablets. " * 9
    + "\nHOSPITAL COURSE: He had an endoscopy on 3/3. "
    + "He did well and ate a normal diet. " * 6
)
STAY = ("2020-03-01", "2020-03-09")


def stay(pipeline, opening, ending=""):
    result = pipeline.dates(opening + COURSE + ending)
    return result.admitted, result.discharged


@pytest.mark.parametrize(
    "header",
    [
        "Admit/Discharge: 3/1/2020 - 3/9/2020",
        "Came in / went home: 3/1/2020 / 3/9/2020",
        "Admission and discharge dates: March 1, 2020 to March 9, 2020",
        "Admitted    Discharged    Ward\n3/1/2020    3/9/2020    4B",
        "| DOB | Admitted | Discharged |\n|---|---|---|\n| 1/2/1960 | 3/1/2020 | 3/9/2020 |",
        "Name\tAdmission date\tDischarge date\r\nJ. Doe\t3/1/2020\t3/9/2020",
        "Discharge date   Admission date\n3/9/2020   3/1/2020",
    ],
)
def test_a_label_may_head_a_column_or_serve_both_ends(pipeline, header):
    assert stay(pipeline, header) == STAY


@pytest.mark.parametrize(
    "ending",
    [
        "He was discharged home with his wife on 3/9.",
        "He was well again and went home on 3/9.",
        "As planned he was discharged on 3/9.",
        "On the day of discharge, 3/9, he was well.",
        "He signed out against medical advice on 3/9.",
        "He was discharged on hospital day 9. He has a check two weeks from discharge, and his full visit for 4/22.",
    ],
)
def test_words_near_the_verb_do_not_hide_a_discharge(pipeline, ending):
    assert stay(pipeline, "Admitted: 3/1/2020", ending) == STAY


@pytest.mark.parametrize(
    "opening",
    [
        "This previously well man was admitted on 3/1/2020.",
        "He was transferred from an outside hospital and admitted on 3/1/2020.",
        "He was admitted due to pain on 3/1/2020.",
        "He was previously admitted on 2/1/2020. He was brought in by his wife and admitted on 3/1/2020.",
        "His wife was admitted on 2/20/2020. He was admitted on 3/1/2020.",
        "He came from another hospital, where he was admitted on 2/26/2020. We admitted him on 3/1/2020.",
    ],
)
def test_the_admission_is_this_patients_and_this_stays(pipeline, opening):
    assert stay(pipeline, f"Discharge summary\n{opening}", "He was discharged on 3/9.") == STAY


@pytest.mark.parametrize(
    ("course", "day"),
    [
        ("He had a colectomy on 3/2. On 3/6 he had a washout. On POD 7/3 he ate.", "2020-03-09"),
        ("He had a CABG on 3/3. On the third morning after surgery he walked.", "2020-03-06"),
        ("He had a CABG on 3/3. On PODs 2 and 3 he ate.", "2020-03-06"),
        ("He went to the ICU on 3/4. On ICU day 3 he woke.", "2020-03-06"),
        ("The drain was pulled on his last day in hospital.", "2020-03-20"),
        ("FOLLOW-UP: Clinic on 3/25, and bloods two days after that visit.", "2020-03-27"),
    ],
)
def test_days_are_counted_within_the_stay(pipeline, course, day):
    result = pipeline.dates(f"Admission Date: 3/1/2020\nDischarge Date: 3/20/2020\n\nHOSPITAL COURSE:\n{course}")
    assert result.timexes[-1].value == day


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("Fever 3/14/2020", None),
        ("Fall at work 3/14/2020\nWrist fracture 3/20/2020", None),
        ("Cardiology 3/14/2020\nChest pain yesterday.", "2020-03-14"),
        ("Progress note 3/14/2020\nNo fever.", "2020-03-14"),
        ("3/14/2020\nNo fever.", "2020-03-14"),
        ("This was a 90-minute initial intake completed on 3/14/2020 with her mother.", "2020-03-14"),
        ("Please see the history and physical by Dr. Roe dated 3/14/2020. He did well.", None),
    ],
)
def test_a_date_is_the_notes_own_only_if_it_heads_the_note_or_is_said_to_be(pipeline, text, written):
    assert pipeline.dates(text).written == written


@pytest.mark.parametrize(
    "ending",
    [
        "On 3/9/2020, with all parties in agreement, he was discharged.",
        "At the time of discharge on 3/9/2020, sodium was 135.",
        "\n\nBy 3/9/2020, he was ready to go home.",
    ],
)
def test_dictated_prose_gives_the_discharge(pipeline, ending):
    assert stay(pipeline, "He was admitted again on 3/1/2020.", ending) == STAY


def test_a_range_in_hospital_gives_both_ends(pipeline):
    assert stay(pipeline, "COURSE: He was in the hospital from 3/1/2020 until 3/9/2020.") == STAY


@pytest.mark.parametrize(
    "text",
    [
        "Date of surgery: 3/2/2020\nUneventful course. Discharged on POD 5.",
        "Discharge date: 3/7/2020\nHe underwent colectomy and was discharged on POD 5.",
        "HOSPITAL COURSE:\nShe underwent surgery on the day of admission. She was discharged on POD 5.\n\n"
        "OPERATIONS:\nColectomy on March 2, 2020.",
    ],
)
def test_a_discharge_on_a_postoperative_day_counts_from_its_operation(pipeline, text):
    result = pipeline.dates(text)
    (count,) = (timex for timex in result.timexes if timex.text == "POD 5")
    assert (count.value, result.discharged) == ("2020-03-07", "2020-03-07")


@pytest.mark.parametrize(
    "text",
    [
        "Phone note\nDiarrhea back since 5/14, 7 stools a day. Similar to the transplant stay.",
        "Eye clinic\nPainful blurring that began May 6.",
        "Dear Dr Hale,\nShe came off prednisolone on 10 May, and will follow up.",
    ],
)
def test_a_date_that_begins_or_ends_something_else_is_no_stay(pipeline, text):
    result = pipeline.dates(text, written="2023-05-18")
    assert (result.admitted, result.discharged) == (None, None)
