import pytest

from clintime.time.amount import Amount
from clintime.time.minutes import DAY

OPENING = "A 58-year-old baker was admitted with fever. "
ARTICLE = """Introduction
Liver grafting was first performed in 1963, and rejection is common 7 days after transplantation.
Case presentation
{}
Discussion
In a trial that closed on 12 May 2015, most patients relapsed two weeks later.
Received: 3 June 2021. Published online 9 July 2021.
"""


def days(result):
    """Where each expression's chain of anchors leads: its root, and the days from there."""
    mentions = {mention.id: mention for mention in result.mentions}
    mentions |= {timex.role: timex for timex in result.timexes if timex.role and timex.anchor}

    def follow(mention):
        offset = getattr(mention, "signed_offset", None) or Amount.parse("P0D")
        root, so_far = follow(mentions[mention.anchor]) if mention.anchor in mentions else (mention.anchor, 0)
        return root, so_far + offset.minutes / DAY

    chains = {timex.text: follow(timex) for timex in result.timexes if timex.anchor}
    return {text: round(day) if root == "ADMISSION" else (root, round(day)) for text, (root, day) in chains.items()}


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ("On day 5 she fell. 3 days later she walked.", {"day 5": 4, "3 days later": 7}),
        ("She had fallen 6 months prior to presentation. On the third hospital day she ate.", {"6 months": -182}),
        ("She was intubated 48 h after admission and extubated the next day.", {"48 h": 2, "the next day": 3}),
        ("She had a 4-day history of cough. After a week she worsened.", {"4-day": -4, "a week": 7}),
        ("Cefepime was begun on day 3. On day 6 she ate. After 2 weeks of cefepime she was well.", {"2 weeks": 16}),
        ("On day 3 she underwent colectomy. At 1-year follow-up she was well.", {"1-year": 367}),
        ("Deroofing was undertaken on day 9. She ate on postoperative day (POD) 2.", {"postoperative day (POD) 2": 10}),
        ("She was discharged after 12 days. A scan two weeks after discharge was clear.", {"two weeks": 26}),
        ("She was discharged. A scan two weeks after discharge was clear.", {"two weeks": ("DISCHARGE", 14)}),
        ("She went home on day 11. She was seen 1 week and 3 weeks after discharge.", {"1 week": 17, "3 weeks": 31}),
        ("On day 4 she recalled a bite 9 days before admission. Doxycycline began that day.", {"that day": 3}),
        (
            "She went home on day 9. She was readmitted 2 weeks later. On hospital day 2 she ate.",
            {"hospital day 2": 23},
        ),
        ("On day 3 she underwent colectomy. On post-admission day 10 she ate.", {"post-admission day 10": 10}),
        ("She went home on day 4. 3 days after discharge she bled. She was discharged on day 20.", {"3 days": 6}),
        ("She was walking by week 3.", {"week 3": 21}),
        ("Chemotherapy began on day 2. On day 5 she ate. Six days after chemotherapy she bled.", {"Six days": 7}),
    ],
)
def test_every_day_chains_back_to_the_presentation(pipeline, story, expected):
    for text in (OPENING + story, ARTICLE.format(OPENING + story + " Nothing else happened." * 6)):
        assert days(pipeline.dates(text)).items() >= expected.items()


def test_a_step_stays_a_duration(pipeline):
    (timex,) = pipeline.dates(OPENING + "After 2 weeks of therapy she was well.").timexes
    assert (timex.type, timex.value, timex.anchor, timex.offset) == ("DURATION", "P2W", "ADMISSION", "P2W")


def test_the_literature_gives_neither_a_date_nor_an_anchor(pipeline):
    result = pipeline.dates(
        ARTICLE.format(OPENING + "She underwent colectomy, and ate on POD 2." + " All went well." * 6)
    )
    assert (result.origin, result.admitted, result.discharged, result.written) == (None,) * 4
    assert days(result) == {"POD 2": 2}


def test_a_publication_date_is_not_the_origin_without_headings_either(pipeline):
    assert pipeline.dates(OPENING + "She ate on day 2.\n\nPublished online 9 July 2021").origin is None


def test_months_are_placed_by_their_distance_from_the_presentation(pipeline):
    result = pipeline.dates(
        "In March 2019, a 71-year-old man was admitted. Two days later he ate. In May 2019 he fell."
    )
    assert days(result) == {"March 2019": 0, "Two days later": 2, "May 2019": 61}


def test_an_arrival_after_an_event_dates_that_event(pipeline):
    result = pipeline.dates(
        "A 31-year-old woman was admitted four days after a delivery. She had bled on postpartum day 1."
    )
    assert days(result)["postpartum day 1"] == -3


