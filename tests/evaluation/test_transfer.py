from dataclasses import replace

import pytest

from clintime.corpora.t2s2 import read_t2s2
from clintime.dates.find import Rules, predict_all
from clintime.dates.params import DatesParams
from clintime.document.note import Event, Link, Note
from clintime.evaluation.measures.starts import concordance, is_right
from clintime.evaluation.transfer import score_transfer, with_gold_spans
from clintime.problems import Repairs
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR
from clintime.timelines.baselines.constant import Constant
from clintime.timelines.baselines.nearest_date import NearestDate

SPREAD, DURATION = Bounded(0, -HOUR, HOUR), Bounded(30, 1, 60)


def inputs(gold):
    return list(map(with_gold_spans, predict_all(gold, DatesParams(), Rules()), gold))


def report(text, **days):
    events = tuple(
        Event(word, (text.index(word), text.index(word) + len(word)), word, start=Bounded(*[day * DAY] * 3))
        for word, day in days.items()
    )
    return Note("n", text, events=events, meta={"split": "dev"})


@pytest.mark.parametrize(
    ("predicted", "gold", "right"),
    [(DAY, 0, True), (DAY + 1, 0, False), (-30 * DAY, -40 * DAY, True), (-29 * DAY, -40 * DAY, False)],
)
def test_a_start_is_right_within_a_day_or_a_quarter(predicted, gold, right):
    assert is_right(predicted, gold) is right


def test_concordance_skips_gold_ties_and_halves_predicted_ones():
    assert concordance([0, 5, 5], [0, 0, 9]) == 0.75
    assert concordance([2, 1], [0, 9]) == 0
    assert concordance([1, 2], [3, 3]) is None


@pytest.mark.parametrize("opening", ["Admitted: 2020-03-02\n\n", ""])
def test_starts_count_from_admission_whether_or_not_the_note_is_dated(opening):
    gold = [report(f"{opening}She had a cough. On hospital day 6 she had a fever.", cough=0, fever=5)]
    scores = score_transfer(NearestDate(0, SPREAD, {"ANY": DURATION}).predict, inputs(gold), gold)
    assert (scores["dev"]["right_starts"], scores["dev"]["coverage"], scores["dev"]["concordance"]) == (1, 1, 1)
    assert score_transfer(Constant(SPREAD, DURATION).predict, inputs(gold), gold)["dev"]["coverage"] == 0.5


def test_the_model_sees_no_label_and_is_scored_on_the_links():
    links = (Link("cough", "fever", "CONTAINS"), Link("cough", "fever", "BEFORE"))
    gold = [replace(report("A cough, then fever.", cough=0, fever=1), links=links)]
    (given,) = inputs(gold)
    assert (given.links, [event.start for event in given.events]) == ((), [None, None])
    assert score_transfer(Constant(SPREAD, DURATION).predict, [given], gold)["dev"]["tlinks"] == 0.5


def test_the_baselines_on_t2s2_are_the_known_ones(mirror):
    gold = read_t2s2(mirror / "t2s2", Repairs())
    unread = [replace(note, events=tuple(event.timed(None) for event in note.events)) for note in gold]
    scores = score_transfer(Constant(SPREAD, DURATION).predict, unread, gold)["dev"]
    assert (scores["events"], round(scores["right_starts"], 2)) == (902, 0.41)
    assert (scores["concordance"], round(scores["text_order_concordance"], 2)) == (0.5, 0.94)
