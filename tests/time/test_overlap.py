import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.integrate import quad
from scipy.special import ndtr

from clintime.time.bounded import Bounded
from clintime.time.overlap import intersection, intersection_over_union, overlap, windowed_dice
from clintime.time.two_piece import TwoPieceNormal

MEASURES = (intersection, intersection_over_union, windowed_dice)
sizes = st.one_of(st.integers(0, 3), st.integers(0, 3000), st.integers(0, 5 * 10**7))
triples = st.builds(lambda mode, left, right: Bounded(mode, mode - left, mode + right), sizes, sizes, sizes)


def curve(value):
    return TwoPieceNormal.of(value.mode, value.lower, value.upper)


def scores(first, second):
    return [float(measure(curve(first), curve(second))) for measure in MEASURES]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ((0, -1, 1), (1, 0, 2), (0.617075, 0.446210, 0.698239)),
        ((0, -1, 1), (0, -2, 2), (0.677325, 0.512088, 0.771841)),
        ((0, -60, 180), (120, 0, 150), (0.728663, 0.573147, 0.821600)),
        ((0, 0, 100), (50, 0, 100), (0.791014, 0.654278, 0.926275)),
    ],
)
def test_known_values(first, second, expected):
    assert scores(Bounded(*first), Bounded(*second)) == pytest.approx(expected, abs=1e-6)
    f, g = TwoPieceNormal.of(*first), TwoPieceNormal.of(*second)
    assert [overlap(f, g, "standard"), overlap(f, g, "published")] == pytest.approx(expected[1:], abs=1e-6)


def density(value, t):
    sigma = value.left if t <= value.mode else value.right
    return math.exp(-(((t - value.mode) / sigma) ** 2) / 2) * math.sqrt(2 / math.pi) / value.width


@pytest.mark.parametrize("seed", range(25))
def test_the_closed_form_equals_quadrature(seed):
    generator = np.random.default_rng(seed)
    modes = 60_000_000 + generator.integers(0, 500, 2)
    f, g = pair = [
        Bounded(m, m - int(10 ** generator.uniform(1, 4)), m + int(10 ** generator.uniform(1, 4))) for m in modes
    ]
    knots = sorted({one.mode + k * side for one in pair for k in range(9) for side in (-one.left, one.right)})
    window = [knot for knot in knots if min(f.lower, g.lower) <= knot <= max(f.upper, g.upper)]

    def integral(combine, cuts):
        return sum(quad(lambda t: combine((density(f, t), density(g, t))), a, b)[0] for a, b in pairwise(cuts))

    shared = integral(min, knots)
    expected = shared, shared / integral(max, knots), 2 * integral(min, window) / integral(sum, window)
    assert scores(f, g) == pytest.approx(expected, abs=1e-5)


@given(triples, triples)
def test_symmetric_and_between_zero_and_one(first, second):
    forward = scores(first, second)
    assert forward == pytest.approx(scores(second, first), abs=1e-6)
    assert all(0 <= score <= 1 + 1e-9 for score in forward)


@given(triples, triples, st.integers(-4 * 10**8, 2 * 10**8))
def test_moving_both_along_the_calendar_changes_nothing(first, second, shift):
    assert scores(first.shifted(shift), second.shifted(shift)) == pytest.approx(scores(first, second), abs=1e-9)


@given(triples)
def test_a_distribution_overlaps_itself_entirely(value):
    assert scores(value, value) == pytest.approx([1, 1, 1])


@given(st.lists(st.tuples(triples, triples), min_size=1, max_size=4))
def test_vectorised_equals_scalar(pairs):
    f, g = (TwoPieceNormal.stack(side) for side in zip(*pairs, strict=True))
    together = np.transpose([measure(f, g) for measure in MEASURES])
    assert together == pytest.approx(np.array([scores(*pair) for pair in pairs]))


def test_one_distribution_broadcasts_against_many():
    many = TwoPieceNormal.of([0, 1], [-1, 0], [1, 2])
    assert intersection(TwoPieceNormal.of(0, -1, 1), many) == pytest.approx([1, 0.617075], abs=1e-6)


@pytest.mark.parametrize(
    ("first", "second"),
    [((0, 0, 0), (1, 1, 1)), ((0, 0, 0), (0, -9, 9)), ((0, -9, 0), (0, 0, 9)), ((0, 0, 0), (10**8, 0, 10**8))],
)
def test_zero_deviations_can_leave_nothing_shared(first, second):
    assert scores(Bounded(*first), Bounded(*second)) == pytest.approx([0, 0, 0], abs=1e-5)


def test_a_minute_apart_on_the_calendar_loses_no_precision():
    value = Bounded(0, -1, 1).shifted(105_000_000)
    assert scores(value, value.shifted(1))[0] == pytest.approx(2 * ndtr(-0.5), abs=1e-12)
