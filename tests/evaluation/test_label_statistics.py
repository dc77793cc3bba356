from collections import Counter

import pytest

from clintime.evaluation.labels.statistics import MAGNITUDES, all_labels, counts, magnitudes
from clintime.formats.label_folder import read_label_folder
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, DECADE
from clintime.time.timing import BoundedPeriod, TimeLabel

# Leeuwenberg and Moens (2020), in percent from hours to decades.
TABLE_2 = {
    ("start", "mode"): (0, 0, 0, 0, 0, 100),
    ("start", "left"): (67, 16, 6, 6, 3, 3),
    ("start", "right"): (0, 70, 13, 6, 6, 5),
    ("end", "mode"): (0, 0, 0, 0, 0, 100),
    ("end", "left"): (66, 16, 6, 6, 3, 4),
    ("end", "right"): (0, 68, 14, 6, 5, 6),
    ("duration", "mode"): (63, 17, 7, 7, 4, 3),
    ("duration", "left"): (66, 19, 3, 6, 3, 3),
    ("duration", "right"): (43, 36, 7, 5, 4, 5),
}
FAULTY = TimeLabel(Bounded(9, 9, 9), None, Bounded(0, 0, 0))


def lasting(minutes):
    return TimeLabel(Bounded(0, 0, 0), BoundedPeriod.of(Bounded(minutes, minutes, minutes)))


@pytest.mark.parametrize(("convention", "shared"), [("standard", 3), ("published", 2)])
def test_published_counts_the_last_annotator_and_standard_any_usable_label(convention, shared):
    first = {"E0": lasting(1), "E1": lasting(1), "E2": lasting(1)}
    notes = {"a": {1: first, 2: {"E0": lasting(1), "E1": TimeLabel(), "E3": FAULTY}}, "b": {1: first}}
    expected = {"documents": {"all": 2, "shared": 1}, "events": {"all": shared + 3, "shared": shared}}
    assert counts(notes, convention) == expected


def test_a_bucket_includes_its_upper_edge_and_standard_skips_faulty_rows():
    labels = {f"E{size}": lasting(size) for size in (DAY, DAY + 1, DECADE, DECADE + 1)} | {"E0": FAULTY}
    shares = magnitudes({"a": {1: labels}}, "standard")["duration"]["mode"]
    assert shares == dict(zip(MAGNITUDES, (0.25, 0.25, 0, 0, 0.25, 0.25), strict=True))


@pytest.fixture(scope="module")
def annotations(mirror):
    folder = mirror / "timeline-annotations/data/tsv"
    return read_label_folder(folder / "train", Counter()) | read_label_folder(folder / "test_raw", Counter())


def test_published_gives_table_1(annotations):
    expected = {"documents": {"all": 169, "shared": 37}, "events": {"all": 12_882, "shared": 2451}}
    assert counts(annotations, "published") == expected


def test_published_gives_table_2(annotations):
    table = magnitudes(annotations, "published")
    for (component, part), percents in TABLE_2.items():
        assert [100 * table[component][part][name] for name in MAGNITUDES] == pytest.approx(percents, abs=1)


def test_the_real_labels_have_the_known_faults(annotations):
    faults = Counter(label.fault for label in all_labels(annotations) if label.is_complete)
    assert faults == {None: 15_539, "end before start": 54, "mode outside its bounds": 1}
