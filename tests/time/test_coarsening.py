from datetime import datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from clintime.time.bounded import Bounded
from clintime.time.coarsening import TEST_GOLD_UNITS, coarsen
from clintime.time.minutes import CENTURY, DAY, HOUR, MONTH, NOON, WEEK, YEAR, to_minutes
from clintime.time.timing import COMPONENTS, BoundedPeriod, Period, TimeLabel


def at(text):
    return to_minutes(datetime.fromisoformat(text))


def around(mode, left, right):
    return Bounded(mode, mode - left, mode + right)


sizes = st.builds(lambda number, unit: number * unit, st.integers(0, 12), st.sampled_from([1, HOUR, DAY, MONTH, YEAR]))
points = st.builds(around, st.integers(-(10**7), 7 * 10**7), sizes, sizes)
period = st.builds(Period, st.sampled_from([0, 0, 1, 9, 10]), st.sampled_from([0, 0, 1, 2, 11]), sizes)
periods = st.lists(period, min_size=3, max_size=3).map(lambda three: sorted(three, key=lambda one: one.length))
durations = periods.map(lambda three: BoundedPeriod(three[1], three[0], three[2]))
labels = st.one_of(
    st.builds(TimeLabel, start=points, duration=durations),
    st.builds(TimeLabel, duration=durations, end=points),
    st.builds(TimeLabel, start=points, end=points),
)


def test_published_worked_example():
    label = TimeLabel(around(NOON, 180, 180), BoundedPeriod.of(Bounded(15, 10, 20)))
    timing = coarsen(label, "published").timing()
    assert timing.start == around(NOON, 720, 2160)
    assert timing.duration == Bounded(15, 1, 1441)
    assert timing.end == Bounded(NOON + 15, NOON - 719, NOON + 3601)


@pytest.mark.parametrize(
    ("raw", "coarse"),
    [
        ((0, 0), (720, 2160)),
        ((0, DAY), (0, DAY)),
        ((0, DAY + 1), (0, WEEK)),
        ((10, 20), (480, 480 + DAY)),
        ((0, 2 * CENTURY), (0, CENTURY)),
    ],
)
def test_published_rescales_a_point_to_the_unit_that_holds_its_width(raw, coarse):
    assert coarsen(TimeLabel(around(0, *raw)), "published").start == around(0, *coarse)


def test_published_moves_up_a_unit_each_time():
    once = coarsen(TimeLabel(around(0, 10, 10)), "published", TEST_GOLD_UNITS)
    assert once.start == around(0, 30, 90)
    assert coarsen(once, "published").start == around(0, 360, 360 + DAY)


@pytest.mark.parametrize(
    ("lower", "upper", "first", "last"),
    [
        ("2019-03-06T09:00", "2019-03-06T23:59", "2019-03-06", "2019-03-06"),
        ("2019-03-06T09:00", "2019-03-07T00:00", "2019-03-04", "2019-03-10"),
        ("2019-03-10T09:00", "2019-03-11T09:00", "2019-03-01", "2019-03-31"),
        ("2019-03-31T09:00", "2019-04-01T09:00", "2019-01-01", "2019-12-31"),
        ("2017-12-31T09:00", "2018-01-01T09:00", "2010-01-01", "2019-12-31"),
        ("1899-12-27T09:00", "1899-12-28T09:00", "1899-12-25", "1899-12-31"),
    ],
)
def test_standard_snaps_to_the_smallest_calendar_cell(lower, upper, first, last):
    coarse = coarsen(TimeLabel(Bounded(at(lower), at(lower), at(upper))), "standard").start
    assert coarse == Bounded(at(lower), at(first), at(last) + DAY - 1)


@pytest.mark.parametrize(
    ("lower", "upper"), [("2009-06-01", "2010-06-01"), ("0001-01-01", "2010-06-01"), ("9999-01-01", "9999-12-31")]
)
def test_standard_leaves_bounds_that_no_cell_holds(lower, upper):
    label = TimeLabel(Bounded(at(upper), at(lower), at(upper)))
    assert coarsen(label, "standard") == label


@pytest.mark.parametrize(
    ("raw", "coarse"),
    [
        ((10, 20), (1, DAY)),
        ((0, DAY), (0, DAY)),
        ((DAY + 5, DAY + 9), (DAY + 1, 2 * DAY)),
        ((DAY, 2 * DAY), (1, WEEK)),
        ((YEAR, 30 * YEAR), (YEAR, 30 * YEAR)),
    ],
)
def test_standard_snaps_a_duration_to_multiples_of_a_unit(raw, coarse):
    label = TimeLabel(duration=BoundedPeriod.of(Bounded(raw[1], *raw)))
    assert coarsen(label, "standard").duration.length == Bounded(raw[1], *coarse)


@given(labels)
@example(TimeLabel(around(at("2019-02-01T12:00"), 0, 0), BoundedPeriod(*[Period(months=1)] * 3)))
@example(TimeLabel(around(at("2020-02-01T12:00"), 0, 0), BoundedPeriod(*[Period(years=1)] * 3)))
def test_standard_contains_the_raw_bounds(label):
    raw, coarse = label.timing(), coarsen(label, "standard").timing()
    for component in COMPONENTS:
        assert coarse[component].lower <= raw[component].lower
        assert coarse[component].upper >= raw[component].upper


@given(labels, st.sampled_from(["standard", "published"]))
def test_modes_and_the_inferred_component_never_change(label, convention):
    coarse = coarsen(label, convention)
    assert coarse.inferred == label.inferred
    assert [coarse.timing()[part].mode for part in COMPONENTS] == [label.timing()[part].mode for part in COMPONENTS]


@given(points)
def test_standard_is_idempotent_on_points(point):
    once = coarsen(TimeLabel(point), "standard")
    assert coarsen(once, "standard") == once
