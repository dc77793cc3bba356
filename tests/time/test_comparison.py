from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from clintime.time.bounded import Bounded
from clintime.time.comparison import either_within, link_type, mode_within, same_order


@pytest.mark.parametrize(("mode", "inside"), [(-1, False), (0, True), (10, True), (11, False)])
def test_bounds_include_their_ends(mode, inside):
    assert mode_within(Bounded(mode, mode, mode), Bounded(5, 0, 10)) is inside


def test_wide_bounds_help_only_between_annotators():
    wide, narrow = Bounded(500, 0, 1000), Bounded(5, 0, 10)
    assert not mode_within(wide, narrow)
    assert either_within(wide, narrow)
    assert either_within(narrow, wide)
    assert not either_within(narrow, narrow.shifted(6))


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [([], [], (0, 0)), ([1], [9], (0, 0)), ([1, 2, 3], [3, 2, 1], (0, 3)), ([1, 1, 2], [5, 6, 7], (2, 3))],
)
def test_a_tie_is_an_order_of_its_own_and_self_pairs_do_not_count(first, second, expected):
    assert same_order(first, second) == expected


@given(st.lists(st.tuples(st.integers(-3, 3), st.integers(-3, 3)), max_size=12))
def test_order_agreement_equals_counting_pairs(events):
    alike = [(a < c, a == c) == (b < d, b == d) for (a, b), (c, d) in combinations(events, 2)]
    assert same_order([a for a, _ in events], [b for _, b in events]) == (sum(alike), len(alike))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ((0, 5), "BEFORE"),
        ((0, 15), "BEFORE"),
        ((0, 30), "BEFORE"),
        ((10, 20), "OVERLAP"),
        ((12, 15), "OVERLAP"),
        ((10, 21), "AFTER"),
        ((25, 30), "AFTER"),
    ],
)
def test_equation_9(source, expected):
    assert link_type(source, (10, 20)) == expected
