import numpy as np
import pytest

import clintime
from clintime.document.note import Event, Note
from clintime.queries.difference import Difference
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, YEAR


def diary(generator, count):
    """Whole days, so that many pairs are equally likely."""
    return [
        Bounded(day, day - DAY // 2, day + DAY // 2) for day in (generator.integers(count, size=count) * DAY).tolist()
    ]


def mixed(generator, count):
    """Certain, one-sided and very vague times together."""
    modes = generator.integers(-30 * DAY, 30 * DAY, count).tolist()
    widths = (10 ** generator.uniform(0, 6, (count, 2)) * (generator.random((count, 2)) < 0.8)).astype(int).tolist()
    return [Bounded(mode, mode - left, mode + right) for mode, (left, right) in zip(modes, widths, strict=True)]


def vague(generator, count):
    """Times that all overlap, so that no pair stands out."""
    rows = np.column_stack([generator.integers(YEAR, size=count), generator.integers(YEAR, 2 * YEAR, (count, 2))])
    return [Bounded(mode, mode - left, mode + right) for mode, left, right in rows.tolist()]


def identical(generator, count):
    return [Bounded(0, -60, 600)] * count


def note_of(times, generator):
    kinds = generator.choice(["PROBLEM", "TEST"], len(times)).tolist()
    events = (Event(f"E{at}", (at, at + 1), "x", kinds[at], start=time) for at, time in enumerate(times))
    return Note("n", "text", events=tuple(events))


@pytest.mark.parametrize("shape", [diary, mixed, vague, identical])
@pytest.mark.parametrize("seed", range(12))
def test_a_notes_answer_is_the_first_of_its_likeliest_pairs(shape, seed):
    generator = np.random.default_rng(seed)
    ask = clintime.query(note_of(shape(generator, int(generator.integers(20, 70))), generator))
    question = ask.before if seed % 2 else ask.after
    sides = [("*", "*"), ("PROBLEM", "TEST"), ("PROBLEM", "*")][seed % 3]
    answers = question(*sides, within=[None, "0m", "1h", "48h", "1y"][seed % 5])
    assert list(answers) == [max(answers.every(), key=lambda answer: answer.probability)]


def test_every_pair_has_the_answer_that_it_has_alone():
    generator = np.random.default_rng(0)
    ask = clintime.query(note_of([*mixed(generator, 3), *identical(generator, 2)], generator))
    pairs = [(f"E{one}", f"E{two}") for one in range(5) for two in range(5) if one != two]
    assert list(ask.after("*", "*", within="9d").every()) == [ask.after(*pair, within="9d").best() for pair in pairs]
    for together, pair in zip(ask.gap("*", "*").every(), pairs, strict=True):
        assert together.gap.median == pytest.approx(ask.gap(*pair).best().gap.median, abs=1)


@pytest.mark.parametrize("shape", [diary, mixed, vague, identical])
@pytest.mark.parametrize("within", [None, "48h"])
def test_the_work_for_a_note_grows_about_as_its_events_do(shape, within, monkeypatch):
    sizes, cdf = [], Difference.cdf
    monkeypatch.setattr(Difference, "cdf", lambda self, at: sizes.append(self.between_modes.size) or cdf(self, at))
    for count in (200, 1600):
        generator = np.random.default_rng(0)
        sizes.clear()
        clintime.query(note_of(shape(generator, count), generator)).before("*", "*", within=within).best()
        assert sum(sizes) < 50 * count
