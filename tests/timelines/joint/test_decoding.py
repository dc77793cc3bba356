import numpy as np

from clintime.timelines.joint.decoding.clock import ordered_clocks
from clintime.timelines.joint.decoding.distributions import BoxMixture, probability_near
from clintime.timelines.joint.decoding.spans import tagged_runs
from clintime.timelines.joint.features import scales
from clintime.timelines.joint.features.tags import TAGS


def test_the_steps_of_shift_cover_every_day_once():
    days = np.arange(-40_000, 40_001)
    steps = scales.shift_step(days)
    assert ((scales.SHIFT_LOWER[steps] <= days) & (days <= scales.SHIFT_UPPER[steps])).all()
    assert (scales.SHIFT_UPPER - scales.SHIFT_LOWER + 1).sum() == len(days)
    assert (scales.shift_step(scales.SHIFTS) == np.arange(len(scales.SHIFTS))).all()


def test_bounds_take_in_what_is_worth_its_width_and_may_be_lopsided():
    edges = np.array([[0.0, -1, -1000]]), np.array([[1.0, 0, -999]])
    spread = BoxMixture(np.array([[0.6, 0.3, 0.1]]), *edges, (np.array([0.0]), np.array([1.0])))
    assert [np.hstack(spread.bounds(penalty)).tolist() for penalty in (1, 0.1, 0.001)] == [[0, 1], [-1, 1], [-1000, 1]]


def test_many_vague_options_outweigh_one_exact_one():
    values, probabilities = np.array([[0.0, -1500, -1800, -2100]]), np.array([[0.4, 0.2, 0.2, 0.2]])
    tolerances = np.array([[0.1, 600, 600, 600]])
    assert probability_near(values, probabilities, tolerances, tolerances).argmax() == 2


def test_events_of_one_day_follow_the_order_of_the_text_unless_their_time_is_stated():
    together, later = np.eye(5)[2], np.eye(5)[3]
    order = np.array([[later], [together], [later], [later], [later]])
    clocks, is_stated = np.array([600, 720, 540, 60, 30]), np.array([False, False, False, True, False])
    minutes = ordered_clocks(np.array([0, 0, 0, 0, 1]), clocks, is_stated, order, np.array([0, 0, 1, 2, 3]))
    assert minutes.tolist() == [600, 600, 601, 60, 30]


def test_a_look_back_needs_a_clear_verdict_and_does_not_take_the_next_event_with_it():
    earlier, later, unclear = np.eye(5)[1], np.eye(5)[3], np.array([0, 0.6, 0, 0.4, 0])
    order, clocks = np.array([[later], [earlier], [later], [unclear]]), np.array([840, 480, 600, 540])
    minutes = ordered_clocks(np.zeros(4, int), clocks, np.zeros(4, bool), order, np.arange(4))
    assert minutes.tolist() == [840, 480, 841, 842]


def test_an_event_stops_at_a_new_one_and_at_its_sentences_end():
    tags = ["B-TEST", "I-TEST", "B-TEST", "I-PROBLEM", "I-PROBLEM", "O", "I-TEST"]
    probabilities = np.eye(len(TAGS))[[TAGS.index(tag) for tag in tags]]
    assert tagged_runs(probabilities, np.array([0, 0, 0, 0, 1, 1, 1])) == [(0, 1), (2, 3), (4, 4), (6, 6)]
