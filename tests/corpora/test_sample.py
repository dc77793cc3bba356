"""The corpus's linter and its promises. Nothing here prints a test note."""

from collections import Counter

import pytest

from clintime.corpora.i2b2 import check_layout, read_2015_rows, read_release
from clintime.corpora.sample import read_sample, read_second_labels
from clintime.corpora.sample_links import relation
from clintime.corpora.splits import of_split
from clintime.corpora.timeline_labels import read_timeline_labels, timeline_notes
from clintime.document.gold import has_given_dates
from clintime.document.link_types import LINK_TYPES
from clintime.evaluation.labels.corpus_card import describe, word_count
from clintime.evaluation.labels.quantiles import REAL_QUANTILES, annotation_quantiles
from clintime.formats.records import read_records
from clintime.papers.sample_release import render
from clintime.problems import InputError
from clintime.time.coarsening import coarsen


@pytest.fixture(scope="module")
def notes(repository):
    return read_sample(repository / "data/sample")


@pytest.fixture(scope="module")
def second(repository, notes):
    return read_second_labels(repository / "data/sample", notes)


@pytest.fixture(scope="module")
def release(tmp_path_factory, notes, second):
    root = tmp_path_factory.mktemp("release")
    return root, render(notes, second, root)


def test_the_split_is_fixed_and_test_writers_wrote_nothing_else(notes, second):
    assert Counter(note.meta["split"] for note in notes) == {"train": 480, "dev": 20, "test": 50}
    writers = [
        {note.meta["writer"] for note in group}
        for group in (of_split(notes, "train", "dev"), of_split(notes, "test"), second)
    ]
    assert sum(map(len, writers)) == len(set.union(*writers))
    assert [note.meta["split"] for note in second] == ["test"] * 10


def test_size_and_variety(notes, second):
    card = describe(notes, second)
    short_on_purpose = [str(number) for number in (*range(1191, 1211), *range(1331, 1481))]
    assert {note.id for note in notes if not 200 <= word_count(note.text) <= 600} <= set(short_on_purpose)
    assert all(event.subject and event.stated is not None for note in (*notes, *second) for event in note.events)
    assert card["size"]["events"] >= 8000
    assert card["size"]["relative_timexes"] >= 1200
    assert card["repeated_sentences"] < 0.03
    assert card["variety"]["kind"]["discharge"] >= 160


def test_the_labels_resemble_real_ones(notes, second):
    card = describe(notes, second)
    for name, real in REAL_QUANTILES.items():
        for percent, minutes in real.items():
            assert minutes == 0 or 1 / 4 < card["minutes"]["sample"][name][percent] / minutes < 4, (name, percent)
    for table in ("anchors", "relations"):
        for name, real in card[table]["real"].items():
            assert abs(card[table]["sample"][name] - real) < 0.1, name


def test_the_reference_quantiles_are_the_real_labels(mirror):
    labels = read_timeline_labels(mirror / "timeline-annotations/data/tsv", Counter())
    for name, measured in annotation_quantiles(labels.train).items():
        assert measured == pytest.approx(REAL_QUANTILES[name], rel=0.03)


def test_the_release_layout_gives_the_notes_back_despite_its_dirt(notes, release):
    def facts(note):
        events = [(event.id, event.span, event.type, event.polarity, event.modality) for event in note.events]
        timexes = [(timex.id, timex.span, timex.value, timex.relative) for timex in note.timexes]
        return note.text, note.meta["split"], events, timexes, [link.type for link in note.links]

    repairs = Counter()
    read = {note.id: note for note in read_release(release[0], repairs)}
    assert [note.id for note in notes if not has_given_dates(note) and facts(read[note.id]) != facts(note)] == []
    assert {"bare &, < or quote in attributes, escaped", "link to a missing id, dropped"} <= set(repairs)
    assert len(read_2015_rows(release[0], list(read.values()), repairs)) > 500


def test_the_jsonl_is_lossless_and_the_rest_is_counted(notes, release):
    root, lost = release
    assert [
        note.id for note, stored in zip(notes, read_records(root / "notes.jsonl"), strict=True) if note != stored
    ] == []
    assert lost["timelines of undated notes"] == sum(note.origin is None for note in notes) > 0
    assert lost["operation anchors moved to a date"] > 0


def test_timeline_labels_join_by_event_id_and_are_coarsened_once(notes, release):
    labels = read_timeline_labels(release[0] / "timelines", Counter())
    source = next(note for note in notes if note.admitted)
    read = [note for note in read_release(release[0], Counter()) if note.id == source.id]
    repairs = Counter()
    (joined,) = timeline_notes(read, labels, "standard", set(), repairs)
    expected = [coarsen(event.label(source.zero), "standard").timing() for event in source.events if event.timing]
    assert [event.timing.shifted(joined.zero) for event in joined.events if event.timing] == expected
    assert repairs["labels for a missing or undated note, dropped"] == len(labels.train) + len(labels.test) - 1


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ((0, 50), "BEFORE"),
        ((0, 500), "ENDED_BY"),
        ((0, 2000), "BEFORE_OVERLAP"),
        ((200, 300), "DURING"),
        ((200, 2000), "BEGUN_BY"),
        ((1500, 1600), "AFTER"),
        ((100, 1000), "SIMULTANEOUS"),
        ((90, 500), "OVERLAP"),
    ],
)
def test_a_derived_link_is_true_of_its_intervals(source, kind):
    assert relation(source, (100, 1000)) == kind
    ends = dict(zip("seSE", (*source, 100, 1000), strict=True))
    assert all(ends[first] <= ends[last] for first, last in LINK_TYPES[kind].order.split())


def test_a_release_that_is_still_packed_gets_directions(tmp_path):
    (tmp_path / "2012-07-15.original-annotation.release.tar.gz").touch()
    with pytest.raises(InputError, match=r"(?s)found .*tar\.gz instead.*unpacked.*--allow-missing"):
        check_layout(tmp_path)
