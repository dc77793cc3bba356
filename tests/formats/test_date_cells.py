import pytest

from clintime.formats.date_cells import AmbiguousOrder, proven_order, read_cell

DAYS = (
    "3/14/2020|14/03/2020|14.03.2020|2020/3/14|14-Mar-2020|March 14, 2020|14MAR2020|20200314|20200314.0|'2020-03-14|"
    "2020\u201303\u201314|3/14/20|14-MAR-20|14mar20|Saturday, March 14th, 2020|14th of March 2020|"
    "Sat 14/03/2020|2020-Mar-14"
)
TIMES = (
    "2020-03-14T23:30:00-05:00|2020-03-14 23:30:00.123456789|202003142330|20200314233000.000+0100|20200314T2330|"
    "3/14/2020 11:30:00 PM|3/14/20 23:30|14MAR2020:23:30:00|14-MAR-20 11.30.00.000000 PM|2020-03-14 23:30:00 UTC|"
    "2020-03-14T23:30Z[Europe/London]|March 14, 2020 at 11:30pm|2020/03/14 23:30 EST|14.03.2020 23:30|3/14/2020 2330"
)


@pytest.mark.parametrize("order", [None, "mdy", "dmy"])
def test_spellings_that_have_one_reading(order):
    for cells, clock in ((DAYS, "00:00"), (TIMES, "23:30")):
        for cell in cells.split("|"):
            read = read_cell(cell, order)
            assert (f"{read.value:%Y-%m-%d %H:%M}", read.has_time) == (f"2020-03-14 {clock}", cells is TIMES), cell


@pytest.mark.parametrize("cell", ["3/4/2020", "03.04.20", "3-4-2020 0:00", "Wed 3/4/2020", "3 4 2020"])
def test_an_ambiguous_cell_needs_the_order(cell):
    assert (read_cell(cell, "mdy").value.month, read_cell(cell, "dmy").value.month) == (3, 4)
    with pytest.raises(AmbiguousOrder):
        read_cell(cell, None)


def test_a_year_that_comes_first_is_followed_by_the_month_in_either_order():
    assert read_cell("2020/3/4 9:00", "dmy").value.month == 3


def test_two_digit_years_do_not_depend_on_the_clock():
    assert [read_cell(f"3/14/{year}", None).value.year for year in ("00", "49", "50")] == [2000, 2049, 1950]


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        *((cell, "a number") for cell in ("43904", "43904.5", "1584144000000", "030420", "####")),
        *((cell, "impossible") for cell in ("2020-02-30", "2020-14-03", "31/02/2020", "20201403", "14/13/2020")),
        *((cell, "not a full date") for cell in ("March 2020", "3/14", "2020", "Monday", "10:30", "soon", "45/03/20")),
    ],
)
def test_what_is_no_full_date_is_refused_and_not_quoted(cell, cause):
    with pytest.raises(ValueError, match=cause) as caught:
        read_cell(cell, "mdy")
    assert cell not in str(caught.value)


def test_only_a_day_past_twelve_proves_an_order():
    cells = ("3/14/20", "14.3.2020 9:00", "3/4/2020", "2020-03-14", "14-MAR-20")
    assert [proven_order(cell) for cell in cells] == ["mdy", "dmy", None, None, None]
