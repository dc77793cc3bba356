from dataclasses import replace

import pytest

from clintime.corpora.t2s2 import read_t2s2
from clintime.dates.find import Rules, predict_all
from clintime.dates.params import DatesParams
from clintime.document.note import Event, Link, Note
from clintime.evaluation.measures.starts import concordance, is_right
from clintime.evaluation.transfer import place_gold_spans, score_transfer
from clintime.problems import Repairs
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, HOUR
from clintime.timelines.baselines.constant import Constant
from clintime.timelines.baselines.nearest_date import NearestDate
from clintime.timelines.placer import Placer

SPREAD, DURATION = Bounded(0, -HOUR, HOUR), Bounded(30, 1, 60)


def scored(model, gold):
    placer, by_id = Placer(model, None, model.name), {note.id: note for note in gold}
    dated = predict_all(gold, DatesParams(), Rules())
    return score_transfer(lambda note: place_gold_spans(placer, note, by_id[note.id]), dated, gold)["dev"]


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


@pytest.mark.parametrize("opening", ["Admitted: 2020-03-02\n\n", "", "Seen.\r\n" * 40])
def test_starts_count_from_admission_whether_or_not_the_note_is_dated(opening):
    gold = [report(f"{opening}She had a cough. On hospital day 6 she had a fever.", cough=0, fever=5)]
    scores = scored(NearestDate(0, SPREAD, {"ANY": DURATION}), gold)
    assert (scores["right_starts"], scores["coverage"], scores["concordance"]) == (1, 1, 1)
    assert scored(Constant(SPREAD, DURATION), gold)["coverage"] == 0.5


def test_the_model_sees_no_label_and_is_scored_on_the_links():
    links = (Link("cough", "fever", "CONTAINS"), Link("cough", "fever", "BEFORE"))
    gold = [replace(report("A cough, then fever.", cough=0, fever=1), links=links)]

    class Watched(Constant):
        def predict(self, note, document):
            for seen in (note, document.note):
                assert (seen.links, [event.start for event in seen.events]) == ((), [None, None])
            return super().predict(note, document)

    assert scored(Watched(SPREAD, DURATION), gold)["tlinks"] == 0.5


def test_the_baselines_on_t2s2_are_the_known_ones(mirror):
    gold = read_t2s2(mirror / "t2s2", Repairs())
    scores = scored(Constant(SPREAD, DURATION), gold)
    assert (scores["events"], round(scores["right_starts"], 2)) == (902, 0.41)
    assert (scores["concordance"], round(scores["text_order_concordance"], 2)) == (0.5, 0.94)
