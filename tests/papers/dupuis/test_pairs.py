from dataclasses import replace

import pytest

from clintime.papers.dupuis.pairs.dataset import all_pairs, build_pairs, pair_counts, read_pairs, write_pairs
from clintime.papers.dupuis.pairs.params import PairsParams
from clintime.problems import InputError
from tests.neural.tiny import invented_corpus, invented_note


def labels_of(mention, convention, oversample=False, note=None):
    pairs = all_pairs([note or invented_note()], convention, oversample)
    return {pair.candidate: pair.labels for pair in pairs if pair.mention == mention}


def anchors_of(*arguments, **named):
    return [name for name, labels in labels_of(*arguments, **named).items() if labels[0]]


def test_candidates_are_all_other_dates_earlier_or_later():
    labels = labels_of("T5", "standard")
    assert list(labels) == ["ADMISSION", "DISCHARGE", "T2", "T4", "T6", "T7", "T8"]
    assert labels.pop("T4") == (True, False, False, True)
    assert not any(map(any, labels.values()))


def test_published_lists_a_section_time_twice_with_opposite_labels():
    labels = labels_of("T2", "published")
    assert (labels["ADMISSION"], labels["T0"]) == ((True, True, False, False), (False,) * 4)
    assert anchors_of("T2", "published", oversample=True) == ["ADMISSION", "T0"]


def test_a_link_to_the_twin_is_a_link_to_the_section_time_under_standard():
    note = invented_note()
    note = replace(note, timexes=tuple(replace(t, anchor="T0") if t.id == "T2" else t for t in note.timexes))
    assert anchors_of("T2", "standard", note=note) == ["ADMISSION"]
    assert anchors_of("T2", "published", note=note) == ["T0"]


def test_oversampling_relabels_equal_absolute_values_and_adds_no_rows():
    assert anchors_of("T5", "standard", oversample=True) == ["T4", "T6"]
    assert labels_of("T5", "standard", True).keys() == labels_of("T5", "standard").keys()
    assert anchors_of("T8", "standard", oversample=True) == []


def test_standard_splits_by_note_and_samples_training_only():
    dataset = build_pairs(invented_corpus(), "standard", PairsParams(keep_negatives=0.5))
    notes = {split: {pair.note for pair in pairs} for split, pairs in dataset.items()}
    assert (notes["validation"], notes["test"]) == ({"gus", "hal"}, {"ivy", "jo"})
    assert not notes["train"] & (notes["validation"] | notes["test"])
    counts = pair_counts(dataset)
    assert counts["validation"] == counts["test"] == {"anchor": 6, "before": 2, "equal": 2, "after": 2, "total": 56}
    assert counts["oversampled_test"] == counts["test"] | {"anchor": 8, "after": 4}
    assert counts["train"]["anchor"] == 24
    assert counts["train"]["total"] - 24 == pytest.approx(144 / 2, abs=15)


def test_published_validation_leaks_but_its_test_notes_do_not():
    dataset = build_pairs(invented_corpus(), "published", PairsParams(keep_negatives=0.5))
    train, validation, test, _ = ({(pair.note, pair.mention) for pair in pairs} for pairs in dataset.values())
    assert train & validation and ("gus", "T5") in train
    assert not (train | validation) & test


def test_pairs_are_seeded_and_read_back(tmp_path):
    first, again, other = (build_pairs(invented_corpus(), "published", PairsParams(seed=seed)) for seed in (1, 1, 2))
    write_pairs(tmp_path, first)
    assert read_pairs(tmp_path) == again != other


@pytest.mark.parametrize(
    ("row", "cause"), [("", "header"), ("note,mention,candidate,anchor,before,equal,after\na,b", "2")]
)
def test_a_damaged_file_is_named(tmp_path, row, cause):
    (tmp_path / "train.csv").write_text(row)
    with pytest.raises(InputError, match=rf"train\.csv.*{cause}"):
        read_pairs(tmp_path)
