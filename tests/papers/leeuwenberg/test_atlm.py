"""ATLM and `dlstm`, which share their training."""

import json
import runpy
import shutil
import sys
from dataclasses import replace

import pytest
import torch
from pydantic import ValidationError

from clintime.document.note import ADMISSION, Event, Note, Timex
from clintime.formats.markup.reader import read_markup
from clintime.formats.records import read_records, write_records
from clintime.neural.training import Trainer
from clintime.papers.leeuwenberg.atlm.candidates import NearbyDates
from clintime.papers.leeuwenberg.atlm.model import Atlm
from clintime.papers.leeuwenberg.atlm.network import AtlmNetwork
from clintime.papers.leeuwenberg.atlm.params import AtlmParams, AtlmVariant
from clintime.papers.leeuwenberg.dlstm.model import Dlstm
from clintime.papers.leeuwenberg.dlstm.params import DlstmParams
from clintime.papers.leeuwenberg.embeddings.params import ContextualParams, GloveParams
from clintime.papers.leeuwenberg.embeddings.store import Embeddings
from clintime.papers.leeuwenberg.embeddings.tokens import TokenizedText
from clintime.papers.leeuwenberg.regression.encoders import Cnn, Lstm
from clintime.papers.leeuwenberg.regression.fitting import training_and_validation
from clintime.papers.leeuwenberg.regression.layers import bounded, scaled, triple
from clintime.problems import InputError
from clintime.time.bounded import Bounded
from clintime.time.minutes import DAY, NOON, YEAR
from clintime.timelines.events import placed
from clintime.timelines.positions import positions
from clintime.timelines.training import blind
from tests.neural.devices import NoFloat64OnDevice
from tests.neural.tiny import write_tiny_bert

