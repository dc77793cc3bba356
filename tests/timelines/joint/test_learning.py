"""`joint` trained from nothing on a few notes, over an untrained encoder."""

from dataclasses import replace

import pytest
import torch

from clintime.dates.find import Rules
from clintime.dates.params import DatesParams
from clintime.document.document import Document
from clintime.document.note import Note
from clintime.evaluation.joint import Experiment, date_finder
from clintime.evaluation.measures.model_scores import score_pairs
from clintime.formats.markup.reader import read_markup
from clintime.problems import InputError
from clintime.timelines.joint.encoder import ENCODER_VARIABLE, JointEncoder
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.model import Joint
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.training.labelled import LabelledDocument
from clintime.timelines.joint.training.vectors import store_vectors, with_stored_vectors
from tests.neural.devices import NoFloat64OnDevice
from tests.neural.tiny import write_tiny_bert

DATES = date_finder(DatesParams(), Rules())


@pytest.fixture(scope="module")
def notes(repository):
    short = (read_markup(repository / f"data/sample/train/{number}.note") for number in range(1191, 1211))
    return [note for note in short if note.origin][:5]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return write_tiny_bert(tmp_path_factory.mktemp("bert"))


def run(notes, bert, **changes):
    settings = {"encoder": str(bert), "revision": None, "width": 16, "epochs": 1, "evaluate_every": 1000} | changes
    params = JointParams(**settings)
    splits = [replace(note, meta={"split": split}) for split in ("train", "dev", "test") for note in notes]
    return Experiment.run(splits, DATES, JointEncoder.pretrained(params, params.fine_tune), params)


def timeline(model, note):
    document = Document(Note(note.id, note.text))
    return model.find_and_place(DATES(document), document)


def saved_untidily(note):
    """With CRLF line ends and a soft hyphen at the start, which move every span."""

    def moved(mention):
        start, end = (1 + offset + note.text.count("\n", 0, offset) for offset in mention.span)
        return replace(mention, span=(start, end), text=text[start:end])

    text = "\u00ad" + note.text.replace("\n", "\r\n")
    return replace(note, text=text, timexes=tuple(map(moved, note.timexes)), events=tuple(map(moved, note.events)))


@pytest.fixture(scope="module")
def overfitted(notes, bert):
    return run(notes, bert, width=48, epochs=60, dropout=0.0, learning_rate=8e-3, coverage=0.9)


def test_it_overfits_five_notes(overfitted, notes):
    labelled = (LabelledDocument.of(note, DATES) for note in notes)
    pairs = [(overfitted.model.predict(note.with_gold_dates, note.document), note.gold) for note in labelled]
    scores = score_pairs(pairs, "standard")
    assert scores["start_day"]["right"] > 0.95
    assert min(scores["inclusion"].values()) > 0.9
    assert scores["order"]["start"] > 0.9
    events = overfitted.event_scores(notes)
    assert events["spans"]["strict"]["f1"] > 0.97
    assert min(events["attributes_of_matched"].values()) > 0.97


def test_bounds_hold_the_share_that_was_asked_and_widen_as_it_rises(notes, bert):
    barely = run(notes, bert, epochs=6, learning_rate=5e-3)
    calibration = barely.calibration(notes)
    narrow, wide = calibration.penalty(0.5), calibration.penalty(0.8)
    assert narrow.start > wide.start
    assert narrow.duration > wide.duration
    for component in ("start", "duration"):
        assert calibration.coverage(component, getattr(wide, component)) >= 0.8
        assert 0.5 <= calibration.coverage(component, getattr(narrow, component)) < 0.8


def test_a_saved_model_predicts_the_same(overfitted, notes, tmp_path):
    overfitted.model.save(tmp_path)
    assert timeline(Joint.load(tmp_path), notes[0]) == timeline(overfitted.model, notes[0])


def test_training_is_repeatable(notes, bert, tmp_path):
    for name in "ab":
        run(notes, bert, device="cpu").model.save(tmp_path / name)
    assert (tmp_path / "a/arrays.npz").read_bytes() == (tmp_path / "b/arrays.npz").read_bytes()


def test_how_the_gold_notes_were_saved_changes_no_weight_and_no_score(notes, bert, tmp_path):
    untidy = list(map(saved_untidily, notes))
    clean_run, untidy_run = run(notes, bert, device="cpu"), run(untidy, bert, device="cpu")
    clean_run.model.save(tmp_path / "clean")
    untidy_run.model.save(tmp_path / "untidy")
    for name in ("arrays.npz", "model.json"):
        assert (tmp_path / "clean" / name).read_bytes() == (tmp_path / "untidy" / name).read_bytes()
    assert clean_run.time_scores(notes) == untidy_run.time_scores(untidy)


