import pytest

from clintime.dates.counting import FirstDays
from clintime.dates.find import find_dates
from clintime.document.document import Document
from clintime.document.note import Note


@pytest.fixture
def dates(anchorer):
    def find(text, table, order=None, **given):
        return find_dates(Document(Note("n", text, **given)), FirstDays(), order, anchorer, table)

    return find


@pytest.mark.parametrize(
    ("text", "table", "order", "expected"),
    [
        ("Seen 03/04/2020.", "dmy", None, "2020-04-03"),
        ("Seen 03/04/2020 by the GP. Paracetamol qds.", "mdy", None, "2020-03-04"),
        ("Seen 03/04/2020 and 04/25/2020.", "dmy", None, "2020-03-04"),
        ("Seen 03/04/2020 and 25/04/2020.", "mixed", None, "2020-04-03"),
        ("Seen 03/04/2020.", "dmy", "mdy", "2020-03-04"),
        ("Seen 03/04/2020.", "mixed", "dmy", "2020-04-03"),
        ("Seen 04/04/2020.", "mixed", None, "2020-04-04"),
        ("Seen 2020-03-04.", "mixed", None, "2020-03-04"),
    ],
)
def test_the_flag_then_the_note_then_the_table(dates, text, table, order, expected):
    result = dates(text, table, order)
    assert (result.timexes[0].value, result.warnings) == (expected, ())


def test_a_mixed_table_leaves_an_ambiguous_date_and_what_counts_from_it_empty(dates):
    result = dates(
        "Admitted: 03/04/2020\nHospital course: She ate the next day, and walked on hospital day 3.", "mixed"
    )
    assert [timex.value for timex in result.timexes] == [None] * 3
    assert (result.admitted, result.origin) == (None, None)
    assert "both day-first and month-first" in result.warnings[0]
    assert "--date-order" in result.warnings[0]


def test_no_other_anchor_stands_in_for_an_ambiguous_one(dates):
    text = "Hospital course: She had a colectomy on 03/04/2020. On POD 2 she ate. The next day she walked. Well today."
    result = dates(text, "mixed", admitted="2020-03-01", written="2020-04-20")
    assert [timex.value for timex in result.timexes] == [None, None, None, "2020-04-20"]


@pytest.mark.parametrize("table", [None, "mixed", "mdy"])
def test_a_given_date_that_the_text_repeats_shows_the_order(dates, table):
    result = dates("Admitted: 03/04/2020\nCT on 05/04/2020.", table, admitted="2020-04-03")
    assert (result.timexes[1].value, result.warnings) == ("2020-04-05", ())
