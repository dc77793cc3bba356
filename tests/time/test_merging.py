from collections import Counter
from dataclasses import astuple

import pytest

from clintime.formats.label_folder import read_label_folder
from clintime.formats.timeline_tsv import read_timeline_tsv
from clintime.time.bounded import Bounded
from clintime.time.conventions import CONVENTIONS
from clintime.time.merging import merge
from clintime.time.minutes import DAY
from clintime.time.timing import BoundedPeriod, TimeLabel, Timing

FIRST = TimeLabel(Bounded(600, 590, 610), BoundedPeriod.of(Bounded(10, 5, 15)))
SECOND = TimeLabel(Bounded(701, 691, 711), BoundedPeriod.of(Bounded(20, 10, 30)))
UNUSABLE = [TimeLabel(), TimeLabel(FIRST.start), TimeLabel(SECOND.start, None, FIRST.start)]


def test_standard_averages_all_three_components_and_rounds_down():
    expected = Timing(Bounded(650, 0, DAY - 1), Bounded(15, 1, DAY), Bounded(665, 1, 2 * DAY - 1))
    assert merge([FIRST, SECOND], "standard") == expected


def test_published_has_an_hour_unit_and_infers_the_duration_again():
    expected = Timing(Bounded(650, 620, 740), Bounded(15, 1, 181), Bounded(665, 621, 801))
    assert merge([FIRST, SECOND], "published") == expected


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_order_and_unusable_labels_do_not_matter(convention):
    assert merge([SECOND, *UNUSABLE, FIRST], convention) == merge([FIRST, SECOND], convention)
    assert merge(UNUSABLE, convention) is None


def test_published_rebuilds_the_authors_test_gold(mirror):
    folder = mirror / "timeline-annotations/data/tsv"
    same = []
    for name, annotators in read_label_folder(folder / "test_raw", Counter()).items():
        for event, gold in read_timeline_tsv(folder / "test_gt" / f"{name}.tsv", Counter()).items():
            if gold.is_complete:
                merged = merge([labels[event] for labels in annotators.values()], "published")
                ours, theirs = (astuple(one.start) + astuple(one.end) for one in (merged, gold))
                same += [a == b for a, b in zip(ours, theirs, strict=True)]
    assert len(same) == 14_766
    assert sum(same) / len(same) >= 0.98
