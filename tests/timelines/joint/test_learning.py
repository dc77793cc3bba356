"""`joint` trained from nothing on a few notes, over an untrained encoder."""

from dataclasses import replace
from typing import get_args

import pytest
import torch

from clintime.dates.find import Rules
from clintime.dates.params import DatesParams
from clintime.document.document import Document
from clintime.document.note import Note
from clintime.evaluation.joint import JointScorer
from clintime.evaluation.measures.model_scores import score_pairs
from clintime.formats.markup.reader import read_markup
from clintime.neural.training import Trainer
from clintime.problems import InputError
from clintime.time.minutes import DAY
from clintime.timelines.joint.export.exported import Exported
from clintime.timelines.joint.features.words import Words
from clintime.timelines.joint.layers.encoder import ENCODER_VARIABLE, JointEncoder
from clintime.timelines.joint.model import Joint
from clintime.timelines.joint.params import JointParams
from clintime.timelines.joint.parts import Part
from clintime.timelines.joint.training.fitting import fit_joint
from clintime.timelines.joint.training.labelled import LabelledDocument, date_finder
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


def settings(bert, **changes):
    return JointParams(
        **{"encoder": str(bert), "revision": None, "width": 16, "epochs": 1, "evaluate_every": 1000} | changes
    )


def fit(notes, bert, checkpoints=None, **changes):
    params = settings(bert, **changes)
    return fit_joint(notes, [], DATES, JointEncoder.pretrained(params, params.fine_tune), params, checkpoints)[0]


def run(notes, bert, **changes):
    trained = fit(notes, bert, **changes)
    return JointScorer(Joint(trained, trained.network.without), DATES)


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
    return run(notes, bert, width=48, epochs=130, dropout=0.0, learning_rate=8e-3, coverage=0.9)


def test_it_overfits_five_notes(overfitted, notes):
    labelled = (LabelledDocument.of(note, DATES) for note in notes)
    pairs = [(overfitted.model.predict(note.gold_view().given, note.document), note.gold) for note in labelled]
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
    overfitted.model.runtime.save(tmp_path, {})
    assert timeline(Joint.load(tmp_path), notes[0]) == timeline(overfitted.model, notes[0])


def test_training_is_repeatable(notes, bert, tmp_path):
    for name in "ab":
        run(notes, bert, device="cpu").model.runtime.save(tmp_path / name, {})
    assert (tmp_path / "a/arrays.npz").read_bytes() == (tmp_path / "b/arrays.npz").read_bytes()


def test_how_the_gold_notes_were_saved_changes_no_weight_and_no_score(notes, bert, tmp_path):
    untidy = list(map(saved_untidily, notes))
    clean_run, untidy_run = run(notes, bert, device="cpu"), run(untidy, bert, device="cpu")
    clean_run.model.runtime.save(tmp_path / "clean", {})
    untidy_run.model.runtime.save(tmp_path / "untidy", {})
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
        run(notes[:1], bert, fine_tune=fine_tune).model.runtime.save(tmp_path, {})
        assert timeline(Joint.load(tmp_path), notes[0]).text


def test_a_fine_tuned_encoder_changes_and_travels_with_the_model(notes, tmp_path):
    bert = write_tiny_bert(tmp_path / "bert")
    tuned = run(notes, bert, fine_tune=True, encoder_rate_share=1.0, batch_size=2).model
    words = Words(Document(notes[0]))
    before = JointEncoder.pretrained(tuned.runtime.encoder.source).vectors(words)
    assert not torch.allclose(before, tuned.runtime.encoder.vectors(words), atol=1e-3)
    tuned.runtime.save(tmp_path / "model", {})
    bert.rename(tmp_path / "gone")
    assert timeline(Joint.load(tmp_path / "model"), notes[0]) == timeline(tuned, notes[0])


def test_events_with_no_times_train_the_tagger_alone(notes, bert):
    untimed = [replace(note, events=tuple(event.timed(None) for event in note.events)) for note in notes]
    experiment = run(untimed, bert, width=32, epochs=125, dropout=0.0, learning_rate=1e-2)
    assert experiment.event_scores(notes)["spans"]["overlap"]["f1"] > 0.9


