from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, to_minutes
from clintime.time.timing import BoundedPeriod, Period, TimeLabel, Timing

START, LENGTH, END = Bounded(100, 90, 120), Bounded(50, 40, 80), Bounded(300, 250, 310)
DURATION = BoundedPeriod.of(LENGTH)


def triples(low, high):
    return st.lists(st.integers(low, high), min_size=3, max_size=3).map(sorted).map(lambda v: Bounded(v[1], v[0], v[2]))


@pytest.mark.parametrize(
    ("label", "inferred", "timing"),
    [
        (TimeLabel(START, DURATION), "end", Timing(START, LENGTH, Bounded(150, 130, 200))),
        (TimeLabel(None, DURATION, END), "start", Timing(Bounded(250, 170, 270), LENGTH, END)),
        (TimeLabel(START, None, END), "duration", Timing(START, Bounded(200, 130, 220), END)),
        (TimeLabel(START, DURATION, END), "end", Timing(START, LENGTH, Bounded(150, 130, 200))),
    ],
)
def test_two_components_give_the_third(label, inferred, timing):
    assert label.is_usable
    assert (label.inferred, label.timing()) == (inferred, timing)


def test_an_inferred_duration_is_at_least_a_minute():
    assert TimeLabel(START, None, START).timing().duration == Bounded(1, 1, 30)


def test_a_month_measures_31_days_but_is_added_on_the_calendar():
    period = Period(years=1, months=1, minutes=DAY)
    assert period.length == (365 + 31 + 1) * DAY
    assert period.move(to_minutes(date(2018, 1, 31)), 1) == to_minutes(date(2019, 3, 1))
    assert period.move(to_minutes(date(2019, 3, 31)), -1) == to_minutes(date(2018, 2, 27))


@pytest.mark.parametrize("label", [TimeLabel(), TimeLabel(START), TimeLabel(duration=DURATION), TimeLabel(end=END)])
def test_one_component_is_not_enough(label):
    assert not label.is_complete
    assert not label.is_usable
    with pytest.raises(ValueError, match="two of start, duration and end"):
        label.timing()


@pytest.mark.parametrize(
    ("label", "fault"),
    [
        (TimeLabel(END, None, START), "end before start"),
        (TimeLabel(Bounded(80, 90, 120), DURATION), "mode outside its bounds"),
        (TimeLabel(START, BoundedPeriod.of(Bounded(9, 1, 5))), "mode outside its bounds"),
        (TimeLabel(START, None, Bounded(400, 250, 310)), "mode outside its bounds"),
        (TimeLabel(START, None, START), None),
    ],
)
def test_faults(label, fault):
    assert (label.fault, label.is_usable) == (fault, fault is None)


@given(triples(-(10**7), 10**7), triples(1, 10**6))
def test_inferring_back_keeps_modes_and_can_only_widen(start, length):
    end = TimeLabel(start, BoundedPeriod.of(length)).timing().end
    again = TimeLabel(None, BoundedPeriod.of(length), end).timing().start
    duration = TimeLabel(start, None, end).timing().duration
    for wide, given_value in ((again, start), (duration, length)):
        assert wide.lower <= given_value.lower <= wide.mode == given_value.mode <= given_value.upper <= wide.upper


def test_a_shift_leaves_the_duration_alone():
    moved = Timing(START, LENGTH, END).shifted(-100)
    assert (moved["start"], moved["duration"], moved["end"]) == (Bounded(0, -10, 20), LENGTH, Bounded(200, 150, 210))
