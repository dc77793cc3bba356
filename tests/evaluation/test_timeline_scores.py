from dataclasses import replace

import pytest

from clintime.document.note import ADMISSION, DISCHARGE, Event, Link, Note, Timex
from clintime.evaluation.labels.agreement import agreement_with_text
from clintime.evaluation.measures.calibration import score_days_and_bounds
from clintime.evaluation.measures.model_scores import score_pairs
from clintime.evaluation.measures.timelines import link_accuracy, paired_timings, score_timelines
from clintime.formats.records import from_record, to_record
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY
from clintime.time.mode_only import ModeOnly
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
        (("T0", "E1", "CONTAINS"), 1),
        (("T0", ADMISSION, "AFTER"), None),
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


def changed(whole, change):
    return replace(whole, events=tuple(map(change, whole.events)))


def modes_only(event):
    return replace(event, **{name: ModeOnly.at(getattr(event, name).mode) for name in ("start", "duration", "end")})


def test_a_model_of_durations_is_scored_on_durations_alone():
    gold = replace(note(60, 600), links=(Link("E0", "E1", "BEFORE"),))
    scores = score_pairs([(changed(note(60, 600), lambda one: replace(one, start=None, end=None)), gold)], "standard")
    assert scores["overlap"] == {"start": None, "end": None, "duration": pytest.approx(1)}
    assert (scores["order"]["start"], scores["tlinks"], scores["start_day"]["right"]) == (None, None, None)
    assert scores["coverage"] == {"start": None, "end": None, "duration": 1}


def test_leaving_out_only_some_starts_is_an_error():
    partial = changed(note(1, 2), lambda one: replace(one, start=None) if one.id == "E1" else one)
    with pytest.raises(ValueError, match="does not place E1"):
        paired_timings(partial, note(1, 2))


@pytest.mark.parametrize("convention", ["standard", "published"])
def test_modes_without_bounds_are_stored_as_null_and_have_no_overlap(convention):
    record = to_record(changed(note(60, 600), modes_only))
    assert record["events"][0]["start"] == {"mode": 60, "lower": None, "upper": None}
    scores = score_pairs([(from_record(record), note(60, 500))], convention)
    assert set(scores["overlap"].values()) == {None}
    assert (scores["inclusion"]["start"], scores["order"]["start"]) == (0.5, 1)


def test_published_scores_coarsen_the_prediction():
    pair = note(600), note(600)
    assert score_pairs([pair], "standard")["overlap"]["start"] == pytest.approx(1)
    assert score_pairs([pair], "published")["overlap"]["start"] < 0.1


def chained(whole):
    """E0 lies in the admission day, E1 between E0 and the discharge, and E2 only after E1."""
    links = [("E0", ADMISSION, "DURING"), ("E0", "E1", "BEFORE"), ("E1", DISCHARGE, "BEFORE"), ("E2", "E1", "AFTER")]
    return replace(whole, discharged="2019-03-09", links=tuple(Link(*link) for link in links))


def test_the_bracketed_subset_follows_chains_of_links():
    scores = score_timelines([(note(60, 600, 0), chained(note(60, 600, 900)))], "standard")
    assert (scores["events"], scores["inclusion"]["start"], scores["tlinks"]) == (3, 2 / 3, 3 / 4)
    bounded = scores["bounded"]
    assert (bounded["events"], bounded["inclusion"]["start"], bounded["tlinks"]) == (2, 1, 1)


def test_agreement_with_text_has_the_links_and_the_bracketed_cells():
    gold = chained(note(60, 600, 900))
    labels = {
        number: {event.id: event.label(gold.zero) for event in version.events}
        for number, version in enumerate([gold, note(60, 600, 0)], 1)
    }
    scores = agreement_with_text({"n": labels}, [gold], "standard")
    assert (scores["raw"]["tlinks"], scores["bounded_event_pairs"]) == (7 / 8, 2)
    assert (scores["raw"]["bounded"]["order"]["start"], scores["coarse"]["bounded"]["tlinks"]) == (1, 1)


def test_the_day_is_judged_only_where_gold_knows_it():
    vague = note(0, 0, 0, slack=DAY).events[2]
    gold = replace(note(60, DAY - 20), events=(*note(60, DAY - 20).events, vague))
    scores = score_days_and_bounds([(note(DAY - 1, DAY + 5, 5 * DAY, slack=30), gold)])
    assert scores["start_day"] == {"events": 2, "right": 0.5}
    assert (scores["coverage"]["start"], scores["median_width_minutes"]["start"]) == (1 / 3, 60)
