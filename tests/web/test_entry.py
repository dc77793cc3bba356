from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, YEAR, format_minutes
from clintime.time.moment import Moment
from clintime.time.timing import Period
from clintime.web.annotation import entry

ANCHOR = Moment.parse("2020-03-14").bounded()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (("2020-03-14 09:30", "", ""), "2020-03-14T09:30 2020-03-14T09:15 2020-03-14T09:45"),
        (("2020-3-4T9:30", "2h", "+1d"), "2020-03-04T09:30 2020-03-04T07:30 2020-03-05T09:30"),
        (("2020-02", "", ""), "2020-02-15T12:00 2020-02-01T00:00 2020-02-29T23:59"),
        (("2015", "2014", "2016-06"), "2015-07-01T12:00 2014-01-01T00:00 2016-06-30T23:59"),
        (("=", "", ""), "2020-03-14T12:00 2020-03-14T00:00 2020-03-14T23:59"),
        (("+2d", "08:00", "18:00"), "2020-03-16T12:00 2020-03-16T08:00 2020-03-16T18:00"),
        (("-1 day 22:00", "", "+1d 06:00"), "2020-03-13T22:00 2020-03-13T21:45 2020-03-14T06:00"),
        (("−3 years", "", ""), "2017-03-14T12:00 2016-09-13T00:00 2017-09-13T00:00"),
        (("2020-03-14 -2d", "", ""), "2020-03-12T12:00 2020-03-12T00:00 2020-03-12T23:59"),
        (("2020-2mo", "", ""), "2020-05-01T12:00 2019-11-01T00:00 2020-10-31T23:59"),
    ],
)
def test_times_as_people_type_them(cells, expected):
    value = entry.read_point(cells, ANCHOR, is_dated=True)
    assert " ".join(map(format_minutes, (value.mode, value.lower, value.upper))) == expected


@pytest.mark.parametrize(
    ("cells", "is_dated", "cause", "cell"),
    [
        (("3/4/2020", "", ""), True, "is not a time such as", 0),
        (("2021-02-29", "", ""), True, "impossible", 0),
        (("2020-03-14", "", "25:00"), True, "24-hour clock", 2),
        (("2020-03-14", "soon", ""), True, "is not a time", 1),
        (("", "1h", ""), True, "is not a time", 0),
        (("+900y", "", ""), True, "longer than", 0),
        (("2020-03-14", "", ""), False, "has no date", 0),
        (("day 2", "", ""), True, "has dates", 0),
    ],
)
def test_a_bad_entry_names_its_cell_and_cause(cells, is_dated, cause, cell):
    with pytest.raises(entry.EntryError, match=cause) as raised:
        entry.read_point(cells, ANCHOR, is_dated)
    assert raised.value.cell == cell


def test_durations():
    assert entry.duration_cells(entry.read_duration(("1.5 years", "", ""))) == ("1y 6mo", "9mo", "2y 3mo")
    assert entry.duration_cells(entry.read_duration(("2h30m", "1 min", "1w"))) == ("2h 30m", "1m", "7d")


@pytest.mark.parametrize(
    ("typed", "read"),
    [("6M", "6mo"), ("6 M", "6mo"), ("1Y 6M", "1y 6mo"), ("6M 2D", "6mo 2d"), ("2H 30M", "2h 30m"), ("30MIN", "30m")],
)
def test_a_capital_m_is_months_unless_it_follows_a_smaller_unit(typed, read):
    assert entry.period_text(entry.read_period(typed)) == read


@pytest.mark.parametrize("typed", ["1y 6m", "6m 2d"])
def test_an_m_that_may_be_months_is_asked_about(typed):
    with pytest.raises(entry.EntryError, match="Write 6mo or 6min"):
        entry.read_period(typed)


SIDES = st.integers(-DAY, 3 * DAY) | st.integers(0, 60 * YEAR)


@given(st.integers(-60 * YEAR, 150 * YEAR), SIDES, SIDES, st.booleans())
def test_a_saved_time_reads_back_from_its_form(mode, left, right, is_dated):
    value = Bounded(mode, mode - left, mode + right)
    assert entry.read_point(entry.point_cells(value, is_dated), None, is_dated) == value


@given(st.integers(0, 100), st.integers(0, 11), st.integers(0, 40 * YEAR))
def test_a_saved_duration_reads_back_from_its_form(years, months, minutes):
    assert entry.read_period(entry.period_text(Period(years, months, minutes))) == Period(years, months, minutes)


@given(st.lists(st.sampled_from([*"0129+-:=. dhy", "2020", "-03", "mo", "day ", "09:30"]), max_size=7).map("".join))
def test_whatever_is_typed_is_read_or_refused(text):
    with suppress(entry.EntryError):
        assert entry.read_point((text, "", ""), ANCHOR, is_dated=True).is_ordered
