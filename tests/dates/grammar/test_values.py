import json
from pathlib import Path

import pytest

import clintime
from clintime.papers.dupuis.absolute_filter import looks_absolute

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.fixture(scope="module")
def read():
    pipeline = clintime.load()
    return lambda text, **options: pipeline.dates(text, **{"written": "2024-03-15"} | options).timexes


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["fault"])
def test_known_faults(read, case):
    found = read(case["text"], written=case["written"])
    assert (found[0].value if found else None) == case["value"]
    assert all(case["text"][slice(*timex.span)] == timex.text for timex in found)


@pytest.mark.parametrize(
    ("text", "kind", "value", "mod"),
    [
        ("Seen 2019-12-28.", "DATE", "2019-12-28", "NA"),
        ("Seen on 12 / 28 / 2019 .", "DATE", "2019-12-28", "NA"),
        ("Seen on 28.12.2019.", "DATE", "2019-12-28", "NA"),
        ("Seen 04-Jul-18.", "DATE", "2018-07-04", "NA"),
        ("SEEN ON MARCH 4TH, 2001.", "DATE", "2001-03-04", "NA"),
        ("Seen on the fourth of March 2001.", "DATE", "2001-03-04", "NA"),
        ("Seen on Tuesday, 9 March 2021.", "DATE", "2021-03-09", "NA"),
        ("Seen on March\n4, 2001.", "DATE", "2001-03-04", "NA"),
        ("Seen on 4\u00a0March\u00a02001.", "DATE", "2001-03-04", "NA"),
        ("Admission Date :\n19970811\n", "DATE", "1997-08-11", "NA"),
        ("Stented in early March 2016.", "DATE", "2016-03", "START"),
        ("Last flare 8/2017.", "DATE", "2017-08", "NA"),
        ("s/p appendectomy 1998.", "DATE", "1998", "NA"),
        ("She fell two years ago.", "DATE", "2022", "NA"),
        ("She fell three months ago.", "DATE", "2023-12", "NA"),
        ("She fell several days ago.", "DATE", "2024-03-12", "APPROX"),
        ("She fell last night.", "DATE", "2024-03-14", "END"),
        ("She fell on Thanksgiving.", "DATE", "2023-11-23", "NA"),
        ("She fell on Easter Monday 2019.", "DATE", "2019-04-22", "NA"),
        ("She fell last Tuesday.", "DATE", "2024-03-12", "NA"),
        ("She will return next Tuesday.", "DATE", "2024-03-19", "NA"),
        ("Born 2019-03-04T05:06.", "TIME", "2019-03-04T05:06", "NA"),
        ("Born 3/4/2019 at 12:05 am.", "TIME", "2019-03-04T00:05", "NA"),
        ("Born 3/4/2019 0340.", "TIME", "2019-03-04T03:40", "NA"),
        ("Keflex x10 days.", "DURATION", "P10D", "NA"),
        ("A three-week history of cough.", "DURATION", "P3W", "NA"),
        ("It lasted 2-3 hours.", "DURATION", "PT2.5H", "APPROX"),
        ("It lasted two and a half hours.", "DURATION", "PT2.5H", "NA"),
        ("It lasted half an hour.", "DURATION", "PT30M", "NA"),
        ("Warfarin for at least 6 months.", "DURATION", "P6M", "MORE"),
        ("Omeprazole for 6/52.", "DURATION", "P6W", "NA"),
        ("It resolved in two days.", "DURATION", "P2D", "NA"),
        ("Metoprolol 25 mg b.i.d.", "FREQUENCY", "RPT12H", "NA"),
        ("Morphine q4-6h prn.", "FREQUENCY", "RPT5H", "APPROX"),
        ("Dialysis three times a week.", "FREQUENCY", "RP0.33W", "NA"),
        ("Prednisone every other day.", "FREQUENCY", "RP2D", "NA"),
        ("Vomited x3.", "FREQUENCY", "R3", "NA"),
        ("Oxycodone as needed.", "FREQUENCY", "R", "NA"),
    ],
)
def test_one_expression(read, text, kind, value, mod):
    assert [(timex.type, timex.value, timex.mod) for timex in read(text)] == [(kind, value, mod)]


@pytest.mark.parametrize(
    "text",
    [
        "BP 120/80, pain 3/10, strength 3/5, a 2/6 systolic murmur.",
        "BP 88/52. Hypoxia 2/2 pneumonia, pain down from 3/10 to 1/10.",
        "Apgars 8/9. MMSE 12/30. Vision 20/20.",
        "Take 1/2 tablet of Percocet 5/325.",
        "Born at 34 2/7 weeks to a 29-year-old.",
        "An infant of 32 weeks' gestation.",
        "MRN 03-12-77, record no. 11-04-62.",
        "ABG 7.32/45/88. Cervix 4/80/-2.",
        "Titer 1:20. Alert and oriented x3.",
        "A mass at the 3 o'clock position, 2 x 3 cm.",
        "She may go home. O2 Sat 95%. He sat in the sun.",
        "CK peaked at 2100; weight 2010 g.",
    ],
)
def test_what_only_looks_like_a_time(read, text):
    assert [timex.text for timex in read(text)] == []


def test_a_clock_takes_its_half_of_the_day_from_its_neighbour(read):
    assert read("Extubated at half past two this afternoon.")[0].value == "2024-03-15T14:30"


def test_a_range_gives_both_ends(read):
    assert [timex.value for timex in read("Treated March 4-8, 2023.")] == ["2023-03-04", "2023-03-08"]
    assert [timex.value for timex in read("From December 30 to January 2, 2019.")] == ["2018-12-30", "2019-01-02"]


@pytest.mark.parametrize(
    ("text", "standard", "published"),
    [
        ("03/04/2001", True, True),
        ("2/13", True, True),
        ("9:30", True, True),
        ("3 days later", False, True),
        ("May 1997", False, False),
    ],
)
def test_absolute_filter(text, standard, published):
    assert (looks_absolute(text, "standard"), looks_absolute(text, "published")) == (standard, published)
