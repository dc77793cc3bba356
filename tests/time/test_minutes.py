from datetime import date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.time.minutes import DAY, add_months, format_minutes, midnight, to_datetime, to_minutes

points = st.integers(-400_000_000, 200_000_000)


def test_the_epoch_is_zero_and_earlier_times_are_negative():
    assert to_minutes(date(1900, 1, 1)) == 0
    assert to_minutes(datetime(1899, 12, 31, 23, 59)) == -1
    assert format_minutes(to_minutes(datetime(1197, 3, 4, 5, 6)), " ") == "1197-03-04 05:06"


def test_figure_2_is_exact_for_an_origin_of_one_minute_past_one():
    point = to_minutes(datetime(1991, 3, 12, 9, 43))
    assert point - to_minutes(date(1990, 1, 1)) == 626_983
    assert point - to_minutes(datetime(1990, 1, 1, 1, 1)) == 626_922


def test_seconds_round_down_on_both_sides_of_the_epoch():
    assert to_minutes(datetime(1900, 1, 1, 0, 0, 59)) == 0
    assert to_minutes(datetime(1899, 12, 31, 23, 59, 1)) == -1


@pytest.mark.parametrize(
    ("start", "months", "expected"),
    [
        ("2019-01-31T08:30", 1, "2019-02-28T08:30"),
        ("2020-01-31T08:30", 1, "2020-02-29T08:30"),
        ("1900-01-31T00:00", 1, "1900-02-28T00:00"),
        ("2020-02-29T23:59", 12, "2021-02-28T23:59"),
        ("2020-03-31T00:00", -1, "2020-02-29T00:00"),
        ("1900-01-31T06:00", -2, "1899-11-30T06:00"),
        ("2019-12-15T00:00", 0, "2019-12-15T00:00"),
    ],
)
def test_months_follow_the_calendar_and_clamp_the_day(start, months, expected):
    assert format_minutes(add_months(to_minutes(datetime.fromisoformat(start)), months)) == expected


@given(points)
def test_minutes_and_datetimes_map_one_to_one(point):
    assert to_minutes(to_datetime(point)) == point


@given(points)
def test_midnight_begins_the_same_day(point):
    assert midnight(point) == to_minutes(to_datetime(point).date())


@given(points, st.integers(-600, 600))
def test_adding_months_and_taking_them_off_loses_at_most_three_whole_days(point, months):
    assert point - add_months(add_months(point, months), -months) in (0, DAY, 2 * DAY, 3 * DAY)