def test_the_presentation_is_at_the_hospital_and_not_at_the_family_doctors(pipeline):
    result = pipeline.dates(
        "A 45-year-old man presented to his GP with cough. Five days later he was admitted. The next day he ate."
    )
    assert days(result) == {"Five days later": 0, "The next day": 1}


def test_a_given_admission_puts_the_story_on_the_calendar(pipeline):
    result = pipeline.dates(OPENING + "After a week she worsened. The next day she died.", admitted="2020-02-25")
    assert (result.timexes[-1].value, result.discharged) == ("2020-03-04", "2020-03-04")


FINDINGS = "The abdomen was soft and the chest was clear. The liver was of normal size. " * 10


@pytest.mark.parametrize(
    "opening",
    [
        "Mrs E.V., 33 years old, was referred to our hospital with pain on 3 May 2019. ",
        "This is a 57 year old female who consulted for fever. ",
        "Case 1 A 4 years old male, admitted for fever. Physical examination: a mass (Figure 1). ",
    ],
)
def test_a_report_need_not_open_with_the_usual_words(pipeline, opening):
    assert days(pipeline.dates(opening + FINDINGS + "After a week the fever fell."))["a week"] == 7


def test_a_letter_about_a_patient_of_some_age_is_no_report(pipeline):
    result = pipeline.dates("This 57 year old was seen in our unit today. " + FINDINGS + "Please see her in a week.")
    assert {timex.anchor for timex in result.timexes} == {"WRITTEN"}


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        ("She underwent colectomy. Recovery was uneventful, and she ate on day 4.", {"day 4": 4}),
        ("On day 2 she underwent colectomy. Recovery was uneventful, and she ate on day 4.", {"day 4": 3}),
        ("The fever fell after 2 days, and the rash cleared after 6 days.", {"2 days": 2, "6 days": 6}),
        ("The fever fell after 2 days. Steroids were started, and after 6 days she ate.", {"6 days": 8}),
        ("She underwent colectomy. Six-week follow-up showed no leak.", {"Six-week": 42}),
        (
            "She underwent colectomy. She walked at the third postoperative month.",
            {"the third postoperative month": 91},
        ),
        (
            "Gout was diagnosed 20 years ago. On day 2 a tumour was found. She died 10 days after diagnosis.",
            {"10 days": 10},
        ),
    ],
)
def test_a_count_starts_where_the_story_implies(pipeline, story, expected):
    assert days(pipeline.dates(OPENING + story)).items() >= expected.items()


@pytest.mark.parametrize(
    "caption",
    [
        "\n\nFigure 1. The wound on day 28.\n\n",
        "\n\nFig. S2A The wound.\n(A) Day 14.\n(B) Day 28.\n\n",
        "\n\nFigure 3\nDay 28\n\n",
        " The wound is shown (Figure 2, day 28). ",
    ],
)
def test_a_caption_does_not_move_the_story(pipeline, caption):
    text = OPENING + "On day 3 she ate." + caption + "The next day she walked."
    assert days(pipeline.dates(text))["The next day"] == 3


def test_the_presentation_is_the_one_at_the_authors_hospital(pipeline):
    text = "A 45-year-old man presented with cough. Four days later he was referred to our unit. The next day he ate. "
    assert days(pipeline.dates(text + FINDINGS)) == {"Four days later": 0, "The next day": 1}


def test_a_step_in_the_history_does_not_count_from_the_presentation(pipeline):
    result = pipeline.dates("A 45-year-old man had a fever. Three days later he had a rash. He was admitted.")
    assert [timex.anchor for timex in result.timexes] == [None]


def test_a_second_patient_has_dates_of_their_own(pipeline):
    result = pipeline.dates(
        f"Case 1: a 24-year-old woman was referred on 7 May 2019. {FINDINGS}She was discharged after 3 days. "
        "Case 2: a 17-year-old girl presented on 1 June 2018. She was discharged two days later. "
        f"{FINDINGS}Case 3: a 30-year-old man was admitted. He went home on day 5."
    )
    assert (result.admitted, result.discharged) == ("2019-05-07", "2019-05-10")
    assert [timex.value for timex in result.timexes[-2:]] == ["2018-06-03", None]


def test_a_count_beside_a_date_is_that_date(pipeline):
    result = pipeline.dates("We report a 17-year-old boy who was admitted. He walked on 25 April 2020 (day 39).")
    assert result.timexes[-1].value == "2020-04-25"


def test_a_yearless_day_soon_after_the_admission_is_in_its_year(pipeline):
    result = pipeline.dates(
        "We report a 30-year-old woman who was admitted on 14 September 2012. She bled on 12 October."
    )
    assert result.timexes[-1].value == "2012-10-12"
