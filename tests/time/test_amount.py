from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.time.amount import Amount, Unit
from clintime.time.minutes import format_minutes, to_minutes


@pytest.mark.parametrize(
    ("value", "number", "unit", "minutes"),
    [
        ("P3D", 3, Unit.DAY, 4320),
        ("PT5M", 5, Unit.MINUTE, 5),
        ("P5M", 5, Unit.MONTH, 219_000),
        ("PT0.5H", 0.5, Unit.HOUR, 30),
        ("P.5W", 0.5, Unit.WEEK, 5040),
        ("P12H", 12, Unit.HOUR, 720),
        ("P120S", 120, Unit.SECOND, 2),
        (" p1y ", 1, Unit.YEAR, 525_600),
    ],
)
def test_parsing(value, number, unit, minutes):
    assert Amount.parse(value) == Amount(number, unit)
    assert Amount.parse(value).minutes == minutes


@pytest.mark.parametrize("value", [None, "", "P", "3D", "PT", "PT3D", "PXD", "P-1D", "RP1D", "P1.D"])
def test_anything_outside_the_one_unit_grammar_is_none(value):
    assert Amount.parse(value) is None


@pytest.mark.parametrize(("number", "iso"), [(0, "P0D"), (100, "P100D"), (-2.5, "P2.5D"), (1 / 3, "P0.33D")])
def test_iso_has_no_sign_and_no_spare_zeros(number, iso):
    assert Amount(number, Unit.DAY).iso == iso


@given(st.integers(0, 100_000), st.sampled_from(Unit))
def test_iso_round_trip(hundredths, unit):
    amount = Amount(hundredths / 100, unit)
    assert Amount.parse(amount.iso) == amount


def test_clock_units_are_those_below_a_day():
    assert {unit for unit in Unit if Amount(48, unit).is_clock} == {Unit.SECOND, Unit.MINUTE, Unit.HOUR}


@pytest.mark.parametrize(
    ("value", "sign", "expected"),
    [
        ("P1M", 1, "2020-02-29T10:00"),
        ("P1.5M", 1, "2020-03-15T10:00"),
        ("P1.5M", -1, "2019-12-16T10:00"),
        ("P0.5Y", 1, "2020-07-31T10:00"),
        ("P2W", -1, "2020-01-17T10:00"),
        ("PT36H", 1, "2020-02-01T22:00"),
    ],
)
def test_adding_to_a_point(value, sign, expected):
    start = to_minutes(datetime(2020, 1, 31, 10))
    assert format_minutes(Amount.parse(value).times(sign).added_to(start)) == expected


@pytest.mark.parametrize(
    ("value", "total"), [("PT1H45M", "PT105M"), ("P2Y3M", "P27M"), ("P3W2D", "P23D"), ("P1DT6H", "PT30H")]
)
def test_several_units_are_summed_in_the_smallest(value, total):
    assert Amount.parse(value).iso == total
