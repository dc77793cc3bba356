import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.time.amount import Amount
from clintime.time.minutes import format_minutes
from clintime.time.moment import Moment, Precision

values = st.builds(lambda time, size: time.isoformat()[:size], st.datetimes(), st.sampled_from(Precision))


@given(values)
def test_a_value_survives_parsing(value):
    assert Moment.parse(value).value == value


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("2019-3-4", "2019-03-04"),
        ("2019-03-04t7", "2019-03-04T07:00"),
        ("2019-03-04 07:05:59", "2019-03-04T07:05"),
        ("2019-12-31T24:00", "2020-01-01T00:00"),
    ],
)
def test_untidy_values_are_read(written, value):
    assert Moment.parse(written).value == value


@pytest.mark.parametrize(
    "value",
    [
        None,
        "",
        "0000",
        "2019-00",
        "2019-02-29",
        "15-01-2016",
        "2019-03-04T24:01",
        "2019-03-04T10:60",
        "9999-12-31T24:00",
    ],
)
def test_malformed_and_impossible_values_are_none(value):
    assert Moment.parse(value) is None


@pytest.mark.parametrize(
    ("value", "first", "last"),
    [
        ("2020", "2020-01-01T00:00", "2020-12-31T23:59"),
        ("2020-02", "2020-02-01T00:00", "2020-02-29T23:59"),
        ("1850-06-02", "1850-06-02T00:00", "1850-06-02T23:59"),
        ("2020-02-03T04:05", "2020-02-03T04:05", "2020-02-03T04:05"),
        ("9999", "9999-01-01T00:00", "9999-12-31T23:59"),
    ],
)
def test_interval(value, first, last):
    assert tuple(map(format_minutes, Moment.parse(value).interval)) == (first, last)


@pytest.mark.parametrize(
    ("anchor", "sign", "offset", "expected"),
    [
        ("2020-03-01", -1, "P1D", "2020-02-29"),
        ("2020-03-31", -1, "P1M", "2020-02"),
        ("2020-03-10", -1, "P2Y", "2018"),
        ("2020-03", 1, "P3D", "2020-03"),
        ("2020-03-10T22:00", 1, "PT6H", "2020-03-11T04:00"),
        ("2020-03-10T22:00", 1, "P1D", "2020-03-11"),
        ("2020-03-10", 1, "PT48H", "2020-03-12"),
        ("2020-03-10", 1, "P2.5D", "2020-03-12"),
        ("2020-03-10", -1, "P2.5D", "2020-03-08"),
        ("2020-03-10T23:00", 1, "P2.5D", "2020-03-12"),
    ],
)
def test_a_shift_is_no_more_precise_than_its_anchor_or_offset(anchor, sign, offset, expected):
    assert Moment.parse(anchor).shifted(Amount.parse(offset).times(sign)).value == expected


@pytest.mark.parametrize(
    ("first", "second", "order"),
    [("2019", "2019-12-31", 0), ("2019-03", "2019-04-01", -1), ("2019-03-04T08:00", "2019-03-04T20:00", 0)],
)
def test_order_is_by_the_coarser_precision_and_never_by_the_clock(first, second, order):
    first, second = Moment.parse(first), Moment.parse(second)
    assert (first.order(second), second.order(first)) == (order, -order)


def test_only_a_day_takes_a_clock_time():
    assert Moment.of(2019, 3, 4).at(90).value == "2019-03-04T01:30"
    assert Moment.of(2019, 3, 4).at(90).day == Moment.of(2019, 3, 4)
    assert Moment.of(2019, 3).at(90) == Moment.of(2019, 3)


@pytest.mark.parametrize(
    ("value", "mod", "clocks"),
    [
        ("2019-03-04", "NA", ["12:00", "00:00", "23:59"]),
        ("2019-03-04", "START", ["09:00", "04:00", "12:00"]),
        ("2019-03-04T10:00", "END", ["10:00", "09:45", "10:15"]),
    ],
)
def test_bounds_within_a_day(value, mod, clocks):
    bounds = Moment.parse(value).bounded(mod)
    assert [format_minutes(point)[11:] for point in (bounds.mode, bounds.lower, bounds.upper)] == clocks


@given(values.filter(lambda value: "T" not in value), st.sampled_from(["NA", "APPROX", "START", "MIDDLE", "END"]))
def test_bounds_are_ordered_and_inside_the_interval(value, mod):
    moment = Moment.parse(value)
    bounds, (first, last) = moment.bounded(mod), moment.interval
    assert first <= bounds.lower <= bounds.mode <= bounds.upper <= last