def test_raw_text_is_scored_in_the_offsets_of_the_saved_text(overfitted, notes):
    untidy = list(map(saved_untidily, notes))
    assert overfitted.event_scores(untidy) == overfitted.event_scores(notes)
    table = overfitted.for_table(untidy[0], "standard")
    assert [event.span for event in table.events] == [event.span for event in untidy[0].events]


@pytest.mark.parametrize("fine_tune", [False, True])
def test_nothing_in_float64_reaches_the_device(notes, bert, tmp_path, fine_tune):
    with NoFloat64OnDevice():
        run(notes[:1], bert, fine_tune=fine_tune).model.save(tmp_path)
        assert timeline(Joint.load(tmp_path), notes[0]).text


def test_a_fine_tuned_encoder_changes_and_travels_with_the_model(notes, tmp_path):
    bert = write_tiny_bert(tmp_path / "bert")
    tuned = run(notes, bert, fine_tune=True, encoder_rate_share=1.0, batch_size=2).model
    words = Words(Document(notes[0]))
    before = JointEncoder.pretrained(tuned.encoder.source).vectors(words, slice(None))
    assert not torch.allclose(before, tuned.encoder.vectors(words, slice(None)), atol=1e-3)
    tuned.save(tmp_path / "model")
    bert.rename(tmp_path / "gone")
    assert timeline(Joint.load(tmp_path / "model"), notes[0]) == timeline(tuned, notes[0])


def test_events_with_no_times_train_the_tagger_alone(notes, bert):
    untimed = [replace(note, events=tuple(event.timed(None) for event in note.events)) for note in notes]
    experiment = run(untimed, bert, width=32, epochs=25, dropout=0.0, learning_rate=1e-2)
    assert experiment.event_scores(notes)["spans"]["overlap"]["f1"] > 0.9
    assert experiment.model.facts["calibrated"] is False


@pytest.mark.parametrize("part", JointParams.model_fields["without"].annotation.__args__[0].__args__)
def test_each_part_can_be_left_out_and_makes_a_difference(overfitted, notes, part):
    network = overfitted.model.network
    texts = "\n\nFOLLOW UP:\n".join(note.text for note in notes)
    note = Note("all", texts)
    whole = timeline(overfitted.model, note)
    network.without = frozenset([part])
    try:
        assert timeline(overfitted.model, note) != whole
    finally:
        network.without = frozenset()


def test_stored_vectors_are_the_encoders(overfitted, notes, tmp_path):
    encoder = overfitted.model.encoder
    store_vectors(tmp_path / "vectors", encoder, notes[:1])
    stored = with_stored_vectors(encoder, tmp_path / "vectors")
    assert [stored.stored(Document(note).note.text) is None for note in notes[:2]] == [False, True]
    for words in (Words(Document(note)) for note in notes[:2]):
        assert torch.allclose(stored.vectors(words, slice(None)), encoder.vectors(words, slice(None)), atol=5e-3)


def test_an_encoder_comes_from_a_folder_or_says_how_to_supply_it(notes, tmp_path, monkeypatch):
    bert = write_tiny_bert(tmp_path / "bert")
    model = run(notes, bert).model
    model.save(tmp_path / "model")
    copy = bert.rename(tmp_path / "copy")
    with pytest.raises(InputError, match=r"hf download .*--encoder FOLDER"):
        Joint.load(tmp_path / "model")
    with pytest.raises(InputError, match="does not hold the encoder"):
        Joint.load(tmp_path / "model", tmp_path / "model")
    monkeypatch.setenv(ENCODER_VARIABLE, str(copy))
    assert timeline(Joint.load(tmp_path / "model"), notes[0]) == timeline(model, notes[0])


def test_another_encoder_of_the_same_size_is_refused(overfitted, bert, tmp_path):
    overfitted.model.save(tmp_path / "model")
    other = JointEncoder.pretrained(overfitted.model.encoder.source).module.transformer
    other.network.get_input_embeddings().weight.data *= 2
    other.network.save_pretrained(tmp_path / "other")
    other.tokenizer.save_pretrained(tmp_path / "other")
    with pytest.raises(InputError, match="is not the encoder that"):
        Joint.load(tmp_path / "model", tmp_path / "other")
