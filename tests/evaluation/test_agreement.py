from collections import Counter

import pytest

from clintime.evaluation.labels.agreement import agreement, span_agreement
from clintime.formats.label_folder import read_label_folder
from clintime.time.bounded import Bounded
from clintime.time.minutes import YEAR
from clintime.time.timing import BoundedPeriod, TimeLabel


def label(start):
    return TimeLabel(Bounded(start, start - 10, start + 10), BoundedPeriod.of(Bounded(30, 20, 40)))


def row(scores):
    """In percent, in the order of Table III's columns."""
    cells = [scores[measure][part] for measure in ("overlap", "inclusion") for part in ("start", "end", "duration")]
    return [100 * cell for cell in (*cells, scores["order"]["start"], scores["order"]["end"])]


def test_identical_annotators_agree_entirely():
    labels = {"E0": label(100), "E1": label(500)}
    scores = agreement({"a": {1: labels, 2: labels}}, "standard")
    assert row(scores["raw"]) + row(scores["coarse"]) == pytest.approx([100] * 16)


def test_coarsening_forgives_hours_but_not_order():
    notes = {"a": {1: {"E0": label(100), "E1": label(500)}, 2: {"E0": label(500), "E1": label(100)}}}
    scores = agreement(notes, "standard")
    assert (scores["raw"]["inclusion"]["start"], scores["coarse"]["inclusion"]["start"]) == (0, 1)
    assert scores["raw"]["order"] == scores["coarse"]["order"] == {"start": 0, "end": 0}


@pytest.mark.parametrize(("convention", "inclusion"), [("standard", 0.75), ("published", 0.5)])
def test_only_standard_weights_pairs_by_their_events(convention, inclusion):
    three = {f"E{number}": label(100 * number) for number in range(3)}
    scores = agreement({"a": {1: three, 2: three}, "b": {1: {"E0": label(0)}, 3: {"E0": label(YEAR)}}}, convention)
    assert scores["raw"]["inclusion"]["start"] == inclusion
    assert scores["raw"]["order"]["start"] == 1  # A lone event has no order, so its pair is left out.


def test_only_events_that_both_labelled_soundly_count():
    first = {name: label(0) for name in ("E0", "E1", "E2", "E3")}
    second = {"E0": label(0), "E1": TimeLabel(), "E2": TimeLabel(label(9).start, None, label(0).start)}
    assert agreement({"a": {1: first, 2: second}, "b": {1: first}}, "standard")["event_pairs"] == 1


def test_nothing_shared_gives_no_scores():
    scores = agreement({"a": {1: {"E0": label(0)}}}, "standard")
    assert {value for measure in scores["raw"].values() for value in measure.values()} == {None}


@pytest.fixture(scope="module")
def annotations(mirror):
    return read_label_folder(mirror / "timeline-annotations/data/tsv/test_raw", Counter())


def test_published_gives_table_3(annotations):
    scores = agreement(annotations, "published")
    assert scores["event_pairs"] == 2959
    assert row(scores["raw"]) == pytest.approx([42, 39, 32, 65, 63, 60, 82, 74], abs=1)
    assert row(scores["coarse"]) == pytest.approx([60, 54, 59, 88, 86, 87, 82, 74], abs=1)


def test_standard_gives_the_weighted_true_iou(annotations):
    expected = [27.5, 25.0, 22.6, 63.5, 61.2, 57.7, 79.9, 73.3]
    assert row(agreement(annotations, "standard")["raw"]) == pytest.approx(expected, abs=0.06)


def test_overlapping_spans_are_matched_one_to_one_and_the_rest_are_listed():
    first = {"chest pain": (7, 17), "fever": (30, 35), "rash": (50, 54), "cough": (70, 75)}
    second = {"pain": (13, 17), "severe chest pain": (0, 17), "fever": (30, 35), "itch": (54, 58), "cough": (90, 95)}
    starts = {"chest pain": 100, "severe chest pain": 100, "fever": 500}
    notes = {"a": {1: {name: label(starts.get(name, YEAR)) for name in first}}}
    notes["a"][2] = {name: label(starts.get(name, -YEAR)) for name in second}
    spans = {("a", 1): first, ("a", 2): second}
    scores, events = agreement(notes, "standard", spans), span_agreement(notes, spans)
    assert (scores["event_pairs"], scores["raw"]["inclusion"]["start"]) == (2, 1)
    assert (events["same"], events["overlapping"], events["unmatched"]) == (1, 1, 5)
    assert [(event["annotator"], event["event"]) for event in events["unmatched_events"]] == [
        (1, "rash"),
        (1, "cough"),
        (2, "pain"),
        (2, "itch"),
        (2, "cough"),
    ]