MODELS = ["atlm-cnn-glove", "atlm-lstm-glove", "atlm-cnn-contextual", "atlm-lstm-contextual", "dlstm"]
TEXT = "Fever began. Seen on 3/4/2020 with a cough and then a rash before 3/9/2020 came. Aspirin."


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """Networks this small lose more to threads than they gain."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="module")
def notes(repository):
    """Five notes of `sample`, with every fifth event."""
    found = (read_markup(path) for path in sorted((repository / "data/sample/train").glob("*.note"))[:5])
    return [replace(note, events=note.events[::5], links=()) for note in found]


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return write_tiny_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="module")
def fit(notes, bert, tmp_path_factory):
    folder = tmp_path_factory.mktemp("embeddings")
    glove = Embeddings.glove(folder / "g", [note.text for note in notes], GloveParams(size=24, min_count=1, epochs=5))
    contextual = Embeddings.contextual(folder / "c", ContextualParams(encoder=str(bert), revision=None))

    def fitted(name, training=notes, development=(), checkpoints=None, **changes):
        shared = {"scaling": "log", "max_context": 12, "batch_size": 64, "epochs": 2, "validation_notes": 0}
        shared |= {"lstm_size": 32, "learning_rate": 0.02, "schedule": "linear", "evaluate_every": 1000} | changes
        if name == "dlstm":
            return Dlstm.fit(training, DlstmParams(learned_size=8, **shared), glove, development, checkpoints)
        params = AtlmParams(**{"filters": 12, "tune_glove": True, "anchor_steps": 30} | shared)
        return Atlm.fit(training, params, name, glove if "glove" in name else contextual, development, checkpoints)

    return fitted


def invented():
    def span(words):
        return TEXT.index(words), TEXT.index(words) + len(words)

    dates = {"3/4/2020": "2020-03-04", "3/9/2020": "2020-03-09"}
    timexes = [Timex(f"T{n}", span(words), words, "DATE", value) for n, (words, value) in enumerate(dates.items())]
    timexes.append(Timex("T2", span("then"), "then", "DATE"))
    events = (Event(f"E{n}", span(words), words) for n, words in enumerate(["Fever", "a cough", "Aspirin"]))
    return Note("n", TEXT, timexes=tuple(timexes), events=tuple(events)).with_origin()


def error(model, notes, component):
    """The mean error of modes and deviations on the log scale. A start counts from its predicted anchor."""
    pairs = []
    for note in notes:
        places = positions(blind(note))
        for events in zip(note.events, model.predict(blind(note)).events, strict=True):
            zero = places[events[1].anchor].mode if component == "start" else 0
            pairs.append([triple(getattr(event, component).shifted(-zero)) for event in events])
    gold, predicted = scaled(torch.tensor(pairs), "log").unbind(1)
    return (gold - predicted).abs().mean()


@pytest.mark.parametrize("name", MODELS)
def test_it_overfits_five_notes(fit, notes, name):
    phases = {} if name == "dlstm" else {"phases": [["start", "duration"]]}
    model, barely_trained = (
        fit(name, epochs=300 if "-lstm" in name else 140, learning_rate=0.01, **phases),
        fit(name),
    )
    for component in ["duration"] if name == "dlstm" else ["start", "duration"]:
        assert error(model, notes, component) < error(barely_trained, notes, component) / 4


def test_drawing_events_from_a_note_keeps_each_with_its_label(fit, notes):
    assert min(len(note.events) for note in notes) > 4
    model = fit("dlstm", epochs=150, events_per_note=4, max_context=4)
    assert error(model, notes, "duration") < error(fit("dlstm"), notes, "duration") / 4


@pytest.mark.parametrize(("day", "anchor"), [(0, "T0"), (5, "T1")])
def test_the_classifier_learns_the_temporally_closer_side(fit, day, anchor):
    note, start = invented(), Bounded(NOON, 0, DAY).shifted(day * DAY)
    gold = replace(note, events=tuple(placed(event, None, start, Bounded(5, 1, 9)) for event in note.events))
    model = fit("atlm-cnn-glove", [gold], epochs=10)
    assert [event.anchor for event in model.predict(note).events] == ["T0", anchor, "T1"]


def test_contexts_run_from_the_event_to_the_nearest_date_on_each_side():
    note, words = invented(), TokenizedText(TEXT)

    def read(note, event, limit=None):
        found = NearbyDates(note, words, limit).of(note.events[event])
        return [(one.anchor, one.minute, " ".join(words.spelled[place] for place in one.context)) for one in found]

    assert read(note, 0) == [("T0", NOON, "Fever began . Seen on 3/4/2020 with")]
    assert read(note, 1) == [
        ("T0", NOON, "and cough a with 3/4/2020 on"),
        ("T1", 5 * DAY + NOON, "with a cough and then a rash before 3/9/2020 came"),
    ]
    assert read(note, 1, limit=5)[1][2] == "with a cough 3/9/2020 came"
    assert read(replace(note, timexes=(), origin=None), 1) == [(ADMISSION, 0, "with a cough and")]


@pytest.mark.parametrize("kind", [lambda: Cnn(3, 16, (2, 4, 6)), lambda: Lstm(3, 4)])
def test_an_encoder_reads_every_word_of_its_own_event_and_nothing_else(kind):
    torch.manual_seed(0)
    encoder, vectors = kind(), torch.randn(2, 9, 3)
    vectors[1, 2:] = 0
    vectors.requires_grad_()
    together = encoder(vectors, torch.tensor([9, 2]))[1]
    torch.testing.assert_close(together, encoder(vectors[1:, :2], torch.tensor([2]))[0])
    together.sum().backward()
    assert vectors.grad[1, :2].abs().sum(1).min() > 0 == vectors.grad[0].abs().sum()


@pytest.mark.parametrize("scaling", ["paper", "log"])
def test_scaling_gives_back_whole_minutes_and_stays_on_the_calendar(scaling):
    minutes = torch.tensor([[-3 * DAY - 1, 720, 719], [61, 0, 20 * DAY]]).float()
    assert bounded(scaled(minutes, scaling), scaling) == [Bounded(-4321, -5041, -3602), Bounded(61, 60, 28861)]
    assert bounded(torch.tensor([[1e9, 0, 0]]), scaling)[0].mode == 200 * YEAR


def test_the_loss_is_the_papers_sum_over_start_duration_and_end():
    network = AtlmNetwork("cnn", 2, 0, AtlmParams())
    network.shift.forward = lambda batch: torch.tensor([[-0.1, 0.2, 0.3]])
    network.duration.forward = lambda batch: torch.tensor([[0.4, 0.1, 0.1]])
    gold = {"start": [[0, 2e7, 1e7]], "duration": [[4e7, 1e7, 6e7]], "end": [[4e7, 3e7, 7e7]]}
    batch = {name: torch.tensor(rows) for name, rows in gold.items()} | {"shift_vectors": 0, "duration_vectors": 0}
    assert [network.time_loss(batch, [loss]).item() for loss in gold] == pytest.approx([0.3, 0.5, 0.4])
    assert network.time_loss(batch, list(gold)).item() == pytest.approx(1.2)


@pytest.mark.parametrize("name", ["atlm-cnn-glove-paper-scaling", "atlm-lstm-contextual", "dlstm"])
def test_a_saved_model_places_the_events_of_any_note(fit, notes, tmp_path, name):
    model = fit(name)
    model.save(tmp_path)
    loaded, note = type(model).load(tmp_path), invented()
    assert (loaded.name, loaded.embeddings.folder.parent) == (name, tmp_path)
    assert json.loads((tmp_path / "model.json").read_text())["facts"]["scaling"] == (
        "paper" if "paper" in name else "log"
    )
    undated, wordless = replace(note, timexes=(), origin=None), Note("w", " ", events=(Event("E0", (0, 1), " "),))
    for given in (blind(notes[0]), note, undated, wordless, Note("e", "")):
        predicted = loaded.predict(given)
        assert predicted == model.predict(given)
        assert [event.span for event in predicted.events] == [event.span for event in given.events]
        for event in predicted.events:
            assert 1 <= event.duration.lower <= event.duration.mode <= event.duration.upper
            if name == "dlstm":
                assert event.start is event.end is None
            else:
                assert event.start.is_ordered
                assert event.end == event.start.plus(event.duration)


@pytest.mark.parametrize("name", ["atlm-cnn-glove-paper-scaling", "atlm-lstm-contextual", "dlstm"])
def test_nothing_in_float64_reaches_the_device(fit, name):
    with NoFloat64OnDevice():
        assert all(event.duration for event in fit(name).predict(invented()).events)


def test_a_wrong_or_damaged_folder_is_named(fit, tmp_path):
    fit("dlstm").save(tmp_path)
    with pytest.raises(InputError, match="holds a 'dlstm' model, where an ATLM is needed"):
        Atlm.load(tmp_path)
    (tmp_path / "vocabulary.json").write_text("[]")
    with pytest.raises(InputError, match=r"weights\.safetensors: does not fit"):
        Dlstm.load(tmp_path)


def test_an_interrupted_run_resumes_to_the_same_model(fit, notes, tmp_path, monkeypatch):
    settings = {"epochs": 4, "evaluate_every": 2, "dropout": 0.2, "phases": [["start"], ["duration"]]}
    whole, step, steps = fit("atlm-cnn-glove", **settings), Trainer.step, []

    def failing_once(*arguments):
        steps.append(1)
        if len(steps) == 7:
            raise KeyboardInterrupt
        return step(*arguments)

    monkeypatch.setattr(Trainer, "step", failing_once)
    with pytest.raises(KeyboardInterrupt):
        fit("atlm-cnn-glove", checkpoints=tmp_path, **settings)
    assert fit("atlm-cnn-glove", checkpoints=tmp_path, **settings).predict(notes[0]) == whole.predict(notes[0])
    assert len(steps) == whole.curve[-1].step + 1


def test_training_stops_when_the_held_out_notes_get_no_better(fit):
    short, long = (
        replace(note, events=tuple(placed(event, None, Bounded(0, 0, 0), length) for event in note.events))
        for note, length in ((invented(), Bounded(1, 1, 1)), (invented(), Bounded(YEAR, 1, 2 * YEAR)))
    )
    model = fit("dlstm", [short], [long], epochs=50, evaluate_every=1, patience=3, validation_notes=1)
    assert len(model.curve) == 4


def test_training_notes_make_up_for_too_few_development_notes(notes):
    many = [replace(notes[0], id=str(number)) for number in range(23)]
    for count, sizes in ((2, (20, 2)), (5, (18, 5)), (15, (16, 7))):
        training, validation = training_and_validation(many[:20], many[20:], count)
        assert (len(training), len(validation)) == sizes
        assert not {note.id for note in training} & {note.id for note in validation}
    with pytest.raises(InputError, match="none has an event with a time label"):
        training_and_validation([invented()], [], 15)


def test_a_form_takes_its_own_settings_and_faulty_ones_are_refused():
    params = AtlmParams(cnn_patience=50)
    assert [params.of(AtlmVariant.named(name)).patience for name in MODELS[:2]] == [50, 20]
    with pytest.raises(InputError, match="atlm-gru-glove: expected"):
        AtlmVariant.named("atlm-gru-glove")
    with pytest.raises(ValidationError, match="both `start` and `duration`"):
        AtlmParams(phases=[["start", "end"]])


def test_the_stages_fit_on_training_notes_only_and_their_model_stands_alone(
    repository, notes, bert, tmp_path, monkeypatch
):
    unseen = replace(invented(), text=TEXT + " zebra" * 9, meta={"split": "test"})
    dataset = [*(replace(note, meta={"split": "train"}) for note in notes), unseen]
    write_records(tmp_path / "data/datasets/tiny/timelines/standard.jsonl", dataset)
    sections = {"glove": {"size": 4, "epochs": 1}, "contextual": {"encoder": str(bert), "revision": None}}
    sections |= {name: {"max_steps": 1, "lstm_size": 4, "max_context": 8} for name in ("atlm", "dlstm")}
    (tmp_path / "params.yaml").write_text(json.dumps({"version": 1, **sections}))
    monkeypatch.chdir(tmp_path)
    for stage, *model in (["glove"], ["contextual"], ["dlstm"], ["atlm", "atlm-lstm-contextual"]):
        monkeypatch.setattr(sys, "argv", [stage, "tiny", *model])
        runpy.run_path(str(repository / f"stages/{stage}.py"))
    known = json.loads((tmp_path / "data/models/tiny/glove/words.json").read_text())
    assert ("the" in known, "zebra" in known) == (True, False)
    for kind in ("glove", "contextual"):
        shutil.rmtree(tmp_path / "data/models/tiny" / kind)
    for kind, name in ((Dlstm, "dlstm"), (Atlm, "atlm-lstm-contextual")):
        (predicted,) = read_records(tmp_path / "data/predictions/tiny" / name / "standard.jsonl")
        model = kind.load(tmp_path / "data/models/tiny" / name / "standard")
        assert predicted.events == model.predict(unseen).events
