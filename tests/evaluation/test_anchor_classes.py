from dataclasses import replace

import pytest

from clintime.evaluation.anchors.classes import anchor_classes, named_anchor, neighbours, relative_mentions
from tests.neural.tiny import invented_note

NOTE = invented_note()


def test_only_relative_dates_and_times_are_mentions():
    assert [timex.id for timex in relative_mentions(NOTE)] == ["T2", "T5", "T7", "T8"]


@pytest.mark.parametrize(
    ("place", "standard", "published"),
    [
        (0, (None, None), ("T0", "T0")),
        (4, ("T2", "T1"), ("T3", "T1")),
        (8, ("T7", "T6"), ("T7", "T6")),
    ],
)
def test_neighbours(place, standard, published):
    for convention, expected in (("standard", standard), ("published", published)):
        near = neighbours(NOTE, NOTE.timexes[place], convention)
        assert tuple(timex and timex.id for timex in (near.previous, near.previous_absolute)) == expected


def test_published_never_tests_the_first_mention_for_being_absolute():
    note = replace(NOTE, timexes=tuple(NOTE.timexes[place] for place in (0, 2, 5)))
    assert neighbours(note, note.timexes[2], "standard").previous_absolute.id == "T0"
    assert neighbours(note, note.timexes[2], "published").previous_absolute.id == "T2"


@pytest.mark.parametrize(
    ("anchor", "classes"),
    [
        ("ADMISSION", {"admission"}),
        ("T0", {"admission"}),
        ("DISCHARGE", {"discharge", "previous", "previous_absolute"}),
        ("T4", {"other"}),
        (None, {"none"}),
    ],
)
def test_classes_go_by_mention_and_can_overlap(anchor, classes):
    assert anchor_classes(NOTE, replace(NOTE.timexes[2], anchor=anchor), "standard") == classes


def test_each_anchor_has_one_name():
    assert [named_anchor(NOTE, name) for name in ("T0", "T4", "WRITTEN", None)] == ["ADMISSION", "T4", "WRITTEN", None]
    assert named_anchor(replace(NOTE, meta={"kind": "discharge"}), "WRITTEN") == "DISCHARGE"
