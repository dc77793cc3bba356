from dataclasses import replace

import pytest

from clintime.notes.note import ADMISSION, DISCHARGE, Event, Link, Note, Timex
from clintime.scoring.timelines import link_accuracy, paired_timings, score_timelines
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.time.timing import BoundedPeriod, TimeLabel


def note(*starts, origin="2019-03-04T00:00", slack=10):
    labels = [TimeLabel(Bounded(at, at - slack, at + slack), BoundedPeriod.of(Bounded(30, 20, 40))) for at in starts]
    events = tuple(Event(f"E{at}", (0, 1), "x").timed(label.timing()) for at, label in enumerate(labels))
    return Note("n", "x", origin=origin, admitted="2019-03-04", events=events)


def test_notes_with_different_origins_are_compared_on_the_calendar():
    scores = score_timelines([(note(DAY + 60, DAY + 600, origin="2019-03-03T00:00"), note(60, 600))], "standard")
    assert (scores["notes"], scores["events"], scores["tlinks"]) == (1, 2, None)
    assert scores["overlap"] == pytest.approx({"start": 1, "end": 1, "duration": 1})
    assert scores["order"] == {"start": 1, "end": 1}
    assert "inclusion_either" not in scores


def test_wide_predicted_bounds_raise_only_the_either_reading():
    scores = score_timelines([(note(500, slack=DAY), note(60))], "published")
    assert (scores["inclusion"]["start"], scores["inclusion_either"]["start"]) == (0, 1)


def test_order_pools_pairs_within_notes():
    pairs = [(note(1, 2, 3), note(10, 20, 30)), (note(2, 1), note(10, 20))]
    assert score_timelines(pairs, "standard")["order"]["start"] == 3 / 4


def test_gold_without_times_is_skipped_but_a_missing_prediction_is_an_error():
    gold = note(1, 2)
    assert len(paired_timings(note(1), replace(gold, events=(gold.events[0], gold.events[1].timed(None))))) == 1
    with pytest.raises(ValueError, match="note n: the prediction does not place E1"):
        paired_timings(note(1), gold)


@pytest.mark.parametrize(
    ("link", "accuracy"),
    [
        (("E0", "E1", "BEFORE"), 1),
        (("E0", "E1", "AFTER"), 0),
        (("E0", "E1", "BEFORE_OVERLAP"), 1),
        (("E0", ADMISSION, "OVERLAP"), 1),
        (("E1", ADMISSION, "AFTER"), 1),
        (("E1", "T0", "DURING"), 1),
        (("E0", "T0", "OVERLAP"), 0),
        (("E0", "T1", "OVERLAP"), None),
        (("E0", DISCHARGE, "BEFORE"), None),
    ],
)
def test_links_are_judged_by_predicted_modes_and_gold_dates(link, accuracy):
    timexes = (Timex("T0", (0, 1), "x", "DATE", "2019-03-05"), Timex("T1", (0, 1), "x", "DURATION", "P1D"))
    gold = replace(note(0, 0), timexes=timexes, links=(Link(*link),))
    assert link_accuracy([(note(600, DAY + 600), gold)]) == accuracy


def test_no_notes_give_no_scores():
    scores = score_timelines([], "standard")
    assert (scores["events"], scores["overlap"]["start"], scores["order"]["end"]) == (0, None, None)
