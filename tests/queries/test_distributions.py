"""Every kind of answer against seeded Monte Carlo, with a sampler that shares no code with the queries."""

from datetime import timedelta

import numpy as np
import pytest
from scipy.stats import norm

import clintime
from clintime.document.note import Event, Note
from clintime.time.bounded import Bounded

DRAWS = 100_000
ERROR = 4.5 * 0.5 / np.sqrt(DRAWS)
CASES = [
    ((0, -600, 600), (300, -300, 900)),
    ((0, -60, 3000), (1000, -2000, 1100)),
    ((0, 0, 900), (400, 0, 400)),
    ((500, 500, 500), (600, 100, 2000)),
    ((500, 500, 500), (500, 500, 500)),
    ((0, 0, 0), (720, 720, 720)),
    ((-2_600_000, -10_000_000, -200_000), (700, 690, 715)),
    ((0, -40, 5000), (0, -5000, 40)),
]


def quantiles(triple, shares, deviations=1.0):
    mode, lower, upper = triple
    left, right = (mode - lower) / deviations, (upper - mode) / deviations
    if not left + right:
        return np.full_like(shares, mode)
    split = left / (left + right)
    goes_left = shares < split
    tail = np.where(goes_left, shares, 1 - shares) / np.where(goes_left, split, 1 - split)
    return mode + np.where(goes_left, left, -right) * norm.ppf(tail / 2)


@pytest.fixture(scope="module")
def shares():
    return np.random.default_rng(0).random((2, DRAWS))


def minutes(count):
    return timedelta(minutes=count)


def two_events(first, second, **options):
    events = (Event("E0", (0, 1), "a", start=Bounded(*first)), Event("E1", (2, 3), "b", start=Bounded(*second)))
    return clintime.query(Note("n", "a b", events=events), **options)


@pytest.mark.parametrize(("first", "second", "coverage"), [*((*case, None) for case in CASES), (*CASES[1], 0.9)])
def test_order_and_gap(first, second, coverage, shares):
    deviations = norm.ppf(0.95) if coverage else 1.0
    gaps = quantiles(second, shares[1], deviations) - quantiles(first, shares[0], deviations)
    ask = two_events(first, second, coverage=coverage)
    for answers, happened in [
        (ask.before("a", "b"), gaps > 0),
        (ask.after("a", "b"), gaps < 0),
        (ask.after("b", "a", within="12h"), (gaps > 0) & (gaps <= 720)),
        (ask.before("b", "a", within="1d"), (gaps < 0) & (gaps >= -1440)),
        (ask.gap("a", "b"), gaps > 0),
    ]:
        assert answers.best().probability == pytest.approx(happened.mean(), abs=ERROR)
    gap = ask.gap("a", "b").best().gap
    assert gap.between_modes == second[0] - first[0]
    for value, share in [(gap.lower, 0.05), (gap.median, 0.5), (gap.upper, 0.95)]:
        assert (gaps < value - 1).mean() - ERROR <= share <= (gaps <= value + 1).mean() + ERROR


@pytest.mark.parametrize(("start", "end"), CASES)
def test_started_ended_and_ongoing(start, end, shares):
    """An early start goes with an early end, and no draw ends before it starts."""
    starts = quantiles(start, shares[0])
    ends = np.maximum(quantiles(end, shares[0]), starts)
    event = Event("E0", (0, 1), "a", start=Bounded(*start), end=Bounded(*end))
    ask = clintime.query(Note("n", "a", events=(event,)))
    for at in (-3_000_000, -500, 0, 500, 720, 2500):
        time, since = minutes(at), minutes(at - 400)
        for answers, happened in [
            (ask.started("a", time), starts <= at),
            (ask.ended("a", time), ends <= at),
            (ask.ongoing("a", time), (starts <= at) & (at <= ends)),
            (ask.started("a", time, since=since), (at - 400 <= starts) & (starts <= at)),
            (ask.ended("a", time, since=since), (at - 400 <= ends) & (ends <= at)),
            (ask.ongoing("a", time, since=since), (starts <= at) & (at - 400 <= ends)),
        ]:
            assert answers.best().probability == pytest.approx(happened.mean(), abs=ERROR)


def test_two_normals_give_the_textbook_value():
    chance = two_events((0, -300, 300), (500, 100, 900)).before("a", "b").best().probability
    assert chance == pytest.approx(norm.cdf(500 / np.hypot(300, 400)), abs=1e-6)


@pytest.mark.parametrize(("coverage", "inside"), [(None, 0.6827), (0.9, 0.9)])
def test_coverage_is_the_mass_between_the_bounds(coverage, inside):
    ask = two_events((0, -100, 900), (0, 0, 0), coverage=coverage)
    assert ask.started("a", "900m", since="-100m").best().probability == pytest.approx(inside, abs=1e-4)
