import pytest


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Plan:\n1. Labs Monday\n2. RTC Friday", ["2022-09-19", "2022-09-16"]),
        ("Plan:\nImaging Monday\nColonoscopy May 20", ["2022-09-19", "2023-05-20"]),
        ("Follow-up:\n1. Labs\n2. Colonoscopy on May 20.", ["2023-05-20"]),
        ("Plan:\nColonoscopy on May 20 was normal.", ["2022-05-20"]),
    ],
)
def test_the_items_of_a_plan_lie_ahead(pipeline, text, values):
    assert [timex.value for timex in pipeline.dates(text, written="2022-09-14").timexes] == values
