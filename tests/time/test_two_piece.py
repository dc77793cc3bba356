from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.integrate import quad

from clintime.time.bounded import Bounded
from clintime.time.two_piece import TwoPieceNormal, ongoing

TRIPLES = [(0, -1, 1), (10, 8, 40), (-5, -300, -4), (60_000_000, 59_999_280, 60_002_160)]


@pytest.mark.parametrize("triple", TRIPLES)
def test_the_density_integrates_to_the_cdf_and_to_one(triple):
    f = TwoPieceNormal.of(*triple)
    grid = np.concatenate([f.mode - f.left * np.array([10, 2, 0.5, 0]), f.mode + f.right * np.array([0.5, 2, 10])])
    mass = np.cumsum([quad(f.pdf, a, b)[0] for a, b in pairwise(grid)])
    assert mass == pytest.approx(f.cdf(grid[1:]), abs=1e-8)
    assert mass[-1] == pytest.approx(1)
    assert f.cdf(triple[2]) - f.cdf(triple[1]) == pytest.approx(0.682689, abs=1e-6)


def test_equal_deviations_give_the_normal():
    t, f = np.linspace(-9, 15, 25), TwoPieceNormal.of(3, 1, 5)
    assert f.pdf(t) == pytest.approx(stats.norm(3, 2).pdf(t))
    assert f.cdf(t) == pytest.approx(stats.norm(3, 2).cdf(t))


@given(st.integers(-(10**8), 10**8), st.integers(1, 10**7), st.integers(1, 10**7), st.floats(1e-6, 1 - 1e-6))
def test_the_quantile_inverts_the_cdf(mode, left, right, probability):
    f = TwoPieceNormal.of(mode, mode - left, mode + right)
    assert f.cdf(f.quantile(probability)) == pytest.approx(probability, abs=1e-7)


def test_quantiles_at_and_beyond_the_ends():
    f = TwoPieceNormal.of(0, -1, 3)
    assert f.quantile([0, 0.25, 1]).tolist() == [-np.inf, 0, np.inf]
    with pytest.raises(ValueError, match="between 0 and 1"):
        f.quantile([0.5, 1.01])


def test_samples_follow_the_cdf_and_the_seed():
    f = TwoPieceNormal.stack(Bounded(*triple) for triple in TRIPLES)
    draws = f.sample(5000, np.random.default_rng(1))
    assert draws.shape == (5000, len(TRIPLES))
    assert np.array_equal(draws, f.sample(5000, np.random.default_rng(1)))
    assert max(stats.kstest(column, "uniform").statistic for column in f.cdf(draws).T) < 0.025


def test_one_zero_deviation_gives_a_half_normal():
    t, f = np.array([-1, 1, 50, 100, 300]), TwoPieceNormal.of(0, 0, 100)
    assert f.cdf(t) == pytest.approx(stats.halfnorm(0, 100).cdf(t), abs=1e-7)
    assert f.pdf(t) == pytest.approx(stats.halfnorm(0, 100).pdf(t))


def test_two_zero_deviations_give_a_point_mass():
    f = TwoPieceNormal.of(7, 7, 7)
    assert f.cdf([6.99, 7.01]).tolist() == [0, 1]
    assert f.quantile([0.01, 0.99]) == pytest.approx(7, abs=1e-4)
    assert f.sample(10, np.random.default_rng(0)) == pytest.approx(7, abs=1e-4)


def test_an_empty_stack_has_no_values():
    assert TwoPieceNormal.stack([]).cdf(0).shape == (0,)


def test_the_chance_of_being_under_way_is_never_negative():
    start, end = TwoPieceNormal.of(0, -1, 1), TwoPieceNormal.of(100, 0, 101)
    assert start.cdf(-50) < end.cdf(-50)
    assert ongoing(start, end, [-50, 10, 500]) == pytest.approx([0, 1 - end.cdf(10), 0])