@pytest.mark.parametrize("part", get_args(Part))
def test_each_part_can_be_left_out_and_makes_a_difference(notes, bert, part):
    history = "PAST MEDICAL HISTORY:\nShe is 60 years old. She had measles at age 6."
    aged = replace(notes[0], text=f"{notes[0].text}\n\n{history}")
    whole, lacking = (run([aged], bert, without=without, dropout=0.0).model for without in ([], [part]))
    old, new = (model.runtime.network.state_dict() for model in (whole, lacking))
    if part == "order":  # It is always trained, and only its use is left out.
        labelled = LabelledDocument.of(aged, DATES)
        given = labelled.gold_view().given, labelled.document
        assert whole.predict(*given) != lacking.predict(*given)
    else:
        assert old.keys() != new.keys() or any(not torch.equal(old[name], new[name]) for name in old)


def times(note):
    return [(event.span, event.is_fact, event.stated, event.start.mode // DAY) for event in note.events]


def test_the_exported_model_predicts_as_the_trained_one_and_is_stored_whole(overfitted, notes, tmp_path):
    exported = Exported.of(overfitted.model.runtime, is_quantised=False)
    exported.save(tmp_path, exported.model({"made": "here"}))
    loaded = Joint.load(tmp_path)
    assert loaded.facts == {"made": "here"}
    # Their lengths differ from that of the note that the graphs were traced with.
    for note in (*notes, Note("long", "\n".join(note.text for note in notes)), Note("short", "Fever.")):
        assert times(timeline(loaded, note)) == times(timeline(overfitted.model, note))
    (tmp_path / "score.onnx").write_bytes(b"damaged")
    with pytest.raises(InputError, match="is damaged"):
        Joint.load(tmp_path)


def test_an_int8_model_is_smaller_and_finds_the_same_events(overfitted, notes):
    plain, small = (Exported.of(overfitted.model.runtime, is_quantised) for is_quantised in (False, True))
    assert all(len(small.graphs[step]) < len(plain.graphs[step]) for step in ("encoder", "read"))
    assert JointScorer(small.model({}), DATES).event_scores(notes)["spans"]["strict"]["f1"] > 0.95


def test_a_stopped_training_goes_on_to_the_same_weights(notes, bert, tmp_path, monkeypatch):
    changes = {"fine_tune": True, "frozen_epochs": 1, "epochs": 2, "evaluate_every": None, "device": "cpu"}
    step, steps = Trainer.step, []
    monkeypatch.setattr(Trainer, "step", lambda *given: steps.append(1) or step(*given))
    whole, count = fit(notes, bert, **changes).network.state_dict(), len(steps)

    def stopping(*given):
        steps.append(1)
        if len(steps) == 2 * count:
            raise KeyboardInterrupt
        return step(*given)

    monkeypatch.setattr(Trainer, "step", stopping)
    with pytest.raises(KeyboardInterrupt):
        fit(notes, bert, tmp_path, **changes)
    resumed = fit(notes, bert, tmp_path, **changes).network.state_dict()
    assert len(steps) == 2 * count + count // 3
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
    assert list(tmp_path.iterdir()) == []


def test_stored_vectors_are_the_encoders(overfitted, notes, tmp_path):
    encoder = overfitted.model.runtime.encoder
    store_vectors(tmp_path / "vectors", encoder, notes[:1])
    stored = with_stored_vectors(encoder, tmp_path / "vectors")
    assert [stored.stored(Document(note).note.text) is None for note in notes[:2]] == [False, True]
    for words in (Words(Document(note)) for note in notes[:2]):
        assert torch.allclose(stored.vectors(words), encoder.vectors(words), atol=5e-3)


def test_an_encoder_comes_from_a_folder_or_says_how_to_supply_it(notes, tmp_path, monkeypatch):
    bert = write_tiny_bert(tmp_path / "bert")
    model = run(notes, bert).model
    model.runtime.save(tmp_path / "model", {})
    copy = bert.rename(tmp_path / "copy")
    with pytest.raises(InputError, match=r"hf download .*--encoder FOLDER"):
        Joint.load(tmp_path / "model")
    with pytest.raises(InputError, match="does not hold the encoder"):
        Joint.load(tmp_path / "model", tmp_path / "model")
    monkeypatch.setenv(ENCODER_VARIABLE, str(copy))
    assert timeline(Joint.load(tmp_path / "model"), notes[0]) == timeline(model, notes[0])


def test_another_encoder_of_the_same_size_is_refused(overfitted, bert, tmp_path):
    overfitted.model.runtime.save(tmp_path / "model", {})
    other = JointEncoder.pretrained(overfitted.model.runtime.encoder.source).module.transformer
    other.network.get_input_embeddings().weight.data *= 2
    other.network.save_pretrained(tmp_path / "other")
    other.tokenizer.save_pretrained(tmp_path / "other")
    with pytest.raises(InputError, match="is not the encoder that"):
        Joint.load(tmp_path / "model", tmp_path / "other")
