from dataclasses import replace

import pytest

from clintime.corpora.sample_links import derive_links
from clintime.corpora.splits import in_split
from clintime.document.layout import Layout
from clintime.document.note import ADMISSION, DISCHARGE, Event, Link, Note, Timex
from clintime.evaluation.measures.model_scores import score_pairs
from clintime.formats.markup.reader import read_markup
from clintime.papers.leeuwenberg.embeddings.params import GloveParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.tl2atl.classifier import LinkClassifier
from clintime.papers.leeuwenberg.tl2atl.evaluation import score_classifier
from clintime.papers.leeuwenberg.tl2atl.model import Tl2atl
from clintime.papers.leeuwenberg.tl2atl.pairs import LinkLabel, candidates, labelled
from clintime.papers.leeuwenberg.tl2atl.params import Tl2atlParams
from clintime.papers.leeuwenberg.tl2atl.placing import place
from clintime.problems import InputError
from clintime.time.comparison import link_type
from clintime.time.minutes import DAY, YEAR
from clintime.timelines.training import blind

PARAMS = Tl2atlParams(size=48, dropout=0, epochs=80, batch_size=1, learning_rate=0.01, device="cpu")
DATES = {"admitted": (0, DAY - 1), "day 5": (4 * DAY, 5 * DAY - 1), "long ago": (-30 * YEAR, -29 * YEAR)}


@pytest.fixture(scope="module")
def notes(repository):
    read = map(read_markup, sorted((repository / "data/sample/train").glob("*.note"))[:20])
    shortest = sorted((note for note in read if note.origin), key=lambda note: len(note.text))[:5]
    return [replace(note, links=derive_links(note)) for note in shortest]


@pytest.fixture(scope="module")
def embeddings(notes, tmp_path_factory):
    small = GloveParams(size=24, epochs=1, min_count=1)
    return Embeddings.glove(tmp_path_factory.mktemp("glove"), [note.text for note in notes], small)


@pytest.fixture(scope="module")
def model(notes, embeddings):
    return Tl2atl(LinkClassifier.fit(notes, [], PARAMS, embeddings))


def placed(*links, **settings):
    links = [Link(*link) for link in links]
    events = sorted({name for link in links for name in (link.source, link.target)} - DATES.keys())
    times = place(events, DATES, links, 720, Tl2atlParams(**settings))
    both = DATES | times
    return times, [link_type(both[link.source], both[link.target]) == link.type for link in links]


def test_consistent_links_are_all_satisfied_however_far_their_dates():
    times, satisfied = placed(
        ("stroke", "long ago", "OVERLAP"),
        ("rehab", "stroke", "AFTER"),
        ("pain", "admitted", "BEFORE"),
        ("scan", "day 5", "OVERLAP"),
        ("fever", "scan", "BEFORE"),
        ("fever", "admitted", "AFTER"),
        ("culture", "fever", "OVERLAP"),
    )
    assert all(satisfied)
    assert times["rehab"][0] < -28 * YEAR
    assert all(start < end for start, end in times.values())


def test_a_contradiction_costs_links_but_moves_no_date():
    times, satisfied = placed(("a", "admitted", "BEFORE"), ("a", "day 5", "OVERLAP"), ("b", "day 5", "OVERLAP"))
    assert (all(satisfied[:2]), satisfied[2], set(times)) == (False, True, {"a", "b"})


def test_overlap_can_be_read_as_equality():
    assert placed(("a", "day 5", "OVERLAP"), overlap="equal")[0] == {"a": DATES["day 5"]}
    start, end = placed(("a", "day 5", "OVERLAP"))[0]["a"]
    assert end - start == 60


def test_an_unlinked_event_and_a_link_to_no_date_leave_the_default():
    assert place(["a"], DATES, [Link("a", "T9", "BEFORE")], 720, PARAMS) == {"a": (720, 780)}
    assert place([], DATES, [], 720, PARAMS) == {}


def test_links_become_pairs_in_text_order():
    text = "On 3/4 a rash, then fever. Quiet. Later a cough."
    events = tuple(
        Event(word, (text.index(word), text.index(word) + len(word)), word) for word in ("rash", "fever", "cough")
    )
    links = Link("fever", "rash", "BEGUN_BY"), Link("T0", "rash", "CONTAINS"), Link("T0", DISCHARGE, "BEFORE")
    note = Note("n", text, events=events, timexes=(Timex("T0", (3, 6), "3/4", "DATE", role=ADMISSION),), links=links)
    assert labelled(note) == {
        ("rash", "fever"): LinkLabel("AFTER", False),
        ("rash", ADMISSION): LinkLabel("OVERLAP", True),
    }
    assert [pair for pair in candidates(note, Layout(text), PARAMS) if pair[1].islower()] == [("rash", "fever")]


def test_it_can_overfit_five_notes(model, notes):
    both = [in_split(note, split) for note in notes for split in ("train", "test")]
    scores = score_classifier(model.classifier, both)["test"]
    assert scores["given_pairs"]["majority"] < 0.6 < 0.97 < scores["given_pairs"]["accuracy"]
    assert scores["found"]["f1"] > 0.95
    timelines = score_pairs([(model.predict(blind(note)), note) for note in notes], "standard")
    assert min(timelines["tlinks"], timelines["own_links_satisfied"]) > 0.9
    assert timelines["overlap"]["start"] is None


def test_it_survives_saving_and_trains_to_the_same_bytes(notes, embeddings, tmp_path):
    for name in "ab":
        fitted = Tl2atl(LinkClassifier.fit(notes, notes[:1], PARAMS.model_copy(update={"epochs": 2}), embeddings))
        fitted.save(tmp_path / name)
    assert (tmp_path / "a/weights.safetensors").read_bytes() == (tmp_path / "b/weights.safetensors").read_bytes()
    assert Tl2atl.load(tmp_path / "a").predict(blind(notes[0])) == fitted.predict(blind(notes[0]))


@pytest.mark.parametrize("text", ["fever", " "])
def test_a_note_with_no_date_is_placed_around_admission(model, text):
    (event,) = model.predict(Note("n", text, events=(Event("E0", (0, len(text)), text),))).events
    assert abs(event.start.mode) < 5 * DAY
    assert model.predict(Note("n", text)).events == ()


def test_a_corpus_without_links_is_refused(notes, embeddings):
    with pytest.raises(InputError, match="no training note has a TLINK"):
        LinkClassifier.fit([*map(blind, notes)], [], PARAMS, embeddings)
